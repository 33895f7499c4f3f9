#include "compiler/cpu/gang/operation.h"

#include "base/text.h"
#include "compiler/cpu/analysis/steps.h"
#include "compiler/cpu/gang/short_pointers.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/rounding.h"

#include <llvm-c/DebugInfo.h>

/* Intrinsics that apply to each element. Operands from `vector_operands` on stay scalar. */
static const struct elementwise {
    const char *name;
    unsigned vector_operands;
} elementwise[] = {
    {"llvm.sqrt", 1},      {"llvm.fabs", 1},       {"llvm.floor", 1},      {"llvm.ceil", 1},
    {"llvm.trunc", 1},     {"llvm.rint", 1},       {"llvm.nearbyint", 1},  {"llvm.round", 1},
    {"llvm.roundeven", 1}, {"llvm.copysign", 2},   {"llvm.minnum", 2},     {"llvm.maxnum", 2},
    {"llvm.minimum", 2},   {"llvm.maximum", 2},    {"llvm.minimumnum", 2}, {"llvm.maximumnum", 2},
    {"llvm.fma", 3},       {"llvm.fmuladd", 3},    {"llvm.is.fpclass", 1}, {"llvm.canonicalize", 1},
    {"llvm.abs", 1},       {"llvm.ctlz", 1},       {"llvm.cttz", 1},       {"llvm.ctpop", 1},
    {"llvm.bswap", 1},     {"llvm.bitreverse", 1}, {"llvm.smin", 2},       {"llvm.smax", 2},
    {"llvm.umin", 2},      {"llvm.umax", 2},       {"llvm.sadd.sat", 2},   {"llvm.uadd.sat", 2},
    {"llvm.ssub.sat", 2},  {"llvm.usub.sat", 2},   {"llvm.fshl", 3},       {"llvm.fshr", 3},
};

/* Whether `type` is what widening made of the instruction's own. */
static bool is_widened(LLVMValueRef instruction, LLVMTypeRef type)
{
    return is_vector(type) && !is_vector(LLVMTypeOf(instruction));
}

static LLVMValueRef build_clone(struct widener *w, LLVMValueRef instruction, LLVMValueRef *operands)
{
    if (!LLVMIsAInstruction(instruction))
        fail_at(NULL, "a constant expression of an unknown kind is not supported");
    LLVMValueRef clone = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMTypeRef wanted = LLVMTypeOf(LLVMGetOperand(instruction, i));
        LLVMSetOperand(clone, i,
                       is_pointer(wanted)
                           ? LLVMBuildPointerCast(w->builder, operands[i], wanted, "")
                           : operands[i]);
    }
    LLVMInstructionSetDebugLoc(clone, NULL);
    LLVMInsertIntoBuilder(w->builder, clone);
    if (is_pointer(LLVMTypeOf(clone)))
        return LLVMBuildPointerCast(w->builder, clone, pointer_type(w->unit), "");
    return clone;
}

static LLVMValueRef build_pure_call(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                                    LLVMTypeRef type)
{
    if (string_after(name_of(callee_of(call)), "llvm.amdgcn."))
        fail_at(call, "%s is not supported", name_of(callee_of(call)));
    if (!is_widened(call, type))
        return build_clone(w, call, operands);
    if (calls(call, "llvm.fptosi.sat") || calls(call, "llvm.fptoui.sat"))
        return build_saturating_conversion(w, operands[0], type, calls(call, "llvm.fptosi.sat"));
    if (calls(call, "llvm.scmp") || calls(call, "llvm.ucmp"))
        return build_intrinsic(w->unit, calls(call, "llvm.scmp") ? "llvm.scmp" : "llvm.ucmp",
                               TYPES(type, LLVMTypeOf(operands[0])), operands, 2);
    for (size_t i = 0; i < COUNT_OF(elementwise); i++) {
        if (!calls(call, elementwise[i].name))
            continue;
        for (unsigned o = elementwise[i].vector_operands; o < operand_count(call); o++)
            operands[o] = LLVMGetOperand(call, o);
        return build_intrinsic(w->unit, elementwise[i].name, TYPES(LLVMTypeOf(operands[0])),
                               operands, operand_count(call));
    }
    return NULL;
}

