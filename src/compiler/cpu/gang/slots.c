#include "compiler/cpu/gang/slots.h"

#include "base/invariant.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

LLVMValueRef stack_memory(struct widener *w, LLVMTypeRef type)
{
    struct position position = move_to_end_of(w, w->entry);
    LLVMValueRef memory = LLVMBuildAlloca(w->builder, type, "");
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(w->unit->module), type);
    if (size >= CACHE_LINE)
        LLVMSetAlignment(memory, CACHE_LINE);
    move_back(w, position);
    return memory;
}

struct slot *slot_create(struct widener *w, LLVMTypeRef type, enum level level, bool crosses_pieces)
{
    ASSERT(!crosses_pieces || w->loops_over_gangs);
    struct slot *slot = ALLOCATE(struct slot, 1);
    slot->count = item_count(w, type, level);
    slot->per_gang = crosses_pieces && level != LEVEL_BLOCK;
    LLVMTypeRef types[slot->count + 1];
    for (unsigned item = 0; item < slot->count; item++)
        types[item] = item_type(w, type, level, item);
    slot->type = LLVMStructTypeInContext(w->unit->context, types, slot->count, false);
    slot->memory = stack_memory(w, slot->per_gang ? LLVMArrayType2(slot->type, most_gangs(w->plan))
                                                  : slot->type);
    return slot;
}

static LLVMValueRef item_address(struct widener *w, const struct slot *slot, unsigned item)
{
    ASSERT(item < slot->count);
    LLVMValueRef gang = slot->per_gang ? w->gang : const_int(w->unit, 32, 0);
    return LLVMBuildInBoundsGEP2(w->builder, slot->type, slot->memory,
                                 VALUES(gang, const_int(w->unit, 32, item)), "");
}

LLVMValueRef slot_load(struct widener *w, const struct slot *slot, unsigned item)
{
    return LLVMBuildLoad2(w->builder, LLVMStructGetTypeAtIndex(slot->type, item),
                          item_address(w, slot, item), "");
}

void slot_store(struct widener *w, const struct slot *slot, unsigned item, LLVMValueRef value)
{
    ASSERT(LLVMTypeOf(value) == LLVMStructGetTypeAtIndex(slot->type, item));
    LLVMBuildStore(w->builder, value, item_address(w, slot, item));
}

void slot_fill(struct widener *w, const struct slot *slot, LLVMValueRef (*make)(LLVMTypeRef))
{
    for (unsigned item = 0; item < slot->count; item++)
        slot_store(w, slot, item, make(LLVMStructGetTypeAtIndex(slot->type, item)));
}
