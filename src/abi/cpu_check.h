/* The contract between a kernel built by `rosehip-kc cpu --check=BITS` and the runtime's checker.
 *
 * Such a kernel tests bounds itself and follows each value's taint itself. For everything else it
 * calls the runtime, once for a whole gang. With any check but CHECK_MEMORY a gang is a wave. */
#ifndef ROSEHIP_ABI_CPU_CHECK_H
#define ROSEHIP_ABI_CPU_CHECK_H

#include "abi/check_list.h"
#include "abi/cpu_kernel.h"

enum check_action {
    ACTION_READ,
    ACTION_ATOMIC_READ, /* also a read that waits for a flag or starts a compare-and-swap loop */
    ACTION_ATOMIC_UPDATE,
    ACTION_ATOMIC_WRITE,
    ACTION_VOLATILE_WRITE,
    ACTION_FENCED_WRITE, /* the runtime's name for a plain one that may be meant as a flag */
    ACTION_WRITE,
    ACTION_SHUFFLE,
    ACTION_DECLARE, /* a local variable, which starts unwritten */
    ACTION_OTHER,
    ACTION_SYNC_WARP,         /* CUDA's __syncwarp */
    ACTION_UNALIGNED_BARRIER, /* one of CUDA's to which a warp's lanes may come on several lines */
};

/* What some line of the source does. Site 0 of a kernel stands for any that cannot be told. */
struct check_site {
    const char *file, *folder;
    uint32_t line;
    uint32_t place; /* a hash of the file and line, and of its callers' */
    uint32_t action;
    uint32_t size, align;  /* of an access; the size is 0 for memcpy and memset */
    uint32_t has_value;    /* a write whose bytes the runtime is shown */
    uint32_t adds;         /* a store or an atomic that leaves a sum with what it read there */
    uint32_t polls;        /* a volatile or atomic load, or any access that steers a waiting loop */
    uint32_t is_fenced;    /* its function has a fence or a release that reaches beyond the block */
    uint32_t reaches_host; /* an atomic of the system's scope */
    uint32_t root;         /* of a read: its place in check_roots, or 0 */
    uint32_t stays_in_block; /* an atomic of CUDA's with the block's scope */

    const char *function;            /* mangled; "" if not known */
    uint32_t first_line;             /* of that function */
    const struct check_site *caller; /* where it was inlined, or NULL; in no table */
};

/* A report of a race can name only so many. */
enum { CHECK_RACE_SITES = 1 << 14 };

enum check_bounds_kind {
    BOUNDS_PRIVATE, /* `about` is a site: the declaration */
    BOUNDS_ARGUMENT,
    BOUNDS_SHARED, /* `about` is the mangled name of a variable */
    BOUNDS_GLOBAL, /* the same */
    BOUNDS_RUNTIME_FIRST,
};

/* The object that a pointer came from. The compiler's own have a base of 0. */
struct check_bounds {
    uint64_t base, size;
    uint64_t kind;
    const void *about;
};

struct check_variable {
    const char *name;
    uint32_t offset, size;
};

/* Where a kernel's pointers come from, as far as the compiler can tell. Root 0 is any other place.
 */
enum { CHECK_MOST_ROOTS = 256 };
enum check_root_kind {
    ROOT_UNKNOWN,
    ROOT_ARGUMENT,  /* the pointer at `offset` in the arguments */
    ROOT_VARIABLES, /* the module's data segment */
    ROOT_SHARED,    /* a shared variable, for reads that only barriers part from all its writes */
};
struct check_roots {
    uint32_t count;
    struct check_root {
        uint32_t kind, offset;
        uint32_t written; /* the kernel may write to global memory through it */
    } items[];
};