static LLVMValueRef build_gep(struct widener *w, LLVMValueRef gep, LLVMValueRef *operands)
{
    struct gep sum = gep_terms(w->plan->layout, gep);
    LLVMValueRef pointer = operands[0];
    for (unsigned i = 1, term = 0; term < sum.count; i++) {
        if (LLVMGetOperand(gep, i) != sum.terms[term].index)
            continue;
        pointer = build_element(w->unit, pointer, (uint64_t)sum.terms[term++].scale, operands[i]);
    }
    if (!sum.constant)
        return pointer;
    return build_byte_offset(w->unit, pointer, const_int(w->unit, 64, sum.constant));
}

/* A promise that a sum does not wrap was made for active lanes, and so holds for a scalar only if
 * that stands for all lanes of its part. */
static bool keeps_promises(const struct widener *w, LLVMValueRef instruction)
{
    bool keeps = LLVMIsAInstruction(instruction) && shape(w, instruction).level < LEVEL_LANE;
    for (unsigned i = 0; keeps && i < operand_count(instruction); i++)
        keeps = !shape(w, LLVMGetOperand(instruction, i)).offsets;
    if (!keeps || !steps_of(w->analysis, instruction))
        return keeps;
    /* The first part's scalar then stands for the others too. */
    for (unsigned i = 0; keeps && i < operand_count(instruction); i++)
        keeps = parts_agree(w->analysis, LLVMGetOperand(instruction, i));
    return keeps;
}

static LLVMValueRef build_integer(struct widener *w, LLVMValueRef instruction, LLVMValueRef a,
                                  LLVMValueRef b)
{
    LLVMOpcode opcode = opcode_of(instruction);
    bool keeps = keeps_promises(w, instruction);
    if (opcode == LLVMOr && LLVMGetIsDisjoint(instruction) && !keeps)
        return LLVMBuildAdd(w->builder, a, b, "");
    LLVMValueRef result = LLVMBuildBinOp(w->builder, opcode, a, b, "");
    if (keeps && LLVMIsAInstruction(result) &&
        (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl)) {
        LLVMSetNSW(result, LLVMGetNSW(instruction));
        LLVMSetNUW(result, LLVMGetNUW(instruction));
    }
    return result;
}

static LLVMValueRef build_cast(struct widener *w, LLVMValueRef cast, LLVMValueRef value,
                               LLVMTypeRef type)
{
    LLVMOpcode opcode = opcode_of(cast);
    LLVMValueRef operand = LLVMGetOperand(cast, 0);
    if (opcode == LLVMIntToPtr && is_short_pointer(LLVMTypeOf(cast)))
        return short_pointer_from_number(w, value, space_of(cast));
    if (is_short_pointer(LLVMTypeOf(operand)) && is_integer(LLVMTypeOf(cast)))
        return LLVMBuildIntCast2(w->builder, number_of_short_pointer(w, value, space_of(operand)),
                                 type, false, "");
    if (opcode == LLVMFPTrunc && LLVMGetTypeKind(scalar_type(type)) == LLVMBFloatTypeKind)
        return w->plan->target->rounds_bfloats
                   ? LLVMBuildFPTrunc(w->builder, build_odd_float(w->unit, value), type, "")
                   : build_bfloat(w->unit, value, type);
    if ((opcode == LLVMSIToFP || opcode == LLVMUIToFP) && is_vector(type) &&
        !w->plan->target->converts_longs && LLVMTypeOf(operand) == int_type(w->unit, 64) &&
        LLVMGetTypeKind(scalar_type(type)) == LLVMDoubleTypeKind)
        return build_double_from_long(w, value, type, opcode == LLVMSIToFP);
    /* On many CPUs only the signed conversion is one instruction. */
    if (opcode == LLVMUIToFP && LLVMGetNNeg(cast))
        opcode = LLVMSIToFP;
    return LLVMBuildCast(w->builder, opcode == LLVMPtrToAddr ? LLVMPtrToInt : opcode, value, type,
                         "");
}

