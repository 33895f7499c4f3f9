/* What the two files share that imitate masked accesses with plain ones. */
#ifndef ROSEHIP_COMPILER_CPU_LATE_IMITATION_H
#define ROSEHIP_COMPILER_CPU_LATE_IMITATION_H

#include "compiler/ir/unit.h"

/* A call of one of LLVM's four masked intrinsics. */
struct masked {
    struct unit *unit;
    LLVMValueRef call;
    bool stores;
    LLVMValueRef address, mask;
    LLVMValueRef vector; /* what is stored, or what inactive lanes get */
    LLVMTypeRef type;    /* of that */
    LLVMValueRef spare;  /* memory of at least its size, where inactive lanes do no harm */
};

LLVMValueRef build_unaligned_load(struct unit *unit, LLVMTypeRef type, LLVMValueRef address);
void build_unaligned_store(struct unit *unit, LLVMValueRef value, LLVMValueRef address);
/* Whether that element of a constant mask is inactive. */
bool is_off(LLVMValueRef constant, unsigned element);
LLVMValueRef build_bits(struct unit *unit, LLVMValueRef mask);
LLVMValueRef build_any(struct unit *unit, LLVMValueRef mask);

/* Both have the builder before the call, and return what is loaded, in the active lanes. */
LLVMValueRef imitate_row(const struct masked *access);
LLVMValueRef imitate_scattered(const struct masked *access);

#endif
