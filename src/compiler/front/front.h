/* The passes that both back ends start with. They work on scalar amdgcn IR, in this order. */
#ifndef ROSEHIP_COMPILER_FRONT_H
#define ROSEHIP_COMPILER_FRONT_H

#include "compiler/ir/pass.h"

/* Makes each function pointer the function's module-wide number, and each indirect call a choice
 * among direct ones. */
void front_lower_function_pointers(struct unit *unit);

/* Keeps the kernel of unit->kernel_name, which becomes unit->kernel, or all kernels if that is
 * NULL, and what they reach. Removes the attributes and marks that would stop inlining and
 * simplification. */
void front_isolate(struct unit *unit);

void front_strip_debug_info(struct unit *unit);

/* Spells out what the chip does where LLVM leaves the result undefined: shift counts wrap, or
 * for CUDA clamp, and conversions to integers have a value beyond their range. Flushes float
 * denormals if the source was built so. */
void front_define_arithmetic(struct unit *unit);

/* NVIDIA's chips convert a NaN to the top bit alone, if it is a double or becomes 64 bits. */
void front_convert_nans(struct unit *unit);

/* The chip's estimates of 1 / x, roots and logarithms always flush float denormals. NVIDIA's do
 * too, so only the CPU needs this. The device library, which is linked later, keeps them. */
void front_flush_estimates(struct unit *unit);

/* Marks all but recursive and large, much-used functions for inlining. */
void front_choose_inlining(struct unit *unit);
/* Does some of that inlining, until no long chain of such calls is left. */
void front_shorten_chains(struct unit *unit);
/* Promotes variables to values, and inlines those functions. */
extern const struct pass front_inlining[];

/* Replaces each matrix product by shuffles and plain arithmetic, unless it is made in steps. */
void front_expand_matrices(struct unit *unit);

/* Makes a loop of a function's last call of itself, as Clang does for the chip. It may be a wait,
 * which no stack is deep enough for. */
void front_loop_tail_calls(struct unit *unit);

/* Optimises without changing which lanes run what together. */
extern const struct pass front_simplifying[];

#endif
