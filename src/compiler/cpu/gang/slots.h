/* Memory that carries values between places in the code. LLVM makes most of it registers again. */
#ifndef ROSEHIP_COMPILER_CPU_GANG_SLOTS_H
#define ROSEHIP_COMPILER_CPU_GANG_SLOTS_H

#include "compiler/cpu/gang/widener.h"

struct slot {
    LLVMValueRef memory;
    LLVMTypeRef type; /* a struct of `count` items */
    unsigned count;
    bool per_gang;
};

/* An alloca in the function's entry. */
LLVMValueRef stack_memory(struct widener *w, LLVMTypeRef type);

/* For the items of a scalar `type` at `level`. */
struct slot *slot_create(struct widener *w, LLVMTypeRef type, enum level level,
                         bool crosses_pieces);
LLVMValueRef slot_load(struct widener *w, const struct slot *slot, unsigned item);
void slot_store(struct widener *w, const struct slot *slot, unsigned item, LLVMValueRef value);
void slot_fill(struct widener *w, const struct slot *slot, LLVMValueRef (*make)(LLVMTypeRef));

#endif
