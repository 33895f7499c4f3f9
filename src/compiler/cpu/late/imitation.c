/* For a CPU with no masked access at all, LLVM would make a branch for each lane. This pass makes
 * plain accesses instead, with two branches for a vector at most. It stores nothing for an inactive
 * lane, and reads only from pages that an active one reads. */
#include "compiler/cpu/late/imitation.h"

#include "compiler/cpu/late/late.h"
#include "compiler/cpu/target/target.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

LLVMValueRef build_unaligned_load(struct unit *unit, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, address, "");
    LLVMSetAlignment(load, 1);
    return load;
}

void build_unaligned_store(struct unit *unit, LLVMValueRef value, LLVMValueRef address)
{
    LLVMSetAlignment(LLVMBuildStore(unit->builder, value, address), 1);
}

bool is_off(LLVMValueRef constant, unsigned element)
{
    LLVMValueRef bit = LLVMGetAggregateElement(constant, element);
    return bit && (LLVMIsUndef(bit) || LLVMIsNull(bit));
}

LLVMValueRef build_bits(struct unit *unit, LLVMValueRef mask)
{
    LLVMTypeRef bits = int_type(unit, LLVMGetVectorSize(LLVMTypeOf(mask)));
    return LLVMBuildBitCast(unit->builder, mask, bits, "");
}

LLVMValueRef build_any(struct unit *unit, LLVMValueRef mask)
{
    return LLVMBuildIsNotNull(unit->builder, build_bits(unit, mask), "");
}

static bool is_row(LLVMValueRef call)
{
    return calls(call, "llvm.masked.load") || calls(call, "llvm.masked.store");
}

static bool is_scattered(LLVMValueRef call)
{
    return calls(call, "llvm.masked.gather") || calls(call, "llvm.masked.scatter");
}

/* The operands are (address, mask, what inactive lanes get), or (values, address, mask). */
static struct masked describe(struct unit *unit, LLVMValueRef call)
{
    bool stores = is_void(LLVMTypeOf(call));
    LLVMValueRef vector = LLVMGetOperand(call, stores ? 0 : 2);
    return (struct masked){.unit = unit,
                           .call = call,
                           .stores = stores,
                           .address = LLVMGetOperand(call, stores ? 1 : 0),
                           .mask = LLVMGetOperand(call, stores ? 2 : 1),
                           .vector = vector,
                           .type = LLVMTypeOf(vector)};
}

static void imitate(struct unit *unit, LLVMValueRef call, LLVMValueRef spare)
{
    struct masked access = describe(unit, call);
    access.spare = spare;
    build_before(unit, call);
    LLVMValueRef loaded = is_row(call) ? imitate_row(&access) : imitate_scattered(&access);
    if (access.stores)
        LLVMInstructionEraseFromParent(call);
    else if (LLVMIsUndef(access.vector))
        replace_instruction(call, loaded);
    else
        replace_instruction(call,
                            LLVMBuildSelect(unit->builder, access.mask, loaded, access.vector, ""));
}

static bool imitate_in(struct unit *unit, LLVMValueRef function)
{
    value_list accesses = {0};
    unsigned most_bits = 0;
    FOR_INSTRUCTIONS (call, function) {
        if (!is_row(call) && !is_scattered(call))
            continue;
        PUSH(&accesses, call);
        unsigned bits = type_bits(unit, describe(unit, call).type);
        most_bits = bits > most_bits ? bits : most_bits;
    }
    if (!accesses.count)
        return false;
    build_before(unit, first_instruction(function));
    LLVMValueRef spare =
        LLVMBuildAlloca(unit->builder, LLVMArrayType2(int_type(unit, 8), most_bits / 8), "spare");
    LLVMSetAlignment(spare, FRAME_ALIGNMENT);
    for (size_t i = 0; i < accesses.count; i++)
        imitate(unit, accesses.items[i], spare);
    array_free(&accesses);
    return true;
}

bool imitate_masked_accesses(struct unit *unit)
{
    bool any = false;
    FOR_FUNCTIONS (function, unit->module)
        any |= imitate_in(unit, function);
    return any;
}
