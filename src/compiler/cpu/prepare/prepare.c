#include "compiler/cpu/analysis/plan.h"

#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

static void limit_range(struct unit *unit, LLVMValueRef call, int64_t low, int64_t end)
{
    LLVMMetadataRef bounds[] = {LLVMValueAsMetadata(const_int(unit, 32, low)),
                                LLVMValueAsMetadata(const_int(unit, 32, end))};
    LLVMSetMetadata(
        call, LLVMGetMDKindIDInContext(unit->context, "range", 5),
        LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, bounds, 2)));
}

static void specialize(struct plan *plan, LLVMValueRef call)
{
    struct unit *unit = plan->unit;
    const unsigned *block = plan->block;
    int index_axis = axis_of(call, PRIMITIVE_THREAD_INDEX);
    int size_axis = axis_of(call, PRIMITIVE_BLOCK_SIZE);
    if (index_axis != NO_AXIS) {
        if (block[index_axis] == 1)
            replace_instruction(call, const_int(unit, 32, 0));
        else
            limit_range(unit, call, 0, block[index_axis] ? block[index_axis] : MAX_THREADS);
    } else if (size_axis != NO_AXIS) {
        if (block[size_axis])
            replace_instruction(call, const_int(unit, 32, block[size_axis]));
        else
            limit_range(unit, call, 1, MAX_THREADS + 1);
    } else if (calls_primitive(call, PRIMITIVE_LANE_NUMBER)) {
        limit_range(unit, call, 0, unit->wave_size);
    }
}

void specialize_block(struct plan *plan)
{
    FOR_FUNCTIONS (function, plan->unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            specialize(plan, instruction);
}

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

static bool computes_bfloat(LLVMValueRef instruction)
{
    if (LLVMGetTypeKind(scalar_type(LLVMTypeOf(instruction))) != LLVMBFloatTypeKind)
        return false;
    LLVMOpcode opcode = opcode_of(instruction);
    return LLVMIsABinaryOperator(instruction) || opcode == LLVMSIToFP || opcode == LLVMUIToFP ||
           calls(instruction, "llvm.fma") || calls(instruction, "llvm.fmuladd");
}

/* Leaves fptrunc, which the widener spells out, as the only way to round to bfloat16. The C library
 * may have no routine for that. */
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

void normalize(struct plan *plan)
{
    struct unit *unit = plan->unit;
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (is_hint(instruction))
                replace_instruction(instruction, LLVMGetFirstUse(instruction)
                                                     ? LLVMGetPoison(LLVMTypeOf(instruction))
                                                     : NULL);
            else if (computes_bfloat(instruction))
                compute_as_float(unit, instruction);
    expand_memory_calls(plan);
    unit_run_llvm(unit, "function(lower-constant-intrinsics,expand-reductions,"
                        "scalarizer<load-store>,early-cse,adce,lower-switch,unreachableblockelim)");
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            make_reducible(unit, function);
    unit_run_llvm(unit, "function(loop-simplify,lcssa),globaldce");
}
