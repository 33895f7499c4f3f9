/* The checker's part of the kernel compiler: see abi/cpu_check.h. */
#ifndef ROSEHIP_COMPILER_CPU_CHECK_CHECK_H
#define ROSEHIP_COMPILER_CPU_CHECK_CHECK_H

#include "compiler/cpu/gang/widener.h"
#include "compiler/ir/pass.h"

/* Adds the checks that were asked for to the scalar code. It runs before the device library is
 * linked, which is trusted, and before any simplification that could drop or move an access at
 * fault. */
extern const struct pass check_instrumenting[];

/* Notes the functions' names for the reports, before they are inlined. */
void name_functions(const struct unit *unit);
void print_function_names(const struct unit *unit, FILE *out);

/* The lowerings of its primitives. */
void widen_check_gang(struct widener *w, LLVMValueRef call);
void widen_check_holds(struct widener *w, LLVMValueRef call);
void widen_check_find(struct widener *w, LLVMValueRef call);
void widen_check_dynamic(struct widener *w, LLVMValueRef call);
void widen_check_quiet(struct widener *w, LLVMValueRef call);

/* For the head of cpu_kernel.run, and of each block. */
void build_check_begin(struct unit *unit, LLVMValueRef launch, LLVMValueRef shared);
void build_check_begin_block(struct unit *unit, LLVMValueRef launch);

#endif
