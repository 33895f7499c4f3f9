/* Code for a debugger: plan->debug. share/rosehip/gdb/rosehip.py reads what this describes. */
#ifndef ROSEHIP_COMPILER_CPU_WIDEN_DEBUG_H
#define ROSEHIP_COMPILER_CPU_WIDEN_DEBUG_H

#include "compiler/cpu/widen/widen.h"

/* Keeps the source's variables in memory. Clears plan->debug if it was not built with -g. */
void debug_keep_variables(struct plan *plan);

/* At the start of a widened function. */
void debug_describe_function(struct widener *w);

/* The lowering of PRIMITIVE_DEBUG_VARIABLE. */
void debug_describe_variable(struct widener *w, LLVMValueRef marker);

/* Before each instruction is widened. */
void debug_locate(struct widener *w, LLVMValueRef instruction);

/* What follows belongs to no line. */
void debug_leave_line(struct widener *w);

#endif
