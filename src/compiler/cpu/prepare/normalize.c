/* Removes what the widener would otherwise have to know about. */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/inspect.h"

static bool is_hint(LLVMValueRef instruction)
{
    static const char *const hints[] = {
        "llvm.lifetime", "llvm.assume",    "llvm.experimental.noalias.scope.decl",
        "llvm.prefetch", "llvm.donothing", "llvm.sideeffect",
        "llvm.invariant"};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (calls(instruction, hints[i]))
            return true;
    return false;
}

void remove_hints(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            if (!is_hint(instruction))
                continue;
            LLVMTypeRef type = LLVMTypeOf(instruction);
            replace_instruction(instruction, is_void(type) ? NULL : LLVMGetPoison(type));
        }
    }
}

void spell_out_pointer_masks(struct unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (call, function) {
            if (!calls(call, "llvm.ptrmask"))
                continue;
            LLVMValueRef pointer = LLVMGetOperand(call, 0), mask = LLVMGetOperand(call, 1);
            build_before(unit, call);
            LLVMValueRef number = LLVMBuildPtrToInt(builder, pointer, LLVMTypeOf(mask), "");
            LLVMValueRef step =
                LLVMBuildSub(builder, LLVMBuildAnd(builder, number, mask, ""), number, "");
            replace_instruction(call, build_byte_offset(unit, pointer, step));
        }
    }
}

static bool computes_bfloat(LLVMValueRef instruction)
{
    if (LLVMGetTypeKind(scalar_type(LLVMTypeOf(instruction))) != LLVMBFloatTypeKind)
        return false;
    LLVMOpcode opcode = opcode_of(instruction);
    return LLVMIsABinaryOperator(instruction) || opcode == LLVMSIToFP || opcode == LLVMUIToFP ||
           calls(instruction, "llvm.fma") || calls(instruction, "llvm.fmuladd");
}

/* The widener spells the rounding out, since the C library may have no routine for it. */
static void compute_as_float(struct unit *unit, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMTypeRef wide = type_like(type, LLVMFloatTypeInContext(unit->context));
    LLVMOpcode opcode = opcode_of(instruction);
    LLVMValueRef operands[3] = {LLVMGetOperand(instruction, 0)}, result;
    build_before(unit, instruction);
    if (LLVMIsACastInst(instruction)) {
        result = LLVMBuildCast(unit->builder, opcode, operands[0], wide, "");
    } else {
        for (unsigned i = 0; i < (opcode == LLVMCall ? 3 : 2); i++)
            operands[i] = LLVMBuildFPExt(unit->builder, LLVMGetOperand(instruction, i), wide, "");
        result = opcode == LLVMCall
                     ? build_intrinsic(unit, "llvm.fma", TYPES(wide), operands, 3)
                     : LLVMBuildBinOp(unit->builder, opcode, operands[0], operands[1], "");
    }
    replace_instruction(instruction, LLVMBuildFPTrunc(unit->builder, result, type, ""));
}

void compute_bfloats_as_floats(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (computes_bfloat(instruction))
                compute_as_float(unit, instruction);
}

static bool holds_short_pointer(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return is_composite(type) ? holds_short_pointer(LLVMGetElementType(type))
                                  : is_short_pointer(type);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (holds_short_pointer(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

static void access_as_number(struct unit *unit, LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access), number = int_type(unit, SHORT_POINTER_BITS);
    if (is_composite(type) || (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)))
        fail_at(access, "moving a 32-bit pointer with an atomic or with its neighbours is not "
                        "supported");
    build_before(unit, access);
    if (LLVMIsAStoreInst(access)) {
        LLVMSetOperand(access, 0,
                       LLVMBuildPtrToInt(unit->builder, LLVMGetOperand(access, 0), number, ""));
        return;
    }
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, number, address_of(access), "");
    LLVMSetAlignment(load, LLVMGetAlignment(access));
    LLVMSetVolatile(load, LLVMGetVolatile(access));
    LLVMSetOrdering(load, LLVMGetOrdering(access));
    replace_instruction(access, LLVMBuildIntToPtr(unit->builder, load, type, ""));
}

void store_short_pointers(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (address_of(instruction) && holds_short_pointer(accessed_type(instruction)))
                access_as_number(unit, instruction);
}

void make_loops_reducible(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            make_reducible(unit, function);
}
