/* The passes over vector code that follow LLVM's last simplification, which would undo them. */
#ifndef ROSEHIP_COMPILER_CPU_LATE_LATE_H
#define ROSEHIP_COMPILER_CPU_LATE_LATE_H

#include "compiler/ir/unit.h"

#include <stdio.h>

/* These two come before that simplification. The second cuts long functions into several. */
void promote_slots(struct unit *unit);
void split_long_functions(struct unit *unit);

/* Makes scalar accesses of a gather or scatter whose mask is constant and nearly empty, and plain
 * stores of a masked one whose mask is constant, where those are faster. */
bool scalarize_sparse_accesses(struct unit *unit);
/* Makes a load of what has just been stored to shared memory from the stored vectors. */
bool forward_stored_vectors(struct unit *unit);
/* Puts the parts of code with many live vectors one after another. */
void order_by_parts(struct unit *unit);
/* Parts that read the same row ask for the same line. */
void remove_repeated_prefetches(struct unit *unit);
/* The code generator cannot select some comparisons of bfloats. On some CPUs its sums flush
 * denormals, and so its loop for an atomic one never ends where it has seen a denormal. On
 * others its extremes let a signalling NaN through. */
void spell_out_bfloats(struct unit *unit);
/* Defines the routine that the code generator calls to round to bfloat16. */
void define_bfloat_rounding(struct unit *unit);
/* For a target that cannot compute with halves. */
void compute_halves_as_floats(struct unit *unit);
/* For the same: a loop carries packed pairs of halves in two short vectors. */
bool split_half_phis(struct unit *unit);
/* For a target with no masked accesses. */
bool imitate_masked_accesses(struct unit *unit);
/* For a target with no mask registers. */
void widen_masks(struct unit *unit);

/* Settles the option `quick`. */
void choose_lean(const struct unit *unit);
void print_lean(const struct unit *unit, FILE *out);
void choose_tier(const struct unit *unit);
void print_tier(const struct unit *unit, FILE *out);
/* Adds to the report of `rosehip explain`, if there is anything to say. */
void explain_tier(const struct unit *unit);
/* For quick code: masked accesses that would be spelled out lane by lane become calls. */
void share_masked_accesses(struct unit *unit);
/* For the same, where the code generator takes time in the square of a block's length. */
void cut_long_blocks(struct unit *unit);
void hide_rotation_counts(struct unit *unit);
void hide_gather_indices(struct unit *unit);

#endif
