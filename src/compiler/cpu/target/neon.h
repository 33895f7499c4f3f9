/* The hooks of AArch64, which target.h describes. */
#ifndef ROSEHIP_COMPILER_CPU_TARGET_NEON_H
#define ROSEHIP_COMPILER_CPU_TARGET_NEON_H

#include "compiler/cpu/target/target.h"

enum { REGISTER_BYTES = 16 };

LLVMValueRef neon_permute(struct unit *unit, const LLVMValueRef *table, unsigned count,
                          LLVMValueRef indices);
LLVMValueRef neon_reciprocal_root(struct unit *unit, LLVMValueRef x);
LLVMValueRef neon_dot_shorts(struct unit *unit, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef neon_pick_bytes(struct unit *unit, LLVMValueRef high, LLVMValueRef low,
                             LLVMValueRef selectors);

/* For a CPU with no dot products, with those of like signs, and with mixed ones too. */
byte_dot neon_multiply_bytes, neon_dot_like_bytes, neon_dot_all_bytes;

#endif
