/* Moves between lanes that are not known until the code runs. */
#ifndef ROSEHIP_COMPILER_CPU_GANG_PERMUTE_H
#define ROSEHIP_COMPILER_CPU_GANG_PERMUTE_H

#include "compiler/cpu/gang/widener.h"

/* Looks 32-bit `indices` up in `count` vectors of i32, a power of two; high bits are ignored. */
LLVMValueRef permute(struct widener *w, const LLVMValueRef *table, unsigned count,
                     LLVMValueRef indices);

#endif
