/* The code for what analysis/streaming.c has planned. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_STREAMING_H
#define ROSEHIP_COMPILER_CPU_MEMORY_STREAMING_H

#include "compiler/cpu/gang/widener.h"

/* For `count` parts from `first` on that each store `bytes` in one stretch: an i1, or NULL for
 * never. */
LLVMValueRef should_bypass_cache(struct widener *w, LLVMValueRef store,
                                 const LLVMValueRef *pointers, int64_t bytes, unsigned first,
                                 unsigned count);
void build_bypassing_store(struct widener *w, LLVMValueRef pointer, LLVMValueRef vector);
/* Which of `count` neighbouring blocks to run as number `index`. */
LLVMValueRef interleave_blocks(const struct plan *plan, LLVMBuilderRef builder, LLVMValueRef index,
                               LLVMValueRef count);

#endif
