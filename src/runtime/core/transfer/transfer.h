/* Copies and fills. Every form is first described, which checks it and changes nothing, and then
 * submitted. A graph node keeps the description's command. */
#ifndef ROSEHIP_RUNTIME_CORE_TRANSFER_TRANSFER_H
#define ROSEHIP_RUNTIME_CORE_TRANSFER_TRANSFER_H

#include "runtime/core/stream.h"

enum place {
    PLACE_PAGEABLE,
    PLACE_PINNED,
    PLACE_MANAGED,
    PLACE_DEVICE,
    PLACE_ARRAY,
};

/* What one side of a transfer turned out to be. */
struct transfer_end {
    enum place place;
    struct device *device; /* NULL if pageable */
    bool sync_memory_operations;
};

struct transfer {
    struct command command;       /* COMMAND_COPY or COMMAND_FILL */
    struct transfer_end to, from; /* a fill has the same for both */
    bool empty;                   /* there is nothing to do: do not submit the command */
    bool host_waits;              /* HIP makes the form without Async return only when it is done */
};

/* One side of a copy: an array, or memory with a pitch. */
struct copy_operand {
    hipMemoryType type;  /* hipMemoryTypeDevice refuses a pageable pointer */
    const void *pointer; /* a hipArray_t for hipMemoryTypeArray */
    size_t x, y, z;      /* x in bytes */
    size_t pitch, rows;  /* of a row and a slice; 0 for those of the extent */
};

/* The most general copy; extent.width is in bytes. */
hipError_t copy_describe(const struct copy_operand *to, const struct copy_operand *from,
                         hipExtent extent, struct transfer *out_transfer);

/* As hipMemcpy, hipMemcpy3D and hipDrvMemcpy3D. */
hipError_t copy_describe_linear(void *to, const void *from, size_t size, hipMemcpyKind kind,
                                struct transfer *out_transfer);
hipError_t copy_describe_3d(const hipMemcpy3DParms *parameters, struct transfer *out_transfer);
hipError_t copy_describe_driver(const HIP_MEMCPY3D *parameters, struct transfer *out_transfer);

/* As hipMemcpyToSymbol and hipMemcpyFromSymbol, with the variable of `device`. */
hipError_t copy_describe_to_symbol(struct device *device, const void *symbol, const void *from,
                                   size_t size, size_t offset, hipMemcpyKind kind,
                                   struct transfer *out_transfer);
hipError_t copy_describe_from_symbol(struct device *device, void *to, const void *symbol,
                                     size_t size, size_t offset, hipMemcpyKind kind,
                                     struct transfer *out_transfer);

/* The memory types that a direction implies, or hipErrorInvalidMemcpyDirection. */
hipError_t copy_types_of_kind(hipMemcpyKind kind, hipMemoryType *out_to, hipMemoryType *out_from);

/* The most general fill; extent.width is in elements. A pitch or ysize of 0 is the extent's. */
hipError_t fill_describe(hipPitchedPtr to, hipExtent extent, uint32_t pattern,
                         uint32_t element_size, struct transfer *out_transfer);

enum transfer_mode {
    TRANSFER_ASYNC,
    TRANSFER_SYNC, /* a form without Async */
};

/* Gives the transfer to a stream, and waits as far as HIP's rules and pageable memory require. */
hipError_t transfer_submit(struct stream *stream, const struct transfer *transfer,
                           enum transfer_mode mode);

#endif
