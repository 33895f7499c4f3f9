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

/* NVIDIA's chips shift all the bits out. */
static void clamp_shift_count(struct unit *unit, LLVMValueRef shift)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    LLVMTypeRef type = LLVMTypeOf(shift);
    if (LLVMIsConstant(count))
        return;
    LLVMValueRef most = int_like(type, LLVMGetIntTypeWidth(scalar_type(type)) - 1);
    if (opcode_of(shift) == LLVMAShr) {
        LLVMSetOperand(shift, 1,
                       build_intrinsic(unit, "llvm.umin", TYPES(type), VALUES(count, most)));
        return;
    }
    LLVMValueRef copy = LLVMInstructionClone(shift);
    LLVMInsertIntoBuilder(builder, copy);
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULE, count, most, "");
    replace_instruction(shift, LLVMBuildSelect(builder, fits, copy, LLVMConstNull(type), ""));
}

static LLVMValueRef build_saturated(struct unit *unit, LLVMValueRef real, unsigned bits,
                                    bool is_signed)
{
    LLVMTypeRef type = type_like(LLVMTypeOf(real), int_type(unit, bits));
    return build_intrinsic(unit, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                           TYPES(type, LLVMTypeOf(real)), VALUES(real));
}

/* The chip has no conversion to 64 bits, so each word is converted, and saturates, by itself. A
 * float has too few bits for the low word of a negative number, so its sign is put on last. */
static LLVMValueRef build_two_words(struct unit *unit, LLVMValueRef real, bool is_signed)
{
    LLVMBuilderRef builder = unit->builder;
    bool is_double = LLVMGetTypeKind(scalar_type(LLVMTypeOf(real))) == LLVMDoubleTypeKind;
    LLVMTypeRef wide = type_like(LLVMTypeOf(real), int_type(unit, 64));
    LLVMTypeRef type =
        is_double ? LLVMTypeOf(real) : type_like(wide, LLVMFloatTypeInContext(unit->context));
    real = LLVMBuildFPCast(builder, real, type, "");
    LLVMValueRef whole = build_intrinsic(unit, "llvm.trunc", TYPES(type), VALUES(real));
    bool signs_last = is_signed && !is_double;
    if (signs_last)
        whole = build_intrinsic(unit, "llvm.fabs", TYPES(type), VALUES(whole));

    LLVMValueRef high = LLVMBuildFMul(builder, whole, real_like(type, 0x1p-32), "");
    high = build_intrinsic(unit, "llvm.floor", TYPES(type), VALUES(high));
    LLVMValueRef low = LLVMBuildFSub(builder, whole,
                                     LLVMBuildFMul(builder, high, real_like(type, 0x1p32), ""), "");
    high =
        LLVMBuildZExt(builder, build_saturated(unit, high, 32, is_signed && is_double), wide, "");
    low = LLVMBuildZExt(builder, build_saturated(unit, low, 32, false), wide, "");
    LLVMValueRef both =
        LLVMBuildOr(builder, LLVMBuildShl(builder, high, int_like(wide, 32), ""), low, "");
    if (!signs_last)
        return both;
    LLVMValueRef negative = LLVMBuildFCmp(builder, LLVMRealOLT, real, LLVMConstNull(type), "");
    return LLVMBuildSelect(builder, negative, LLVMBuildNeg(builder, both, ""), both, "");
}

/* The chip's instructions saturate at 32 bits, or from a half at 16 too. LLVM's AMD code takes the
 * low bits of a signed one for any other narrow type. */
static void define_conversion(struct unit *unit, LLVMValueRef conversion)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0), result;
    LLVMTypeRef type = LLVMTypeOf(conversion);
    unsigned bits = LLVMGetIntTypeWidth(scalar_type(type));
    bool is_signed = opcode_of(conversion) == LLVMFPToSI || (bits < 32 && bits != 16);
    bool from_half = LLVMGetTypeKind(scalar_type(LLVMTypeOf(real))) == LLVMHalfTypeKind;
    if (bits > 64)
        result = build_saturated(unit, real, bits, is_signed);
    else if (bits > 32 && !from_half)
        result = build_two_words(unit, real, is_signed);
    else
        result = build_saturated(unit, real, from_half && bits <= 16 ? 16 : 32, is_signed);
    replace_instruction(conversion, LLVMBuildIntCast2(unit->builder, result, type, is_signed, ""));
}

