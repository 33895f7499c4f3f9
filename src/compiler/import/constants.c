/* Constants that C++ leaves undefined, and to which NVIDIA's nvcc gives a value. */
#include "compiler/import/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/refusal.h"

enum { NARROWEST_CONVERSION = 32 };

/* Programs count on `1u << 32` being 0 in masks, but Clang has folded all around it to poison. It
 * makes poison itself only to build vectors and structures, and where control flow joins. */
static void refuse_lost_constants(struct unit *unit, LLVMValueRef instruction)
{
    if (!LLVMIsABinaryOperator(instruction) && !LLVMIsAStoreInst(instruction) &&
        !LLVMIsACmpInst(instruction) && !LLVMIsACallInst(instruction))
        return;
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!LLVMIsPoison(operand) || !is_integer(LLVMTypeOf(operand)))
            continue;
        build_before(unit, instruction);
        LLVMSetOperand(instruction, i,
                       build_refused_number(unit, LLVMTypeOf(operand),
                                            "a constant has no value: it shifts by its type's "
                                            "width or more, or divides by zero"));
    }
}

/* nvcc has Clang saturate conversions, or `int x = FLT_MAX` would be lost too. The chip takes the
 * low bits for a narrow type. */
static void widen_conversion(struct unit *unit, LLVMValueRef call, const char *name)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    if (LLVMGetIntTypeWidth(scalar_type(type)) >= NARROWEST_CONVERSION)
        return;
    LLVMValueRef real = LLVMGetOperand(call, 0);
    build_before(unit, call);
    LLVMTypeRef wide = type_like(type, int_type(unit, NARROWEST_CONVERSION));
    LLVMValueRef whole = build_intrinsic(unit, name, TYPES(wide, LLVMTypeOf(real)), VALUES(real));
    replace_instruction(call, LLVMBuildTrunc(unit->builder, whole, type, ""));
}

void import_constants(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            refuse_lost_constants(unit, instruction);
            if (calls(instruction, "llvm.fptosi.sat"))
                widen_conversion(unit, instruction, "llvm.fptosi.sat");
            else if (calls(instruction, "llvm.fptoui.sat"))
                widen_conversion(unit, instruction, "llvm.fptoui.sat");
        }
    }
}
