/* A gather whose indices are in the register of its result can be an illegal instruction. LLVM 22
 * makes one if those indices are all undefined and come from another block, as can happen to a
 * vector's upper half where its lanes are idle. So it is shown nothing of such a vector. */
#include "compiler/cpu/late/late.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

enum { DEEPEST_ADDRESS = 6, ADDRESS_BITS = 64 };

static bool is_splat(LLVMValueRef value)
{
    bool splat = LLVMIsAShuffleVectorInst(value);
    for (unsigned i = 0; splat && i < LLVMGetNumMaskElements(value); i++)
        splat = LLVMGetMaskValue(value, i) == 0;
    return splat;
}

static bool leaves_lanes_undefined(LLVMValueRef value)
{
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(value)); i++) {
        LLVMValueRef element = LLVMIsConstant(value) ? LLVMGetAggregateElement(value, i) : NULL;
        if ((element && LLVMIsUndef(element)) ||
            (LLVMIsAShuffleVectorInst(value) && LLVMGetMaskValue(value, i) < 0))
            return true;
    }
    return false;
}

/* Adds the function's vectors that may have undefined lanes. */
static void find_undefined(LLVMValueRef function, struct map *undefined)
{
    value_list found = {0};
    FOR_INSTRUCTIONS (instruction, function) {
        if (!is_vector(LLVMTypeOf(instruction)))
            continue;
        bool starts = leaves_lanes_undefined(instruction);
        for (unsigned i = 0; i < operand_count(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            starts |= is_vector(LLVMTypeOf(operand)) && leaves_lanes_undefined(operand);
        }
        if (starts)
            PUSH(&found, instruction);
    }
    while (found.count > 0) {
        LLVMValueRef value = found.items[--found.count];
        if (!is_vector(LLVMTypeOf(value)) || is_splat(value) || map_get(undefined, value))
            continue;
        MAP_PUT(undefined, value, value);
        FOR_USERS (user, value)
            if (!LLVMIsACallInst(user))
                PUSH(&found, user);
    }
    array_free(&found);
}

static LLVMValueRef build_hidden(struct unit *unit, LLVMValueRef vector)
{
    LLVMTypeRef type = LLVMTypeOf(vector);
    if (!is_pointer(LLVMGetElementType(type)))
        return build_opaque(unit, vector);
    LLVMTypeRef numbers = type_like(type, int_type(unit, ADDRESS_BITS));
    vector = build_opaque(unit, LLVMBuildPtrToInt(unit->builder, vector, numbers, ""));
    return LLVMBuildIntToPtr(unit->builder, vector, type, "");
}

/* Only what enters the block is hidden, so the gather keeps its base and scale. */
static void hide_operand(struct unit *unit, const struct map *undefined, LLVMValueRef user,
                         unsigned index, int depth)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    if (!map_get(undefined, value) || type_bits(unit, LLVMTypeOf(value)) % FENCED_BITS ||
        LLVMGetElementType(LLVMTypeOf(value)) == int_type(unit, 1))
        return;
    if (depth < DEEPEST_ADDRESS && !LLVMIsAPHINode(value) &&
        LLVMGetInstructionParent(value) == LLVMGetInstructionParent(user)) {
        for (unsigned i = 0; i < operand_count(value); i++)
            hide_operand(unit, undefined, value, i, depth + 1);
        return;
    }
    build_before(unit, user);
    LLVMSetOperand(user, index, build_hidden(unit, value));
}

void hide_gather_indices(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        struct map undefined = {0};
        bool is_surveyed = false;
        FOR_INSTRUCTIONS (call, function) {
            if (!calls(call, "llvm.masked.gather"))
                continue;
            if (!is_surveyed)
                find_undefined(function, &undefined);
            is_surveyed = true;
            hide_operand(unit, &undefined, call, 0, 0);
        }
        map_free(&undefined);
    }
}
