#include "compiler/ir/constant_copies.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

void store_parts(struct unit *unit, LLVMValueRef constant, LLVMValueRef to, uint64_t at)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsUndef(constant))
        return;
    if (!is_composite(type) || LLVMIsNull(constant)) {
        LLVMValueRef address = build_byte_offset(unit, to, const_int(unit, 64, (int64_t)at));
        if (is_composite(type))
            LLVMBuildMemSet(unit->builder, address, const_int(unit, 8, 0),
                            const_int(unit, 64, (int64_t)LLVMABISizeOfType(unit->layout, type)), 1);
        else
            LLVMSetAlignment(LLVMBuildStore(unit->builder, constant, address), 1);
        return;
    }
    LLVMValueRef part;
    for (unsigned i = 0; (part = LLVMGetAggregateElement(constant, i)); i++)
        store_parts(unit, part, to,
                    at + (kind == LLVMStructTypeKind
                              ? LLVMOffsetOfElement(unit->layout, type, i)
                              : i * LLVMABISizeOfType(unit->layout, LLVMTypeOf(part))));
}

bool expand_copies(struct unit *unit, LLVMValueRef address, LLVMValueRef value)
{
    enum { OPERAND_TO, OPERAND_FROM, OPERAND_SIZE };
    bool is_used = false;
    for (LLVMUseRef use = LLVMGetFirstUse(address), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef user = LLVMGetUser(use);
        int64_t size;
        if (LLVMIsAConstantExpr(user) && opcode_of(user) == LLVMAddrSpaceCast) {
            is_used |= expand_copies(unit, user, value);
        } else if (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, OPERAND_TO) != address &&
                   integer_constant(LLVMGetOperand(user, OPERAND_SIZE), &size) &&
                   (uint64_t)size == LLVMABISizeOfType(unit->layout, LLVMTypeOf(value))) {
            build_before(unit, user);
            store_parts(unit, value, LLVMGetOperand(user, OPERAND_TO), 0);
            LLVMInstructionEraseFromParent(user);
        } else {
            is_used = true;
        }
    }
    return is_used;
}