static LLVMValueRef build_bare(struct widener *w, LLVMValueRef instruction, LLVMValueRef *operands,
                               LLVMTypeRef type)
{
    LLVMBuilderRef builder = w->builder;
    LLVMOpcode opcode = opcode_of(instruction);
    LLVMValueRef a = operands[0];
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return build_integer(w, instruction, a, operands[1]);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: return build_division(w, instruction, a, operands[1]);
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv: return LLVMBuildBinOp(builder, opcode, a, operands[1], "");
    case LLVMFNeg: return LLVMBuildFNeg(builder, a, "");
    case LLVMICmp:
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), a, operands[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), a, operands[1], "");
    case LLVMSelect: return LLVMBuildSelect(builder, a, operands[1], operands[2], "");
    case LLVMFreeze: return LLVMBuildFreeze(builder, a, "");
    case LLVMGetElementPtr: return build_gep(w, instruction, operands);
    case LLVMAddrSpaceCast: return a;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt:
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
    case LLVMIntToPtr:
    case LLVMBitCast: return build_cast(w, instruction, a, type);
    case LLVMCall: return build_pure_call(w, instruction, operands, type);
    default: return is_widened(instruction, type) ? NULL : build_clone(w, instruction, operands);
    }
}

static LLVMValueRef with_flags_of(LLVMValueRef instruction, LLVMValueRef result)
{
    if (result && LLVMIsAInstruction(result) && opcode_of(result) == opcode_of(instruction) &&
        LLVMCanValueUseFastMathFlags(result) && LLVMCanValueUseFastMathFlags(instruction))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(instruction));
    return result;
}

LLVMValueRef build_operation(struct widener *w, LLVMValueRef instruction, LLVMValueRef *operands,
                             LLVMTypeRef type)
{
    return with_flags_of(instruction, build_bare(w, instruction, operands, type));
}

/* A select needs no vector for a condition that is the same across the part. */
static enum level operand_level(const struct widener *w, LLVMValueRef instruction, unsigned i)
{
    bool scalar_condition = i == 0 && LLVMIsASelectInst(instruction) &&
                            shape(w, LLVMGetOperand(instruction, 0)).level < LEVEL_LANE;
    return scalar_condition ? LEVEL_PART : shape(w, instruction).level;
}

LLVMValueRef build_step(struct widener *w, LLVMValueRef scalar, int64_t step)
{
    if (!step)
        return scalar;
    if (is_pointer(LLVMTypeOf(scalar)))
        return build_byte_offset(w->unit, scalar, const_int(w->unit, 64, step));
    return LLVMBuildAdd(w->builder, scalar, int_like(LLVMTypeOf(scalar), step), "");
}

bool widen_elementwise(struct widener *w, LLVMValueRef instruction, operation_builder *build)
{
    enum level level = shape(w, instruction).level;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    unsigned count = operand_count(instruction);
    LLVMValueRef items[MAX_PARTS], operands[count + 1];
    const int64_t *steps = steps_of(w->analysis, instruction);
    for (unsigned p = 0; p < item_count(w, type, level); p++) {
        if (p && steps) {
            items[p] = build_step(w, items[0], steps[p]);
            continue;
        }
        for (unsigned i = 0; i < count; i++)
            operands[i] =
                get_item(w, LLVMGetOperand(instruction, i), operand_level(w, instruction, i), p);
        w->part = p;
        items[p] = build(w, instruction, operands, item_type(w, type, level, p));
        if (!with_flags_of(instruction, items[p]))
            return false;
    }
    set_items(w, instruction, items);
    return true;
}
