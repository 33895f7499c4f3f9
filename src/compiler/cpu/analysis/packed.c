#include "compiler/cpu/analysis/packed.h"

#include "compiler/cpu/target/options.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/rounding.h"

#include <string.h>

static const struct packed_operation operations[] = {
    {LLVMAdd, 2, NULL},
    {LLVMSub, 2, NULL},
    {LLVMMul, 2, NULL},
    {LLVMAnd, 2, NULL},
    {LLVMOr, 2, NULL},
    {LLVMXor, 2, NULL},
    {LLVMFAdd, 2, NULL},
    {LLVMFSub, 2, NULL},
    {LLVMFMul, 2, NULL},
    {LLVMFDiv, 2, NULL},
    {LLVMFNeg, 1, NULL},
    {LLVMCall, 2, "llvm.sadd.sat"},
    {LLVMCall, 2, "llvm.uadd.sat"},
    {LLVMCall, 2, "llvm.ssub.sat"},
    {LLVMCall, 2, "llvm.usub.sat"},
    {LLVMCall, 2, "llvm.smin"},
    {LLVMCall, 2, "llvm.smax"},
    {LLVMCall, 2, "llvm.umin"},
    {LLVMCall, 2, "llvm.umax"},
    {LLVMCall, 1, "llvm.abs"},
    {LLVMCall, 1, "llvm.fabs"},
    {LLVMCall, 2, "llvm.minnum"},
    {LLVMCall, 2, "llvm.maxnum"},
    {LLVMCall, 3, "llvm.fma"},
    {LLVMCall, 3, "llvm.fmuladd"},
};

enum packed_element packed_element_of(LLVMTypeRef type)
{
    type = scalar_type(type);
    if (LLVMGetTypeKind(type) == LLVMHalfTypeKind)
        return PACKED_HALF;
    unsigned bits = is_integer(type) ? LLVMGetIntTypeWidth(type) : 0;
    return bits == 8 ? PACKED_BYTE : bits == 16 ? PACKED_SHORT : NOT_PACKED;
}

LLVMTypeRef packed_element_type(const struct unit *unit, enum packed_element element)
{
    if (element == PACKED_HALF)
        return LLVMHalfTypeInContext(unit->context);
    return int_type(unit, element == PACKED_BYTE ? 8 : 16);
}

int packed_operation_of(LLVMValueRef value)
{
    if (LLVMIsAICmpInst(value))
        return FIRST_PACKED_COMPARISON + (int)LLVMGetICmpPredicate(value);
    if (LLVMIsAFCmpInst(value))
        return FIRST_PACKED_COMPARISON + (int)LLVMGetFCmpPredicate(value);
    for (int i = 0; LLVMIsAInstruction(value) && i < (int)COUNT_OF(operations); i++)
        if (operations[i].intrinsic ? calls(value, operations[i].intrinsic)
                                    : opcode_of(value) == operations[i].opcode)
            return i;
    return NO_PACKED_OPERATION;
}

struct packed_operation packed_operation(int number)
{
    if (number < FIRST_PACKED_COMPARISON)
        return operations[number];
    bool of_integers = number - FIRST_PACKED_COMPARISON >= LLVMIntEQ;
    return (struct packed_operation){of_integers ? LLVMICmp : LLVMFCmp, 2, NULL};
}

LLVMValueRef build_packed_operation(struct unit *unit, int number, const LLVMValueRef *operands)
{
    LLVMBuilderRef builder = unit->builder;
    struct packed_operation operation = packed_operation(number);
    int predicate = number - FIRST_PACKED_COMPARISON;
    switch (operation.opcode) {
    case LLVMICmp:
        return LLVMBuildICmp(builder, (LLVMIntPredicate)predicate, operands[0], operands[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, (LLVMRealPredicate)predicate, operands[0], operands[1], "");
    case LLVMFNeg: return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMCall: break;
    default: return LLVMBuildBinOp(builder, operation.opcode, operands[0], operands[1], "");
    }
    bool is_least = !strcmp(operation.intrinsic, "llvm.minnum");
    if (is_least || !strcmp(operation.intrinsic, "llvm.maxnum")) {
        struct extreme extreme = {.wins = is_least ? LLVMRealOLT : LLVMRealOGT,
                                  .computes_halves = options_of(unit)->target.computes_halves,
                                  .is_instruction = options_of(unit)->target.has_extremes};
        return build_extreme(unit, extreme, operands[0], operands[1]);
    }
    LLVMValueRef arguments[MOST_PACKED_OPERANDS];
    unsigned count = operation.operands;
    memcpy(arguments, operands, count * sizeof(LLVMValueRef));
    if (!strcmp(operation.intrinsic, "llvm.abs"))
        arguments[count++] = const_int(unit, 1, false); /* the least number is no poison */
    return build_intrinsic(unit, operation.intrinsic, TYPES(LLVMTypeOf(operands[0])), arguments,
                           count);
}

LLVMValueRef build_packed_call(struct unit *unit, int number, enum packed_element element,
                               const LLVMValueRef *words)
{
    LLVMValueRef arguments[PACKED_FIRST_WORD + MOST_PACKED_OPERANDS] = {
        [PACKED_OPERATION] = const_int(unit, 32, number),
        [PACKED_ELEMENT] = const_int(unit, 32, element)};
    memcpy(arguments + PACKED_FIRST_WORD, words, MOST_PACKED_OPERANDS * sizeof(LLVMValueRef));
    return build_const_call(unit, primitive_name(PRIMITIVE_PACKED), int_type(unit, PACKED_BITS),
                            arguments, COUNT_OF(arguments));
}
