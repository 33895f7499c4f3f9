/* Runs before any simplification, which would take the undefined cases for impossible. */
#include "compiler/front/front.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <float.h>
#include <string.h>

static void wrap_shift_count(struct unit *unit, LLVMValueRef shift)
{
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    unsigned bits = LLVMGetIntTypeWidth(scalar_type(LLVMTypeOf(shift)));
    if (LLVMIsConstant(count) || (bits & (bits - 1)))
        return;
    LLVMValueRef limit = int_like(LLVMTypeOf(shift), bits - 1);
    LLVMSetOperand(shift, 1, LLVMBuildAnd(unit->builder, count, limit, ""));
}

/* The chip converts to 32 bits, and narrower results are the low bits of that. */
static void saturate(struct unit *unit, LLVMValueRef conversion)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(conversion), wide = type;
    if (LLVMGetIntTypeWidth(scalar_type(type)) < 32)
        wide = type_like(type, int_type(unit, 32));
    const char *name = opcode_of(conversion) == LLVMFPToSI ? "llvm.fptosi.sat" : "llvm.fptoui.sat";
    LLVMValueRef result = build_intrinsic(unit, name, TYPES(wide, LLVMTypeOf(real)), VALUES(real));
    replace_instruction(conversion, LLVMBuildTruncOrBitCast(unit->builder, result, type, ""));
}

bool front_flushes_denormals(LLVMValueRef function)
{
    static const char key[] = "denormal-fp-math-f32";
    LLVMAttributeRef mode =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, sizeof key - 1);
    unsigned length;
    return mode && !strncmp(LLVMGetStringAttributeValue(mode, &length), "preserve-sign", 13);
}

static bool is_float(LLVMValueRef value)
{
    return LLVMGetTypeKind(scalar_type(LLVMTypeOf(value))) == LLVMFloatTypeKind;
}

static LLVMValueRef build_flush(struct unit *unit, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef size = build_intrinsic(unit, "llvm.fabs", TYPES(type), VALUES(value));
    LLVMValueRef tiny =
        LLVMBuildFCmp(unit->builder, LLVMRealOLT, size, real_like(type, FLT_MIN), "");
    LLVMValueRef zero =
        build_intrinsic(unit, "llvm.copysign", TYPES(type), VALUES(LLVMConstNull(type), value));
    return LLVMBuildSelect(unit->builder, tiny, zero, value, "");
}

/* Moves, signs and selections keep a denormal, as on the chip; arithmetic does not. */
static bool computes(LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMFCmp:
    case LLVMFPExt:
    case LLVMFPTrunc: return true;
    default:
        return callee_of(instruction) && LLVMIsDeclaration(callee_of(instruction)) &&
               is_float(instruction) && !has_attribute(callee_of(instruction), "convergent") &&
               !calls(instruction, "llvm.fabs") && !calls(instruction, "llvm.copysign");
    }
}

static bool allows_contraction(LLVMValueRef instruction)
{
    return (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowContract) != 0;
}

/* A product that goes straight into a sum may fuse with it, and is then never rounded. */
static bool may_fuse(LLVMValueRef product)
{
    LLVMUseRef use = LLVMGetFirstUse(product);
    if (opcode_of(product) != LLVMFMul || !use || LLVMGetNextUse(use))
        return false;
    LLVMValueRef sum = LLVMGetUser(use);
    return (opcode_of(sum) == LLVMFAdd || opcode_of(sum) == LLVMFSub) &&
           allows_contraction(product) && allows_contraction(sum);
}

static void flush_denormals(struct unit *unit, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (is_float(operand) && !may_fuse(operand))
            LLVMSetOperand(instruction, i, build_flush(unit, operand));
    }
    if (!is_float(instruction) || may_fuse(instruction))
        return;
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilder(unit->builder, copy);
    replace_instruction(instruction, build_flush(unit, copy));
}

void front_define_arithmetic(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        bool flush = front_flushes_denormals(function);
        remove_attribute(function, "denormal-fp-math-f32");
        FOR_INSTRUCTIONS (instruction, function) {
            LLVMOpcode opcode = opcode_of(instruction);
            build_before(unit, instruction);
            if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
                wrap_shift_count(unit, instruction);
            else if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
                saturate(unit, instruction);
            else if (flush && computes(instruction))
                flush_denormals(unit, instruction);
        }
    }
}
