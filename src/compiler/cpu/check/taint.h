/* What the files that follow taints share. */
#ifndef ROSEHIP_COMPILER_CPU_CHECK_TAINT_H
#define ROSEHIP_COMPILER_CPU_CHECK_TAINT_H

#include "compiler/cpu/check/taint_words.h"

/* taint.c: whether a function of the device library or of LLVM only computes its result. */
bool is_arithmetic(LLVMValueRef function);

/* taint_bits.c */
/* Builds the taint of an operation that keeps bits apart. Returns NULL for any other. */
LLVMValueRef taint_by_bits(struct checker *c, LLVMValueRef instruction);
/* The same for a ballot, which has a bit for each lane. */
LLVMValueRef taint_of_vote(struct checker *c, LLVMValueRef ballot);
/* Unlike taint_of(), it has the bytes of which some bits have been set and others not. */
LLVMValueRef taint_when_used(const struct checker *c, LLVMValueRef value);

/* taint_branches.c */
/* If all that a branch does is to choose values, returns the node where its arms meet. */
const struct node *branch_join(struct checker *c, const struct node *node);
/* Builds the taint of the node's condition, where that matters. */
LLVMValueRef taint_of_condition(struct checker *c, const struct node *node);
/* The taint of the choices that led into the block, and out of it. Both move the builder, and the
 * second leaves it at the block's end. */
LLVMValueRef taint_of_entry(struct checker *c, LLVMBasicBlockRef block);
LLVMValueRef taint_of_exit(struct checker *c, LLVMBasicBlockRef block);

/* taint_arrays.c */
void taint_arrays_begin(struct checker *c, const value_list *instructions);

/* taint_calls.c */
/* Whether a function has a parameter for the taint of each of its own, and returns its result's. */
bool takes_taints(const struct checker *c, LLVMValueRef function);
void taint_parameters(struct checker *c);
void taint_arguments(struct checker *c, LLVMValueRef call);
/* Builds the taint of an instruction that takes a result out of such a call, or else is NULL. */
LLVMValueRef taint_of_result(struct checker *c, LLVMValueRef extract);
void taint_return(struct checker *c, LLVMValueRef ret);

/* locals.c: of a value that a mark gives, with these bytes. */
LLVMValueRef taint_of_mark(struct checker *c, LLVMValueRef mark, uint32_t bytes);

#endif
