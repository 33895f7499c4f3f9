/* The steps that both back ends start with. They work on scalar amdgcn IR, in this order. */
#ifndef ROSEHIP_COMPILER_FRONT_H
#define ROSEHIP_COMPILER_FRONT_H

#include "compiler/ir/unit.h"

/* Makes each function pointer the function's module-wide number, and each indirect call a choice
 * among direct ones. */
void front_lower_function_pointers(struct unit *unit);

/* Keeps the kernel `name`, which becomes unit->kernel, or all kernels if that is NULL, and what
 * they reach. Removes the attributes that would stop inlining and simplification. */
void front_isolate(struct unit *unit, const char *name);

/* Spells out what the chip does where LLVM leaves the result undefined: shift counts wrap and
 * conversions to integers saturate. Flushes float denormals if the source was built so. */
void front_define_arithmetic(struct unit *unit);
bool front_flushes_denormals(LLVMValueRef function);

/* Promotes variables to values and inlines all but recursive and large, much-used functions. */
void front_inline(struct unit *unit);
/* The same, but no other load or store is dropped, even if it is of no use. */
void front_inline_keeping_accesses(struct unit *unit);

/* Optimises without changing which lanes run what together. */
void front_simplify(struct unit *unit);

#endif
