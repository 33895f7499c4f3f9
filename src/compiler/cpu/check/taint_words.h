/* Arithmetic on taints, which are the i32 of abi/cpu_check.h. A constant 0 stays one. */
#ifndef ROSEHIP_COMPILER_CPU_CHECK_TAINT_WORDS_H
#define ROSEHIP_COMPILER_CPU_CHECK_TAINT_WORDS_H

#include "compiler/cpu/check/checker.h"

/* The constant for what happened at a site. */
LLVMValueRef taint_from(const struct checker *c, uint32_t site, uint32_t bits);
/* If it is sure to be computed and to have the same bytes whenever it is not 0, those; else 0. */
uint32_t taint_known_bytes(struct checker *c, LLVMValueRef taint);
/* With other bytes. `clean` says that there are none, as it must if `taint` is 0 and they are not
 * constant. */
LLVMValueRef taint_with_bytes(struct checker *c, LLVMValueRef taint, LLVMValueRef bytes,
                              LLVMValueRef clean);
/* Whether `b` is sure not to be 0 whenever `a` is not. */
bool taint_implies(struct checker *c, LLVMValueRef a, LLVMValueRef b);
/* The one with the later site. */
LLVMValueRef taint_larger(struct checker *c, LLVMValueRef a, LLVMValueRef b);
/* Of a result in which every byte depends on both. */
LLVMValueRef taint_mix(struct checker *c, LLVMValueRef a, LLVMValueRef b);
/* The same bytes, as computed with. */
LLVMValueRef taint_compute(struct checker *c, LLVMValueRef taint);
/* Of both values' bytes, laid over each other. */
LLVMValueRef taint_overlay(struct checker *c, LLVMValueRef a, LLVMValueRef b);
/* Keeps the bytes in `kept`, and moves them up by `shift`, which may be negative. */
LLVMValueRef taint_move(struct checker *c, LLVMValueRef taint, uint32_t kept, int shift);
/* 0 where `clean` holds. */
LLVMValueRef taint_unless(struct checker *c, LLVMValueRef clean, LLVMValueRef taint);

#endif
