/* From a module to a shared object, with LLVM's code generator and lld. */
#ifndef ROSEHIP_COMPILER_CPU_TARGET_OUTPUT_H
#define ROSEHIP_COMPILER_CPU_TARGET_OUTPUT_H

#include "compiler/ir/unit.h"

/* Gives the module the CPU's triple and data layout. */
void target_adopt(struct unit *unit);
/* Gives each function unwind tables, and what else the target's code generator needs. */
void target_tune_functions(struct unit *unit);
void target_tune_function(struct unit *unit, LLVMValueRef function);
void target_write_library(struct unit *unit, const char *path);

#endif
