/* Structs, arrays and short vectors that differ by lane are kept as a vector for each scalar
 * *leaf*. */
#ifndef ROSEHIP_COMPILER_CPU_GANG_COMPOSITE_H
#define ROSEHIP_COMPILER_CPU_GANG_COMPOSITE_H

#include "compiler/cpu/gang/widener.h"

unsigned leaf_count(LLVMTypeRef type);
LLVMTypeRef leaf_type(LLVMTypeRef type, unsigned leaf);
LLVMValueRef extract_leaf(struct widener *w, LLVMValueRef whole, unsigned leaf);
LLVMValueRef insert_leaf(struct widener *w, LLVMValueRef whole, unsigned leaf, LLVMValueRef value);
LLVMValueRef insert_member(struct widener *w, LLVMValueRef whole, unsigned member,
                           LLVMValueRef value);
/* Returns false if the instruction has to run lane by lane. */
bool widen_composite(struct widener *w, LLVMValueRef instruction);

#endif
