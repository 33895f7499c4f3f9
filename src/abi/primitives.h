/* The primitives that are not LLVM's intrinsics, as C. primitives.def has the rows of all.
 *
 * The device library and the device-language headers build everything else from primitives, fences,
 * atomic instructions, LLVM's integer and memory intrinsics, and
 *
 *   llvm.{sqrt, fma, fmuladd, fabs, copysign, floor, ceil, trunc, rint, round, minnum, maxnum,
 *     is.fpclass}. */
#ifndef ROSEHIP_ABI_PRIMITIVES_H
#define ROSEHIP_ABI_PRIMITIVES_H

#include <stdint.h>

/* `axis` is a constant: 0, 1 or 2. */
__attribute__((const)) uint32_t __rosehip_block_dim(uint32_t axis);
__attribute__((const)) uint32_t __rosehip_grid_dim(uint32_t axis);
__attribute__((const)) uint32_t __rosehip_grid_threads(uint32_t axis); /* partial blocks included */
__attribute__((const)) uint32_t __rosehip_lane_id(void);
__attribute__((const)) uint32_t __rosehip_dynamic_shared_size(void);

/* A barrier in device memory; both fields start at zero. */
struct device_barrier {
    uint32_t arrived, generation;
};

/* The state of one cooperative launch, in device memory. */
struct device_grid {
    struct device_barrier barrier;
    struct device_barrier *all_grids; /* shared by a multi-device launch, else NULL */
    uint32_t grid_rank, grid_count;
    uint64_t threads_before, threads_in_all;
};

/* NULL unless the launch is cooperative. */
__attribute__((const)) struct device_grid *__rosehip_grid_state(void);

enum device_service {
    SERVICE_PRINTF_BEGIN,  /* () -> message */
    SERVICE_PRINTF_VALUE,  /* (message, bits) -> message */
    SERVICE_PRINTF_STRING, /* (message, text, size with the NUL) -> message; the format is first */
    SERVICE_PRINTF_END,    /* (message) -> what printf returns */
    SERVICE_MALLOC,        /* (size) -> address or 0 */
    SERVICE_FREE,          /* (address) */
    SERVICE_ASSERT,        /* (struct device_assertion *); a trap follows */
    SERVICE_TRAP,          /* (); what llvm.trap becomes. If it returns, the lane ends. */
    SERVICE_COMPUTE_UNIT,  /* () -> the block's multiprocessor, below multiProcessorCount */
    SERVICE_WILD_CALL, /* (pointer, whether it is to a function of this module); a trap follows */
    SERVICE_NO_ROOM,   /* (bytes that a thread has) for local arrays of run-time size; CPU only */
};

struct device_assertion {
    const char *expression, *file, *function;
    uint32_t line, block[3], thread[3];
};

/* Runs once for each active lane, lowest first. */
uint64_t __rosehip_service(uint32_t id, uint64_t a, uint64_t b, uint64_t c);

#endif
