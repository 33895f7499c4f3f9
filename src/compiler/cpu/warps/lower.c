/* By now the lanes that meet are all active at the call. */
#include "compiler/cpu/warps/warps.h"

#include "abi/primitives.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

static LLVMValueRef call_library(struct unit *unit, const char *name, LLVMValueRef call)
{
    LLVMValueRef result =
        build_call(unit, name, LLVMTypeOf(call), VALUES(LLVMGetOperand(call, 0), mask_of(call)));
    mark_lane_call(result);
    return result;
}

static const char *reduction_name(LLVMValueRef call)
{
    static const char *const names[REDUCTIONS] = {
        "__devlib_warp_add",  "__devlib_warp_min",  "__devlib_warp_max",
        "__devlib_warp_umin", "__devlib_warp_umax", "__devlib_warp_and",
        "__devlib_warp_or",   "__devlib_warp_xor",  "__devlib_warp_same"};
    return names[required_constant(call, REDUCED_KIND, REDUCTIONS)];
}

/* Returns `call` if it stays. */
static LLVMValueRef build_in_lockstep(struct unit *unit, LLVMValueRef call)
{
    switch (primitive_of(call)->id) {
    case PRIMITIVE_ACTIVE_LANES:
    case PRIMITIVE_WARP_MET: return build_ballot(unit, const_int(unit, 1, 1));
    case PRIMITIVE_WARP_SYNC:
        return build_intrinsic(unit, primitive_name(PRIMITIVE_WAVE_BARRIER), NONE, NONE);
    case PRIMITIVE_WARP_VOTE:
        return LLVMBuildAnd(unit->builder, build_ballot(unit, LLVMGetOperand(call, 0)),
                            mask_of(call), "");
    case PRIMITIVE_WARP_SHUFFLE:
        return build_from_lane(unit, LLVMGetOperand(call, SHUFFLED_VALUE), source_lane(call));
    case PRIMITIVE_WARP_MATCH: return call_library(unit, "__devlib_warp_match", call);
    case PRIMITIVE_WARP_REDUCE: return call_library(unit, reduction_name(call), call);
    default: return call;
    }
}

void lower_meetings(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (call, function) {
            if (!primitive_of(call))
                continue;
            build_before(unit, call);
            LLVMValueRef result = build_in_lockstep(unit, call);
            if (result != call)
                replace_instruction(call, result);
        }
    }
}

bool calls_warp_library(const struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        if (string_after(name_of(function), "__devlib_warp_"))
            return true;
    return false;
}
