/* A launch as it runs. docs/nvidia.md says what the simulator checks. */
#ifndef ROSEHIP_TESTS_SIMULATOR_MACHINE_H
#define ROSEHIP_TESTS_SIMULATOR_MACHINE_H

#include "ptx.h"
#include "runtime/nvidia/driver.h"

#include <setjmp.h>

enum { MULTIPROCESSORS = 4, BLOCKS_PER_MULTIPROCESSOR = 4, KNOWN_RANGES = 64 };

/* Lanes that have polled this often make way for others. */
enum { MOST_POLLS = 256 };

/* Shared and local addresses start here, as shared ones do on sm_90. */
enum { FIRST_ADDRESS = 1024 };

struct range {
    uintptr_t start, end;
};

struct kernel {
    const struct function *function;
    struct map shared_addresses; /* by variable */
    uint32_t static_shared;      /* bytes */
    uint32_t dynamic_start;      /* an address */
};

struct launch {
    const struct kernel *kernel;
    uint32_t grid[3], block[3], dynamic_shared;
    void **parameters;

    uint64_t random;
    struct range known[KNOWN_RANGES]; /* device memory that was used of late */
    int result;
    jmp_buf on_fault;
};

struct thread {
    const struct instruction *next; /* while it waits, the one after that at which it does */
    uint64_t *registers;            /* of its innermost function */
    const struct function *function;
    struct warp *warp;
    struct launch *launch;
    uint32_t lane, index[3];
    uint32_t members; /* whom it waits for */
    bool carry;
    ARRAY(uint64_t) register_stack;
    ARRAY(char) local;
};

enum { BARRIERS = 16 };

struct barrier {
    uint32_t arrived, wanted; /* warps; it wants all that are live if that is 0 */
    uint32_t votes;
};

/* Each live lane is in one of the other three masks. */
struct warp {
    uint32_t live, ready, meeting, at_barrier;
    uint32_t stepping;       /* the lanes that run the instruction in hand together */
    struct barrier *barrier; /* at which all its lanes wait, or NULL */
    uint32_t polls;          /* recent accesses that may be part of a wait */
    struct block *block;
    struct thread threads[WARP_SIZE];
};

struct block {
    uint32_t index[3], multiprocessor;
    uint32_t live; /* threads */
    struct barrier barriers[BARRIERS];
    uint32_t warp_count;
    struct warp *warps;
    ARRAY(char) shared;
};

#define FOR_LANES(lane, mask)                                                                      \
    for (uint32_t lane##_left = (mask), lane;                                                      \
         lane##_left && (lane = (uint32_t)__builtin_ctz(lane##_left), true);                       \
         lane##_left &= lane##_left - 1)

static inline uint64_t value_of(const struct thread *thread, struct operand operand)
{
    return thread->registers[operand.reg] + operand.offset;
}

/* The instruction that a thread runs or waits at, and its operands by number. */
static inline const struct instruction *current(const struct thread *thread)
{
    return thread->next - 1;
}

static inline uint64_t get(const struct thread *thread, unsigned operand)
{
    return value_of(thread, current(thread)->operands[operand]);
}

static inline void set(struct thread *thread, unsigned operand, uint64_t value)
{
    thread->registers[current(thread)->operands[operand].reg] = value;
}

static inline uint64_t low_bits(uint64_t value, unsigned bits)
{
    return bits < 64 ? value & ((UINT64_C(1) << bits) - 1) : value;
}

static inline uint64_t extend(uint64_t value, struct type type)
{
    unsigned spare = 64 - type.bits;
    return type.kind == KIND_SIGNED ? (uint64_t)((int64_t)(value << spare) >> spare)
                                    : value << spare >> spare;
}

/* schedule.c. Returns a result of the driver. */
int run_launch(struct launch *launch);
_Noreturn void fault(const struct thread *thread, int result, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void fill_with_garbage(struct launch *launch, void *memory, size_t size);

/* stretch.c. The warp has a ready lane. */
void run_stretch(struct launch *launch, struct warp *warp);

/* control.c */
void start_thread(struct thread *thread);

/* warps.c */
void arrive(struct thread *thread);
void exit_thread(struct thread *thread);

/* accesses.c. Where `size` bytes are in the host's memory, after all checks. */
void *locate(struct thread *thread, enum space space, uint64_t address, size_t size);

/* reals.c. A NaN is encoded as the hardware's own. */
double decode_real(uint64_t bits, struct type type, bool flush);
uint64_t encode_real(double value, struct type type, bool flush);

/* memory.c. Kernels can reach only what has been allocated or registered. */
void *allocate_on_device(size_t size);
void free_on_device(void *address);
bool find_range(uintptr_t address, struct range *out_range);

#endif
