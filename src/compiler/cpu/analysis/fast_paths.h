/* A *fast path* is a second copy of a subtree without barriers, for gangs in which some assumptions
 * hold. They are all tested at its start, before anything has an effect, so a gang that fails takes
 * the ordinary copy. The fast path has an analysis of its own, which may have fast paths in turn.
 */
#ifndef ROSEHIP_COMPILER_CPU_ANALYSIS_FAST_PATHS_H
#define ROSEHIP_COMPILER_CPU_ANALYSIS_FAST_PATHS_H

#include "compiler/cpu/analysis/assumptions.h"
#include "compiler/ir/inspect.h"

struct fast_path {
    struct analysis analysis;
    struct map assumptions; /* instruction -> struct assumption */
    value_list hoisted;     /* those instructions and what they need, in an order to compute them */
};

/* The one that starts at `node`, or NULL. */
static inline const struct fast_path *fast_path_at(const struct analysis *analysis,
                                                   const struct node *node)
{
    return map_get(&analysis->fast_paths, node);
}

/* Whether the path, which may be NULL, starts at a loop and assumes that the whole gang agrees on
 * the test there that ends it. */
bool assumes_end_of_loop(const struct fast_path *path, const struct node *header);

/* By node index: the analysis of the innermost fast path that holds the node, or else this one. */
const struct analysis **likely_analyses(const struct analysis *analysis);

/* Whether a fast path around it has computed it already. */
bool is_hoisted(const struct analysis *analysis, LLVMValueRef instruction);

/* Whether it looks the checker's bounds up, or reads bounds that cannot change. Either can be done
 * anywhere. */
bool finds_bounds(const struct plan *plan, LLVMValueRef instruction);

#endif
