/* Widens the instructions that touch memory. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_MEMORY_H
#define ROSEHIP_COMPILER_CPU_MEMORY_MEMORY_H

#include "compiler/cpu/gang/widener.h"

void widen_load(struct widener *w, LLVMValueRef load);
void widen_store(struct widener *w, LLVMValueRef store);

/* atomics.c */
void widen_atomic(struct widener *w, LLVMValueRef atomic);
void widen_fence(struct widener *w, LLVMValueRef fence);

/* gather.c: of lanes with the same address, the last wins. */
void build_scatter(struct widener *w, LLVMValueRef vector, LLVMValueRef pointers,
                   LLVMValueRef mask);

#endif
