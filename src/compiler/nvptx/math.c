/* Once a function of libdevice is inlined, its branches hide from LLVM what it computes. These
 * passes work on the calls, before that. */
#include "compiler/nvptx/passes.h"

#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <math.h>

static const struct angle_functions {
    const char *sine, *cosine, *both, *libdevice;
} angle_functions[] = {
    {"__ocml_sin_f32", "__ocml_cos_f32", "__ocml_sincos_f32", "__nv_sincosf"},
    {"__ocml_sin_f64", "__ocml_cos_f64", "__ocml_sincos_f64", "__nv_sincos"},
    {"__ocml_sinpi_f32", "__ocml_cospi_f32", "__ocml_sincospi_f32", "__nv_sincospif"},
    {"__ocml_sinpi_f64", "__ocml_cospi_f64", "__ocml_sincospi_f64", "__nv_sincospi"},
};

/* A program may define a function of such a name itself. */
static bool calls_library(LLVMValueRef value, const char *name)
{
    return calls(value, name) && LLVMIsDeclaration(callee_of(value));
}

static void split_sincos(struct unit *unit, LLVMValueRef call, const struct angle_functions *row)
{
    LLVMValueRef angle = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(call);
    build_before(unit, call);
    LLVMBuildStore(unit->builder, build_call(unit, row->cosine, type, VALUES(angle)),
                   LLVMGetOperand(call, 1));
    replace_instruction(call, build_call(unit, row->sine, type, VALUES(angle)));
}

/* HIP declares every function convergent, and many as reading memory. */
static void declare_pure(LLVMValueRef function)
{
    remove_attribute(function, "convergent");
    add_attribute(function, LLVMAttributeFunctionIndex, "memory", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    FOR_USERS (call, function)
        if (callee_of(call) == function)
            LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                            attribute_kind("convergent"));
}

void nvptx_free_math(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (call, function)
            for (size_t i = 0; i < COUNT_OF(angle_functions); i++)
                if (calls_library(call, angle_functions[i].both)) {
                    split_sincos(unit, call, &angle_functions[i]);
                    break;
                }
    FOR_FUNCTIONS (function, unit->module)
        if (LLVMIsDeclaration(function) && string_after(name_of(function), "__ocml_") &&
            nvptx_provides(unit, name_of(function)))
            declare_pure(function);
}

/* The call of `name` for the same angle, further down in the block. */
static LLVMValueRef find_partner(LLVMValueRef call, const char *name)
{
    LLVMValueRef partner = call;
    while (partner &&
           !(calls_library(partner, name) && LLVMGetOperand(partner, 0) == LLVMGetOperand(call, 0)))
        partner = LLVMGetNextInstruction(partner);
    return partner;
}

/* A sine and a cosine share the reduction of their angle, which is most of the work. */
static void join_sincos(struct unit *unit, LLVMValueRef call, const struct angle_functions *row)
{
    bool is_sine = calls_library(call, row->sine);
    if (!is_sine && !calls_library(call, row->cosine))
        return;
    LLVMValueRef partner = find_partner(call, is_sine ? row->cosine : row->sine);
    if (!partner)
        return;
    LLVMTypeRef type = LLVMTypeOf(call);
    build_before(unit, first_instruction(function_of(call)));
    LLVMValueRef sine = LLVMBuildAlloca(unit->builder, type, "sine");
    LLVMValueRef cosine = LLVMBuildAlloca(unit->builder, type, "cosine");
    build_before(unit, call);
    build_call(unit, row->libdevice, void_type(unit),
               VALUES(LLVMGetOperand(call, 0), sine, cosine));
    LLVMReplaceAllUsesWith(is_sine ? call : partner, LLVMBuildLoad2(unit->builder, type, sine, ""));
    LLVMReplaceAllUsesWith(is_sine ? partner : call,
                           LLVMBuildLoad2(unit->builder, type, cosine, ""));
}

/* These are correctly rounded, which the general case is not. */
static void shorten_power(struct unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef base = LLVMGetOperand(call, 0), exponent = LLVMGetOperand(call, 1);
    build_before(unit, call);
    if (exponent == real_like(type, 2)) {
        LLVMReplaceAllUsesWith(call, LLVMBuildFMul(builder, base, base, ""));
    } else if (exponent == real_like(type, 0.5)) {
        LLVMValueRef root = build_intrinsic(unit, "llvm.sqrt", TYPES(type), VALUES(base));
        LLVMValueRef is_lowest =
            LLVMBuildFCmp(builder, LLVMRealOEQ, base, real_like(type, -INFINITY), "");
        root = LLVMBuildSelect(builder, is_lowest, base, root, "");
        LLVMReplaceAllUsesWith(call, build_intrinsic(unit, "llvm.fabs", TYPES(type), VALUES(root)));
    }
}

static bool is_power(LLVMValueRef value)
{
    return calls_library(value, "__ocml_pow_f32") || calls_library(value, "__ocml_pow_f64") ||
           calls_library(value, "__ocml_native_pow_f32");
}

/* x / pow(a, b) is x * pow(a, -b), if the program allows that. */
static void multiply_by_power(struct unit *unit, LLVMValueRef division)
{
    const LLVMFastMathFlags needed = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal;
    LLVMValueRef power = LLVMGetOperand(division, 1);
    LLVMFastMathFlags flags = LLVMGetFastMathFlags(division);
    if ((flags & needed) != needed || !is_power(power) || LLVMGetNextUse(LLVMGetFirstUse(power)))
        return;
    build_before(unit, power);
    LLVMSetOperand(power, 1, LLVMBuildFNeg(unit->builder, LLVMGetOperand(power, 1), ""));
    build_before(unit, division);
    LLVMValueRef product = LLVMBuildFMul(unit->builder, LLVMGetOperand(division, 0), power, "");
    LLVMSetFastMathFlags(product, flags);
    LLVMReplaceAllUsesWith(division, product);
}

/* The NaN that NVIDIA's arithmetic gives has no bits that the conversion would lose. */
static void round_result(struct unit *unit, LLVMValueRef call)
{
    LLVMValueRef real = LLVMGetOperand(call, 0);
    if (!LLVMIsABinaryOperator(real) && !calls(real, "llvm.fma") && !calls(real, "llvm.fmuladd"))
        return;
    build_before(unit, call);
    real = LLVMBuildFPTrunc(unit->builder, real, LLVMBFloatTypeInContext(unit->context), "");
    LLVMReplaceAllUsesWith(call, reinterpret(unit, real, LLVMTypeOf(call)));
}

/* What is replaced is left for LLVM to remove. */
static void combine(struct unit *unit, LLVMValueRef instruction)
{
    if (calls_library(instruction, "__rosehip_bfloat16_nearest"))
        round_result(unit, instruction);
    if (is_power(instruction))
        shorten_power(unit, instruction);
    if (opcode_of(instruction) == LLVMFDiv)
        multiply_by_power(unit, instruction);
    for (size_t i = 0; i < COUNT_OF(angle_functions); i++)
        join_sincos(unit, instruction, &angle_functions[i]);
}

void nvptx_combine_math(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMGetFirstUse(instruction))
                combine(unit, instruction);
}
