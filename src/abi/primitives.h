/* The primitives that are not LLVM's intrinsics, as C. primitives.def has the rows of all.
 *
 * The device library and the device-language headers build everything else from primitives, fences,
 * atomic instructions, LLVM's integer and memory intrinsics, and
 *
 *   llvm.{sqrt, fma, fmuladd, fabs, copysign, floor, ceil, trunc, rint, round, minnum, maxnum,
 *     is.fpclass}. */
#ifndef ROSEHIP_ABI_PRIMITIVES_H
#define ROSEHIP_ABI_PRIMITIVES_H

#include <stdbool.h>
#include <stdint.h>

/* `axis` is a constant: 0, 1 or 2. */
__attribute__((const)) uint32_t __rosehip_block_dim(uint32_t axis);
__attribute__((const)) uint32_t __rosehip_grid_dim(uint32_t axis);
__attribute__((const)) uint32_t __rosehip_grid_threads(uint32_t axis); /* partial blocks included */
__attribute__((const)) uint32_t __rosehip_lane_id(void);
__attribute__((const)) uint32_t __rosehip_dynamic_shared_size(void);

/* CUDA's warps. A lane waits until each live lane of its `mask` has come to a call of the same
 * function, anywhere, with the same mask and the same constant `mode` or `kind`. */
enum shuffle_mode { SHUFFLE_DOWN, SHUFFLE_UP, SHUFFLE_BUTTERFLY, SHUFFLE_INDEX, SHUFFLE_MODES };
enum warp_reduction {
    REDUCE_ADD,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_UNSIGNED_MIN,
    REDUCE_UNSIGNED_MAX,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
    REDUCE_SAME, /* the lanes that meet if they all have one value, and else 0 */
    REDUCTIONS,
};
uint32_t __rosehip_active_lanes(void);
void __rosehip_warp_sync(uint32_t mask);
uint32_t __rosehip_warp_vote(bool condition, uint32_t mask);
/* Takes six words: the value, the lane to read, and then the mode, selector, limits and mask of the
 * PTX shuffle that reads it. LLVM would count each named one against unrolling a loop. */
uint32_t __rosehip_warp_shuffle(uint32_t value, ...);
/* The lanes that have the same value as this one. */
uint32_t __rosehip_warp_match(uint32_t value, uint32_t mask);
uint32_t __rosehip_warp_reduce(uint32_t value, uint32_t kind, uint32_t mask);

/* One of a block's barriers, which opens when whole warps of `threads` have come. `flags` is a
 * constant. With BARRIER_COUNTS, returns how many of those threads had `vote` set. */
enum { BLOCK_BARRIERS = 16 };
enum {
    BARRIER_WAITS = 1,
    BARRIER_COUNTS = 2,
    BARRIER_OF_ALL = 4,  /* it is for all live threads, whatever `threads` says */
    BARRIER_ALIGNED = 8, /* the program promises that a warp comes to one call together */
};
uint32_t __rosehip_named_barrier(uint32_t number, uint32_t threads, bool vote, uint32_t flags);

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
