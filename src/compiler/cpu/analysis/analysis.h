/* How the values and the control flow of one scalar function differ between lanes.
 *
 * Invariants, which debug builds assert:
 * - The function has two-way branches and natural loops only. In the order of its nodes, every edge
 *   runs forwards but one that goes to the header of a loop around it.
 * - While the analysis runs, levels only rise. So it ends, and never takes back a conclusion.
 * - At its end every value has a level. Only LEVEL_PART has offsets, and the first of those is 0.
 */
#ifndef ROSEHIP_COMPILER_CPU_ANALYSIS_ANALYSIS_H
#define ROSEHIP_COMPILER_CPU_ANALYSIS_ANALYSIS_H

#include "compiler/cpu/analysis/plan.h"
#include "compiler/ir/flow.h"

/* The widest set of lanes for which one scalar describes a value. */
enum level {
    LEVEL_NONE,  /* not reached yet; of control flow: no branch has a say */
    LEVEL_BLOCK, /* the same in every active lane of the block */
    LEVEL_GANG,  /* the same in every active lane of a gang */
    LEVEL_PART,  /* in each part, the first lane's value plus constant offsets */
    LEVEL_LANE,
};

#define NO_STRIDE INT64_MIN

struct shape {
    enum level level;
    const int64_t *offsets; /* LEVEL_PART: one for each lane, the first 0. NULL if all are 0. */
    unsigned known;         /* below LEVEL_LANE: how many low bits of the scalar are known */
    uint64_t low;           /* and those bits */
    int64_t stride;         /* the likely step from lane to lane, to be checked at run time */
};

/* What the branches of a function mean for one of its nodes. */
struct course {
    enum level branch; /* of its own condition */
    enum level join;   /* of the choice among its phis' inputs */
    enum level guard;  /* of whether its parent's lanes reach it; in a header, go round again */
    bool barrier, barrier_below; /* in the node; anywhere in its subtree */
    bool barrier_ahead;          /* on some path from its start */
    bool waits;                  /* a header whose loop may be waiting for someone else */
};

struct analysis {
    const struct plan *plan;
    LLVMValueRef function;
    struct flow flow;
    struct course *courses; /* by node index */
    struct map shapes;
    bool barriers_diverge; /* waves may meet at different barriers */
    bool is_one_thread;    /* the view of scalar code, in which nothing differs */

    /* fast_paths.c */
    struct map steps;             /* see steps.h; empty in a function without fast paths */
    struct map fast_paths;        /* node -> struct fast_path */
    const struct analysis *outer; /* of a fast path: it has the values that `shapes` lacks */
    struct map hoisted;           /* the instructions that are computed at its start */
};

static inline enum level wider(enum level a, enum level b)
{
    return a > b ? a : b;
}

static inline bool is_uniform(struct shape shape)
{
    return shape.level <= LEVEL_GANG;
}

/* On an alloca whose lanes' elements alternate: the bytes of one element, as an i64. */
#define METADATA_INTERLEAVED "rosehip.interleaved"
bool is_interleaved(LLVMValueRef value);

/* barriers.c: returns the courses with only what they say of barriers filled in. */
struct course *find_barriers(const struct flow *flow);

/* divergence.c: completes a fast path's analysis, which has an entry in `shapes` for each value of
 * the subtree that may differ from the outer one. Those that are hoisted stay as they are. */
void analyse_subtree(struct analysis *analysis, const struct node *root);
/* divergence.c: the function as each aligned tile of so many lanes, up to 32, sees it. A branch is
 * below LEVEL_LANE if it parts no tile. */
const struct analysis *analyse_tiles(const struct unit *unit, LLVMValueRef function,
                                     unsigned lanes);
/* divergence.c: the same function as one thread sees it. */
const struct analysis *one_thread_analysis(const struct analysis *analysis);

/* shape.c */
struct shape shape_of(const struct analysis *analysis, LLVMValueRef value);
/* The shape of `instruction`, given those of its operands so far. */
struct shape infer_shape(const struct analysis *analysis, LLVMValueRef instruction);
/* How many low bits of the scalar are known to be 0. */
unsigned trailing_zeros(struct shape shape);
/* A shape that covers both. */
struct shape merge_shapes(const struct plan *plan, struct shape a, struct shape b);
bool same_shape(const struct plan *plan, struct shape a, struct shape b);
/* Whether widening a `bits`-bit value keeps its offsets, since no part can wrap round. */
bool cannot_wrap(const struct plan *plan, struct shape shape, unsigned bits);
/* Whether the source says that this sum, or product with a constant, does not wrap. */
bool promises_no_wrap(LLVMValueRef value, bool is_signed);
/* Like cannot_wrap, for a value that is used in an address, where the source's promises about
 * overflow bind every active lane. If only those show it, its operands widen exactly too. */
bool widens_exactly(const struct analysis *analysis, LLVMValueRef value, bool is_signed);
/* Whether it is below LEVEL_LANE, and no lane is further than SMALL_OFFSET from the first. */
enum { SMALL_OFFSET = 1 << 20 };
bool has_small_offsets(const struct plan *plan, struct shape shape);
/* Whether a thread index along `axis` is a scalar and offsets in each part. */
bool thread_index_is_regular(const struct plan *plan, unsigned axis);

/* stride.c */
int64_t likely_stride(const struct analysis *analysis, LLVMValueRef instruction);
int64_t merge_strides(int64_t a, int64_t b);
/* sum + stride * scale */
int64_t add_strides(int64_t sum, int64_t stride, int64_t scale);

#endif
