/* The report of `rosehip explain`. */
#ifndef ROSEHIP_COMPILER_CPU_GANG_EXPLAIN_H
#define ROSEHIP_COMPILER_CPU_GANG_EXPLAIN_H

#include "compiler/cpu/gang/widener.h"

/* Says that `instruction` became slow code, and why. */
void explain(const struct widener *w, LLVMValueRef instruction, const char *what, const char *why);
void print_explanation(const struct plan *plan, struct widening *widening);

#endif
