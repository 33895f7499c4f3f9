/* The contract between the CPU back end of the runtime and the shared objects that rosehip-kc
 * makes. Those live only in the kernel cache, whose key holds CPU_KERNEL_ABI.
 *
 *   rosehip-kc cpu --kernel=NAME --block=X,Y,Z|line|any --cpu=LLVM_CPU|native -o FILE [BITCODE]
 *
 * reads the bitcode (standard input by default), writes FILE (- for standard output) and then
 * prints "ok". Errors go to standard error. `line` serves every block with y = z = 1 and `any`
 * every block. An exact shape gives the fastest code, which may need its arguments apart unless
 * CPU_BLOCK_OVERLAP follows the shape. */
#ifndef ROSEHIP_ABI_CPU_KERNEL_H
#define ROSEHIP_ABI_CPU_KERNEL_H

#include "abi/apart.h"

#include <stdint.h>

#define CPU_KERNEL_ABI 1
#define CPU_KERNEL_SYMBOL "rosehip_kernel" /* a struct cpu_kernel */
#define CPU_BLOCK_OVERLAP "+overlap"
#define CPU_MAX_WAVES 128 /* the most that run_waves is asked for */

/* Read-only while the kernel runs. */
struct cpu_launch {
    const void *args; /* kernarg layout, 8-byte aligned or better */
    void *data;       /* the module's data segment on this device */
    void *grid_state; /* a struct device_grid for a cooperative launch, else NULL */
    uint32_t grid[3]; /* in blocks */
    uint32_t block[3];
    uint32_t dynamic_shared; /* bytes */
    void *check;             /* for a checked kernel: see cpu_check.h */
    uint32_t grid_threads[3];
};

struct cpu_thread;

/* What a kernel asks of the runtime. */
struct cpu_services {
    /* One lane's __rosehip_service call; abi/primitives.h lists the ids. */
    uint64_t (*lane)(struct cpu_thread *thread, uint32_t id, uint64_t a, uint64_t b, uint64_t c);
    /* Monotonic nanoseconds: both device clocks tick at 1 GHz. */
    uint64_t (*clock)(void);
    /* Runs wave(context, 0 .. count - 1) on the calling thread as coroutines, each with at least
     * stack_bytes of stack, and returns when all have. Only kernels that may wait, or whose waves
     * may disagree about barriers, use it; the others loop over their waves themselves. */
    void (*run_waves)(struct cpu_thread *thread, void (*wave)(void *context, uint32_t index),
                      void *context, uint32_t count, uint64_t stack_bytes);
    /* Within run_waves: returns once every unfinished wave is in a call of barrier. */
    void (*barrier)(struct cpu_thread *thread);
    /* Within run_waves, now and then from a loop that may be waiting: the block's other waves get
     * a turn, and if it goes on, so must the blocks and streams that have no thread yet. */
    void (*yield)(struct cpu_thread *thread);
    /* Within run_waves: the wave comes to the barrier of that number, which opens for `threads`.
     * If it waits for that, it gets the sum of all those waves' `votes`. */
    uint32_t (*named_barrier)(struct cpu_thread *thread, uint32_t number, uint32_t threads,
                              uint32_t votes, uint32_t waits);
};

/* The head of the runtime's record of a thread that runs kernels. */
struct cpu_thread {
    const struct cpu_services *services;
    uint32_t block[3];     /* the kernel keeps its current blockIdx here, for fault reports */
    uint32_t spans_blocks; /* 1 if it may also be running threads of the next few blocks */
};

enum {
    CPU_KERNEL_MAY_WAIT = 1, /* may call yield: hand out its blocks one at a time, in order */
    CPU_KERNEL_SERVICES = 2, /* may call the lane service or the clock */
    CPU_KERNEL_MAY_POLL = 4, /* may loop until the host writes: never run it in the launch call */
    CPU_KERNEL_FLUSHES = 8,  /* must run in the mode that takes denormals for zero */
};

struct cpu_kernel {
    /* Runs the share of the grid that has the numbers first .. first + count - 1, in an order of
     * its own choosing. Those are blocks, x fastest, unless the kernel cannot tell. The caller has
     * set the default floating-point environment, but for CPU_KERNEL_FLUSHES. */
    void (*run)(const struct cpu_launch *launch, struct cpu_thread *thread, uint64_t first,
                uint64_t count);
    uint64_t stack_bytes; /* an upper estimate of what run needs; shared memory lives there too */
    uint32_t flags;
    uint32_t cost; /* instructions that one work-item runs at most, or 0 if it has a loop */
    uint64_t private_bytes; /* of one work-item's local arrays, but for those that fit registers */
    /* A grid with fewer threads than `least_width` along `lane_axis` leaves lanes idle, which
     * CPU_BLOCK_OVERLAP's code does not. */
    uint32_t least_width, lane_axis;
    /* The code runs a wave's lanes one after another, and so is right only if these are apart. */
    uint32_t apart_count;
    struct apart_pointer apart[];
};

#endif
