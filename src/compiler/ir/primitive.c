#include "compiler/ir/primitive.h"

#include "abi/primitives.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <ctype.h>
#include <string.h>

#define NO_SOURCE {NO_OPERAND, NO_OPERAND, false}
#define MOVES(value) {value, NO_OPERAND, false}
#define MOVES_BY_NUMBER(value, lane) {value, lane, false}
#define MOVES_BY_ADDRESS(value, lane) {value, lane, true}

static const struct primitive primitives[] = {
#define PRIMITIVE(id, name, origin, effect, result, taint, source)                                 \
    {PRIMITIVE_##id,   name,  ORIGIN_##origin, EFFECT_##effect, RESULT_##result,                   \
     OPERANDS_##taint, source},
#include "abi/primitives.def"
#undef PRIMITIVE
};

const char *primitive_name(enum primitive_id id)
{
    return primitives[id].name;
}

bool is_type_name(const char *part)
{
    return *part && strchr("ifvp", *part) && isdigit((unsigned char)part[1]);
}

static int axis_named(const char *suffix)
{
    static const char *const suffixes[AXIS_COUNT] = {".x", ".y", ".z"};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!strcmp(suffix, suffixes[axis]))
            return axis;
    return NO_AXIS;
}

/* Any other ending makes another function: rcp.legacy is no rcp. */
static bool is_variant(const char *suffix)
{
    return !*suffix || axis_named(suffix) != NO_AXIS ||
           (*suffix == '.' && is_type_name(suffix + 1));
}

const struct primitive *primitive_named(const char *function)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        const char *suffix = string_after(function, primitives[i].name);
        if (suffix && is_variant(suffix))
            return &primitives[i];
    }
    return NULL;
}

const struct primitive *primitive_of(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee && LLVMIsDeclaration(callee) ? primitive_named(name_of(callee)) : NULL;
}

bool calls_primitive(LLVMValueRef instruction, enum primitive_id id)
{
    return calls(instruction, primitives[id].name) && primitive_of(instruction) == &primitives[id];
}

bool has_effect(LLVMValueRef instruction, enum primitive_effect effect)
{
    const struct primitive *primitive = primitive_of(instruction);
    return primitive && primitive->effect == effect;
}

LLVMValueRef source_lane(LLVMValueRef instruction)
{
    const struct primitive *primitive = primitive_of(instruction);
    if (!primitive || primitive->source.lane == NO_OPERAND)
        return NULL;
    return LLVMGetOperand(instruction, (unsigned)primitive->source.lane);
}

LLVMValueRef mask_of(LLVMValueRef instruction)
{
    if (!has_effect(instruction, EFFECT_MEETING))
        return NULL;
    return LLVMGetOperand(instruction, operand_count(instruction) - 1);
}

unsigned required_constant(LLVMValueRef call, unsigned operand, unsigned end)
{
    int64_t value;
    if (!integer_constant(LLVMGetOperand(call, operand), &value) || value < 0 || value >= end)
        fail_at(call, "%s needs a constant below %u", name_of(callee_of(call)), end);
    return (unsigned)value;
}

unsigned barrier_flags(LLVMValueRef call)
{
    return required_constant(call, NAMED_FLAGS, 2 * BARRIER_ALIGNED);
}

/* Two calls must not become one whose constants are variable. */
void mark_lane_call(LLVMValueRef call)
{
    static const char *const promises[] = {"convergent", "nomerge", "nounwind", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        add_attribute(callee_of(call), LLVMAttributeFunctionIndex, promises[i], 0);
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "memory", INACCESSIBLE_MEMORY_ONLY);
}

LLVMValueRef build_lanes_met(struct unit *unit)
{
    LLVMValueRef call =
        build_call(unit, primitive_name(PRIMITIVE_WARP_MET), int_type(unit, 32), NONE);
    mark_lane_call(call);
    return call;
}

LLVMValueRef build_lane_number(struct unit *unit)
{
    return build_const_call(unit, primitive_name(PRIMITIVE_LANE_NUMBER), int_type(unit, 32), NONE);
}

LLVMValueRef build_ballot(struct unit *unit, LLVMValueRef condition)
{
    return build_intrinsic(unit, primitive_name(PRIMITIVE_BALLOT),
                           TYPES(int_type(unit, unit->wave_size)), &condition, 1);
}

LLVMValueRef build_from_lane(struct unit *unit, LLVMValueRef word, LLVMValueRef lane)
{
    LLVMValueRef address = build_by(unit, lane, LLVMMul, sizeof(uint32_t));
    return build_intrinsic(unit, primitive_name(PRIMITIVE_PULL), NONE, VALUES(address, word));
}

int axis_of(LLVMValueRef instruction, enum primitive_id id)
{
    if (!calls_primitive(instruction, id))
        return NO_AXIS;
    if (!operand_count(instruction))
        return axis_named(string_after(name_of(callee_of(instruction)), primitives[id].name));
    int64_t axis;
    if (!integer_constant(LLVMGetOperand(instruction, 0), &axis) || axis < 0 || axis >= AXIS_COUNT)
        return NO_AXIS;
    return (int)axis;
}

unsigned required_axis(LLVMValueRef call)
{
    int axis = axis_of(call, primitive_of(call)->id);
    if (axis == NO_AXIS)
        fail_at(call, "%s needs a constant axis", name_of(callee_of(call)));
    return (unsigned)axis;
}