struct check_table {
    const char *kernel; /* mangled */
    const struct check_site *sites;
    const struct check_roots *roots;
    const struct check_variable *shared; /* the static variables */
    uint32_t shared_count;
    uint32_t static_shared; /* bytes; dynamic shared memory starts here */
    uint32_t has_dynamic_shared, wave_size;
    /* Unchecked, its lanes may run one after another, so lockstep orders nothing in global memory.
     */
    uint32_t lanes_part;
    uint32_t barriers_diverge; /* waves may meet at different ones */
    uint32_t is_cuda;          /* lockstep orders nothing, and lanes meet under masks */
};

/* The taint of a value is 0 if it is sound. Otherwise it has a bit for each byte that came from
 * unwritten memory or an inactive lane, and above those, the site where that happened. */
enum {
    TAINT_BYTES = 0xffff,
    TAINT_MOST_BYTES = 16,
    TAINT_COMPUTED = 1 << 16, /* more has been done with it than copying */
    TAINT_SITE_SHIFT = 17,
    TAINT_SITES = 1 << 15,
};

enum { CHECK_MOST_LANES = 64, CHECK_MOST_TAILS = 64 };

/* The operands and results of a service. What inactive lanes hold means nothing. */
struct check_lanes {
    uint64_t addresses[CHECK_MOST_LANES];
    uint64_t values[CHECK_MOST_LANES]; /* packed, if they are narrower */
    uint64_t sizes[CHECK_MOST_LANES];
    uint32_t taints[CHECK_MOST_LANES];
    /* A bit for each lane whose address is the previous lane's plus the size; is the same as the
     * previous lane's; whose taint is not 0. If the active lanes' addresses lie as if all
     * followed, every bit of `follows` is set. At a barrier, a tail or a meeting, `repeats` is 1 if
     * all the taints are known to be equal. */
    uint64_t follows, repeats, tainted;
};

enum check_service {
    CHECK_FIND,    /* addresses -> their bounds, in place */
    CHECK_FAULT,   /* addresses are bounds, values offsets, sizes; returns who may go ahead */
    CHECK_ACCESS,  /* comes before it; returns the lanes that read a taint into `taints` */
    CHECK_ACQUIRE, /* after an atomic read of `addresses`; the argument is 1 if it watches them */
    CHECK_COPY,  /* to addresses (or 0) from values; the site is the write's, the next the read's */
    CHECK_FILL,  /* addresses, values, sizes */
    CHECK_USE,   /* taints */
    CHECK_FENCE, /* the argument is 1 if it reaches beyond the block */
    CHECK_BARRIER, /* comes after it; taints are how many barriers each lane had passed before */
    CHECK_TAIL,    /* the same counts, at the last barrier or work after it; values[0] numbers it */
    CHECK_PART_OF_WAVE, /* a matrix product lacks the lanes that are not in the mask */
    CHECK_MEETING, /* comes after an operation of CUDA's that has a mask; taints are the masks */
    /* Before a named barrier, and after one that waits. Values are its number, sizes the threads
     * that it is for, and taints 1 if it waits. */
    CHECK_ARRIVAL,
    CHECK_DEPARTURE,
    CHECK_ASYNC_START,  /* after the accesses of cp.async; addresses are its targets */
    CHECK_ASYNC_COMMIT, /* closes each lane's group of those */
    CHECK_ASYNC_WAIT,   /* the argument is how many of its latest groups stay pending */
    CHECK_SERVICE_COUNT,
};

/* cpu_launch.check points to a pointer to this. */
struct check_services {
    /* Starts a call of cpu_kernel.run. The others act for that call, on the same thread. */
    void (*begin)(const struct cpu_launch *launch, const struct check_table *table, char *shared);
    void (*begin_block)(void);
    const struct check_bounds *(*find)(uint64_t address);
    const struct check_bounds *(*dynamic_shared)(void);
    /* A byte for each root. While it is not 0, reads through that root need no CHECK_ACCESS. */
    const uint8_t *(*quiet_roots)(void);
    /* `thread` is lane 0's number in the block, and `site` an index unless said otherwise. */
    uint64_t (*gang[CHECK_SERVICE_COUNT])(uint32_t thread, uint32_t site, uint64_t mask,
                                          struct check_lanes *lanes);
};

#endif
