/* Finds the widened form of a scalar value. One that was made in an earlier piece is computed
 * again where that is cheap. Otherwise a store is added after its definition, so only what is
 * really needed across a barrier gets saved. */
#include "compiler/cpu/widen/widen.h"

#include "abi/cpu_kernel.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MOST_RECOMPUTED = 32 };

LLVMTypeRef target_type(const struct widener *w, LLVMTypeRef type)
{
    return is_pointer(type) ? pointer_type(w->unit) : type;
}

LLVMTypeRef vector_type(const struct widener *w, LLVMTypeRef type)
{
    return LLVMVectorType(target_type(w, type), w->plan->lanes);
}

unsigned item_count(const struct widener *w, LLVMTypeRef type, enum level level)
{
    return level <= LEVEL_GANG ? 1 : w->plan->parts * leaf_count(type);
}

LLVMTypeRef item_type(const struct widener *w, LLVMTypeRef type, enum level level, unsigned item)
{
    if (level == LEVEL_LANE)
        return vector_type(w, leaf_type(type, item / w->plan->parts));
    return target_type(w, type);
}

LLVMValueRef const_lanes(const struct widener *w, LLVMTypeRef element, const int64_t *numbers)
{
    LLVMValueRef elements[MAX_LANES];
    for (unsigned lane = 0; lane < w->plan->lanes; lane++)
        elements[lane] = int_like(element, numbers[lane]);
    return LLVMConstVector(elements, w->plan->lanes);
}

LLVMValueRef const_lane_numbers(const struct widener *w, LLVMTypeRef element, int64_t step)
{
    int64_t numbers[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        numbers[lane] = lane * step;
    return const_lanes(w, element, numbers);
}

LLVMValueRef splat(struct widener *w, LLVMValueRef scalar)
{
    return build_splat(w->unit, scalar, w->plan->lanes);
}

static struct position move_before(struct widener *w, LLVMValueRef instruction)
{
    struct position position = {LLVMGetInsertBlock(w->builder),
                                LLVMGetCurrentDebugLocation2(w->builder)};
    LLVMPositionBuilderBefore(w->builder, instruction);
    return position;
}

struct position move_to_end_of(struct widener *w, LLVMBasicBlockRef finished)
{
    return move_before(w, LLVMGetBasicBlockTerminator(finished));
}

/* Code is only ever added at the end of a block, before the terminator if it has one. */
void move_back(struct widener *w, struct position position)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(position.block);
    if (terminator)
        LLVMPositionBuilderBefore(w->builder, terminator);
    else
        LLVMPositionBuilderAtEnd(w->builder, position.block);
    LLVMSetCurrentDebugLocation2(w->builder, position.location);
}

static struct value *new_value(struct widener *w, LLVMValueRef value)
{
    struct value *record = ALLOCATE(struct value, 1);
    record->items = ALLOCATE(LLVMValueRef, item_count(w, LLVMTypeOf(value), shape(w, value).level));
    MAP_PUT(&w->values, value, record);
    return record;
}

void set_items(struct widener *w, LLVMValueRef value, const LLVMValueRef *items)
{
    struct value *record = new_value(w, value);
    unsigned count = item_count(w, LLVMTypeOf(value), shape(w, value).level);
    memcpy((void *)record->items, (const void *)items, count * sizeof *items);
    record->piece = LLVMIsAInstruction(value) ? w->piece.number : EVERY_PIECE;
    record->block = LLVMGetInsertBlock(w->builder);
    record->last = LLVMGetLastInstruction(record->block);
    record->gang = w->gang;
}

void set_saved(struct widener *w, LLVMValueRef value, struct slot *slot)
{
    new_value(w, value)->saved = slot;
}

static LLVMValueRef translate_global(struct widener *w, LLVMValueRef global)
{
    uint64_t offset;
    LLVMValueRef shared = map_get(&w->plan->shared, global);
    if (shared)
        return build_byte_offset(w->unit, environment_load(w, ENV_SHARED), shared);
    if (global_number(global, METADATA_OFFSET, &offset)) {
        LLVMValueRef data =
            launch_load(w, offsetof(struct cpu_launch, data), pointer_type(w->unit));
        return build_byte_offset(w->unit, data, const_int(w->unit, 64, (int64_t)offset));
    }
    /* A table that the device library or a simplification brought in. */
    if (!LLVMIsAGlobalVariable(global) || !LLVMIsGlobalConstant(global) ||
        LLVMIsDeclaration(global))
        fail_at(NULL, "the address of %s is not available in device code", name_of(global));
    return LLVMConstPointerCast(global, pointer_type(w->unit));
}

