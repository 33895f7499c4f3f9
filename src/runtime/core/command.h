/* Everything that a stream can do, already validated. A command owns nothing: submitting copies
 * what it needs, and whoever stores one keeps its function, arguments and event alive. */
#ifndef ROSEHIP_RUNTIME_CORE_COMMAND_H
#define ROSEHIP_RUNTIME_CORE_COMMAND_H

#include "abi/native_call.h"
#include "runtime/core/runtime.h"

struct device;
struct device_grid;
struct event;
struct function;

enum command_kind {
    COMMAND_KERNEL,
    COMMAND_COPY,
    COMMAND_FILL,
    COMMAND_NATIVE,
    COMMAND_HOST,
    COMMAND_EVENT_RECORD,
    COMMAND_EVENT_WAIT,
    COMMAND_WAIT_VALUE,
    COMMAND_WRITE_VALUE,
};

enum {
    COMMAND_BLOCKING = 1,    /* the submit returns only when the command has finished */
    COMMAND_ANY_ORDER = 2,   /* a kernel that may overlap the kernels before it in its stream */
    COMMAND_COOPERATIVE = 4, /* a kernel whose blocks are all resident, with a struct device_grid */
    COMMAND_READS_IN_TURN = 8, /* a graph's copy, whose pageable source may not be ready yet */
};

struct kernel_command {
    struct function *function;
    const void *args; /* function->kernel->args_size bytes in kernarg layout, 16-byte aligned */
    uint32_t grid[3]; /* in blocks, partial ones included */
    uint32_t block[3];
    uint32_t partial[3]; /* the extent of the last block on each axis, or 0 if it is whole */
    uint32_t dynamic_shared;
    const struct device_grid *grid_start; /* of a multi-device launch; else NULL */
    void *check;                          /* the checker's operation for the launch, or NULL */
};

static inline uint64_t block_count(const struct kernel_command *kernel)
{
    return (uint64_t)kernel->grid[0] * kernel->grid[1] * kernel->grid[2];
}

static inline uint64_t block_size_of(const struct kernel_command *kernel)
{
    return (uint64_t)kernel->block[0] * kernel->block[1] * kernel->block[2];
}

static inline uint32_t grid_threads_of(const struct kernel_command *kernel, int axis)
{
    uint32_t last = kernel->partial[axis] ? kernel->partial[axis] : kernel->block[axis];
    return (kernel->grid[axis] - 1) * kernel->block[axis] + last;
}

struct copy_side {
    void *address;             /* of the first byte copied */
    size_t pitch, slice_pitch; /* bytes from row to row, and from slice to slice */
};

/* The side as it is from a later row on. */
static inline struct copy_side copy_side_at(struct copy_side side, size_t slice, size_t row)
{
    side.address = (char *)side.address + slice * side.slice_pitch + row * side.pitch;
    return side;
}

/* A linear copy has height = depth = 1. */
struct copy_command {
    struct copy_side to, from;
    size_t width; /* bytes */
    size_t height, depth;
    hipMemcpyKind direction;
};

struct fill_command {
    struct copy_side to;
    size_t width; /* bytes, a multiple of element_size */
    size_t height, depth;
    uint32_t pattern;
    uint32_t element_size; /* 1, 2 or 4 */
};

struct native_command {
    struct native_call call;
    struct device *device;
    void *check; /* the checker's operation for the call, or NULL */
};

/* Runs on a thread of the runtime, may block, and holds its stream until it returns. */
struct host_command {
    void (*function)(void *data);
    void *data;
};

struct value_command {
    void *address;
    uint64_t value;
    uint64_t mask;      /* of a wait */
    uint32_t size;      /* 4 or 8 */
    uint32_t condition; /* of a wait: hipStreamWaitValueGte and its kin */
};

struct command {
    enum command_kind kind;
    uint32_t flags;
    union {
        struct kernel_command kernel;
        struct copy_command copy;
        struct fill_command fill;
        struct native_command native;
        struct host_command host;
        struct event *event; /* a wait is for its latest record at the time of the submit, if any */
        struct value_command value;
    };
};

#endif
