#include "compiler/cpu/analysis.h"

#include "compiler/front/front.h"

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
    int64_t axis = axis_of(call, "workitem.id");
    if (axis >= 0) {
        if (plan->block[axis] == 1)
            replace_instruction(call, const_int(unit, 32, 0));
        else
            limit_range(unit, call, 0, plan->block[axis] ? plan->block[axis] : MAX_THREADS);
    } else if (calls(call, "__rosehip_block_dim") &&
               integer_constant(LLVMGetOperand(call, 0), &axis) && axis >= 0 && axis < 3) {
        if (plan->block[axis])
            replace_instruction(call, const_int(unit, 32, plan->block[axis]));
        else
            limit_range(unit, call, 1, MAX_THREADS + 1);
    } else if (calls(call, "__rosehip_lane_id")) {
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

void normalize(struct plan *plan)
{
    struct unit *unit = plan->unit;
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (is_hint(instruction))
                replace_instruction(instruction, LLVMGetFirstUse(instruction)
                                                     ? LLVMGetPoison(LLVMTypeOf(instruction))
                                                     : NULL);
    expand_memory_calls(plan);
    unit_run_llvm(unit, "function(lower-constant-intrinsics,expand-reductions,"
                        "scalarizer<load-store>,early-cse,adce,lower-switch,unreachableblockelim)");
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            make_reducible(unit, function);
    unit_run_llvm(unit, "function(loop-simplify,lcssa),globaldce");
}