static LLVMValueRef translate_constant(struct widener *w, LLVMValueRef constant)
{
    LLVMTypeRef type = target_type(w, LLVMTypeOf(constant));
    /* Lanes that nobody looks at must still hold something that LLVM cannot reason from. */
    if (LLVMIsUndef(constant) || LLVMIsAConstantPointerNull(constant))
        return LLVMConstNull(type);
    if (LLVMIsAGlobalValue(constant))
        return translate_global(w, constant);
    unsigned count = (unsigned)LLVMGetNumOperands(constant);
    if (LLVMIsAConstantExpr(constant)) {
        LLVMValueRef operands[count];
        for (unsigned i = 0; i < count; i++)
            operands[i] = get_scalar(w, LLVMGetOperand(constant, i), 0);
        return build_operation(w, constant, operands, type);
    }
    /* A composite whose members may hold addresses. */
    LLVMValueRef whole = constant;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef member = LLVMGetOperand(constant, i);
        LLVMValueRef translated = get_scalar(w, member, 0);
        if (is_pointer(LLVMTypeOf(member)))
            translated = LLVMBuildPointerCast(w->builder, translated, LLVMTypeOf(member), "");
        whole = insert_member(w, whole, i, translated);
    }
    return whole;
}

static bool can_recompute(struct widener *w, LLVMValueRef value, int *budget)
{
    if (!LLVMIsAInstruction(value))
        return true;
    LLVMOpcode opcode = opcode_of(value);
    bool vector = shape(w, value).level == LEVEL_LANE;
    bool divides =
        opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
    if (!is_pure(value) || is_composite(LLVMTypeOf(value)) || --*budget < 0 ||
        (vector && (divides || (opcode == LLVMCall && axis_of(value, PRIMITIVE_THREAD_INDEX) < 0))))
        return false;
    for (unsigned i = 0; i < operand_count(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (is_composite(LLVMTypeOf(operand)))
            return false;
        /* A scalar that cannot be recomputed is cheap to save; a vector is not. */
        if (!can_recompute(w, operand, budget) &&
            (*budget < 0 || shape(w, operand).level == LEVEL_LANE))
            return false;
    }
    return true;
}

static void save(struct widener *w, LLVMValueRef value, struct value *record)
{
    record->saved = slot_create(w, LLVMTypeOf(value), shape(w, value).level, true);
    LLVMValueRef next = record->last ? LLVMGetNextInstruction(record->last)
                                     : LLVMGetFirstInstruction(record->block);
    LLVMValueRef gang = w->gang;
    struct position position = move_before(w, next);
    w->gang = record->gang;
    for (unsigned item = 0; item < record->saved->count; item++)
        slot_store(w, record->saved, item, record->items[item]);
    w->gang = gang;
    move_back(w, position);
}

static void bring_into_piece(struct widener *w, LLVMValueRef value, struct value *record)
{
    int budget = MOST_RECOMPUTED;
    bool recompute = !record->saved && can_recompute(w, value, &budget);
    if (!recompute && !record->saved)
        save(w, value, record);
    /* A value of the whole block is read before any gang can replace it. */
    bool once = shape(w, value).level == LEVEL_BLOCK;
    struct position position = move_to_end_of(w, once ? w->piece.before : w->piece.start);
    if (recompute) {
        widen_instruction(w, value);
    } else {
        for (unsigned item = 0; item < record->saved->count; item++)
            record->items[item] = slot_load(w, record->saved, item);
        record->piece = w->piece.number;
    }
    move_back(w, position);
}

static const LLVMValueRef *items_of(struct widener *w, LLVMValueRef value)
{
    struct value *record = map_get(&w->values, value);
    if (!record) {
        if (LLVMIsAInstruction(value))
            fail_at(value, "internal: a value is used before it is widened");
        struct position position = move_to_end_of(w, w->entry);
        LLVMValueRef item =
            LLVMIsAArgument(value) ? kernel_argument(w, value) : translate_constant(w, value);
        set_items(w, value, &item);
        move_back(w, position);
    } else if (record->piece != EVERY_PIECE && record->piece != w->piece.number) {
        bring_into_piece(w, value, record);
    }
    record = map_get(&w->values, value);
    return record->items;
}

LLVMValueRef get_scalar(struct widener *w, LLVMValueRef value, unsigned part)
{
    return items_of(w, value)[is_uniform(shape(w, value)) ? 0 : part];
}

LLVMValueRef get_vector(struct widener *w, LLVMValueRef value, unsigned item)
{
    struct shape form = shape(w, value);
    if (form.level == LEVEL_LANE)
        return items_of(w, value)[item];
    unsigned parts = w->plan->parts;
    LLVMValueRef scalar = extract_leaf(w, get_scalar(w, value, item % parts), item / parts);
    if (!form.offsets)
        return splat(w, scalar);
    if (is_pointer(LLVMTypeOf(scalar)))
        return build_byte_offset(w->unit, scalar,
                                 const_lanes(w, int_type(w->unit, 64), form.offsets));
    return LLVMBuildAdd(w->builder, splat(w, scalar),
                        const_lanes(w, LLVMTypeOf(scalar), form.offsets), "");
}

LLVMValueRef get_item(struct widener *w, LLVMValueRef value, enum level level, unsigned item)
{
    return level == LEVEL_LANE ? get_vector(w, value, item) : get_scalar(w, value, item);
}
