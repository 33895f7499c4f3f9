/* What is decided for a kernel as a whole before it is widened.
 *
 * A *gang* is the work-items that run together under one mask. It is a wave wherever a program
 * could tell, and otherwise whatever size runs best. A gang is made of *parts*, each one machine
 * vector of `lanes` work-items. */
#ifndef ROSEHIP_COMPILER_CPU_ANALYSIS_PLAN_H
#define ROSEHIP_COMPILER_CPU_ANALYSIS_PLAN_H

#include "base/array.h"
#include "base/bundle.h"
#include "base/map.h"
#include "compiler/ir/unit.h"

enum { MAX_LANES = 16, MAX_PARTS = 8, MAX_THREADS = 1024, MAX_SHARED = 64 * 1024 };
enum { CACHE_LINE = 64 };

struct target {
    const char *cpu, *features;
    unsigned lanes; /* 32-bit lanes of a part */
    bool avx512, avx2;
    bool has_halves; /* arithmetic on them, not only conversions */
};

struct streaming {
    uint64_t thread_bytes; /* in arrays that the threads walk through side by side */
    struct map read;       /* the objects that the kernel reads */
    unsigned ways;         /* how many stretches of blocks take turns */
    bool bypass;           /* stores may bypass the cache */
};

struct remark {
    const char *file, *what, *why;
    unsigned line;
};

struct plan {
    struct unit *unit;
    LLVMTargetDataRef layout; /* amdgcn's: memory keeps the layout that Clang gave it */
    struct target target;
    unsigned block[3]; /* 0 where it is not known */
    bool usual_block;  /* the shape is still to be guessed */
    bool debug, explain;
    unsigned checks; /* of abi/check_list.h */
    struct bundle_arg *arguments;

    unsigned lanes, parts;
    bool coroutines; /* each wave is one; otherwise the code loops over the gangs */
    bool may_wait, has_barriers, recursive;
    struct map analyses; /* function -> struct analysis */
    struct map granules; /* interleaved alloca -> bytes from one lane to the next */
    struct map shared;   /* shared variable -> its offset, as an i64 constant */
    uint64_t shared_bytes, shared_align;
    struct streaming streaming;
    struct map deferred; /* atomic -> its table, which is one of `pending` */
    ARRAY(struct pending_table *) pending;

    /* Gathered while widening. */
    struct map widened; /* function -> its widened form */
    ARRAY(struct remark) remarks;
    bool uses_services, bypasses_cache;
};

static inline unsigned gang_size(const struct plan *plan)
{
    return plan->lanes * plan->parts;
}

/* 0 if the block's shape is not known. */
static inline unsigned block_threads(const struct plan *plan)
{
    return plan->block[0] * plan->block[1] * plan->block[2];
}

/* How many neighbouring parts always lie in the same row of the block. */
static inline unsigned parts_in_row(const struct plan *plan)
{
    unsigned parts = plan->parts;
    while (parts > 1 && plan->block[1] * plan->block[2] != 1 &&
           (!plan->block[0] || plan->block[0] % (parts * plan->lanes)))
        parts /= 2;
    return parts;
}

static inline unsigned most_gangs(const struct plan *plan)
{
    unsigned threads = block_threads(plan) ? block_threads(plan) : MAX_THREADS;
    return (threads + gang_size(plan) - 1) / gang_size(plan);
}

/* target.c */
void target_choose(struct target *target, const char *cpu);
/* Turns the module, which holds only widened code by now, into one for the CPU. */
void target_adopt(struct plan *plan);
void target_optimize(struct plan *plan);
void target_write_library(struct plan *plan, const char *path);

/* prepare.c: puts in what is known of the block's shape. */
void specialize_block(struct plan *plan);
/* Leaves what the widener takes: two-way branches, natural loops in LCSSA form, few composites. */
void normalize(struct plan *plan);

/* private.c */
void expand_memory_calls(struct plan *plan);
void interleave_private_arrays(struct plan *plan);

/* plan.c: analyses every function and fills in the rest of the plan. */
void plan_kernel(struct plan *plan);

/* explain.c */
/* Picks a block with as many dimensions as the kernel asks about. */
void assume_usual_block(struct plan *plan);
void print_explanation(struct plan *plan, const char *kernel);

/* numeric.c */
void define_bfloat_rounding(struct unit *unit);
void compute_halves_as_floats(struct unit *unit);

/* sparse.c */
void scalarize_sparse_accesses(struct plan *plan);

/* wide_masks.c */
void widen_masks(struct plan *plan);

/* streaming.c */
void plan_streaming(struct plan *plan);

/* deferral.c */
void plan_deferral(struct plan *plan);

/* prefetch.c: parts that read the same row ask for the same line. */
void remove_repeated_prefetches(struct plan *plan);

/* entry.c: widens the kernel, adds the struct cpu_kernel and removes the scalar code. */
void widen_kernel(struct plan *plan);

int cpu_command(int argc, char **argv);

#endif