/* NVIDIA's saturate at 32 bits or at 64, and narrower types take the low bits. */
static void define_cuda_conversion(struct unit *unit, LLVMValueRef conversion)
{
    LLVMTypeRef type = LLVMTypeOf(conversion);
    unsigned bits = LLVMGetIntTypeWidth(scalar_type(type));
    bool is_signed = opcode_of(conversion) == LLVMFPToSI;
    LLVMValueRef result =
        build_saturated(unit, LLVMGetOperand(conversion, 0), bits < 32 ? 32 : bits, is_signed);
    replace_instruction(conversion, LLVMBuildIntCast2(unit->builder, result, type, is_signed, ""));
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

/* The CPU's mode serves instructions, and functions that never take a float's bits apart. */
static bool is_flushed_by_mode(const struct unit *unit, LLVMValueRef instruction)
{
    static const char *const served[] = {"llvm.fma",
                                         "llvm.fmuladd",
                                         "llvm.maxnum",
                                         "llvm.minnum",
                                         "llvm.sqrt",
                                         "llvm.floor",
                                         "llvm.ceil",
                                         "llvm.exp",
                                         "llvm.exp2",
                                         "llvm.amdgcn.exp2",
                                         "llvm.amdgcn.rcp",
                                         "llvm.amdgcn.rsq",
                                         "llvm.amdgcn.sqrt",
                                         "__ocml_exp_f32",
                                         "__ocml_exp2_f32",
                                         "__ocml_native_exp2_f32",
                                         "__ocml_native_exp_f32",
                                         "__ocml_rsqrt_f32",
                                         "__ocml_tanh_f32"};
    bool is_served = !callee_of(instruction) && opcode_of(instruction) != LLVMFRem;
    for (size_t i = 0; i < COUNT_OF(served); i++)
        is_served |= calls(instruction, served[i]);
    return unit->runs_in_flush_mode && is_served;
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
        bool flush = is_built_to_flush(function);
        remove_attribute(function, FLUSH_ATTRIBUTE);
        FOR_INSTRUCTIONS (instruction, function) {
            LLVMOpcode opcode = opcode_of(instruction);
            build_before(unit, instruction);
            if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
                (unit->is_cuda ? clamp_shift_count : wrap_shift_count)(unit, instruction);
            else if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
                (unit->is_cuda ? define_cuda_conversion : define_conversion)(unit, instruction);
            else if (flush && computes(instruction) && !is_flushed_by_mode(unit, instruction))
                flush_denormals(unit, instruction);
        }
    }
}

static void convert_nan(struct unit *unit, LLVMValueRef conversion)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(conversion);
    unsigned bits = LLVMGetIntTypeWidth(scalar_type(type));
    bool from_double = LLVMGetTypeKind(scalar_type(LLVMTypeOf(real))) == LLVMDoubleTypeKind;
    if (bits != 64 && (bits != 32 || !from_double))
        return;
    build_before(unit, conversion);
    LLVMValueRef copy = LLVMInstructionClone(conversion);
    LLVMInsertIntoBuilder(builder, copy);
    LLVMValueRef is_nan = LLVMBuildFCmp(builder, LLVMRealUNO, real, real, "");
    LLVMValueRef top_bit = int_like(type, bits == 64 ? INT64_MIN : INT32_MIN);
    replace_instruction(conversion, LLVMBuildSelect(builder, is_nan, top_bit, copy, ""));
}

void front_convert_nans(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (call, function)
            if (calls(call, "llvm.fptosi.sat") || calls(call, "llvm.fptoui.sat"))
                convert_nan(unit, call);
}

void front_flush_estimates(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (call, function) {
            if (calls(call, "llvm.amdgcn.rcp.f32")) {
                build_before(unit, call);
                flush_denormals(unit, call);
            } else if (calls(call, "llvm.amdgcn.rsq.f32") || calls(call, "llvm.amdgcn.sqrt.f32") ||
                       calls(call, "llvm.amdgcn.log.f32")) {
                build_before(unit, call); /* their results are never denormal */
                LLVMSetOperand(call, 0, build_flush(unit, LLVMGetOperand(call, 0)));
            }
        }
    }
}
