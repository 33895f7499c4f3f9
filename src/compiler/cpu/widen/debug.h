/* Code for a debugger. share/rosehip/gdb/rosehip.py reads what this describes. */
#ifndef ROSEHIP_COMPILER_CPU_WIDEN_DEBUG_H
#define ROSEHIP_COMPILER_CPU_WIDEN_DEBUG_H

#include "compiler/cpu/gang/widener.h"

/* Hands the debug information of `scalar` to its widened form, while that is still empty. */
void debug_start_function(struct widener *w, LLVMValueRef scalar);

/* At the start of its body. */
void debug_describe_function(struct widener *w);

/* The lowering of PRIMITIVE_DEBUG_VARIABLE. */
void debug_describe_variable(struct widener *w, LLVMValueRef marker);

/* Before each instruction is widened. */
void debug_locate(struct widener *w, LLVMValueRef instruction);

/* What follows belongs to no line. */
void debug_leave_line(struct widener *w);

#endif
