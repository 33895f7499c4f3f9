/* LLVM makes a short pointer of a flat one that is either null or in shared or private memory. It
 * takes null to survive the way there and back, but on NVIDIA it returns as an address in that
 * memory. This pass tests for it on the way back. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static bool may_be(LLVMValueRef pointer, LLVMValueRef null)
{
    struct map seen = {0};
    value_list sources = {0};
    bool found = false;
    PUSH(&sources, pointer);
    for (size_t i = 0; !found && i < sources.count; i++) {
        LLVMValueRef source = sources.items[i];
        found = source == null;
        if ((!LLVMIsAPHINode(source) && !LLVMIsASelectInst(source)) || map_get(&seen, source))
            continue;
        MAP_PUT(&seen, source, source);
        for (unsigned k = 0; k < operand_count(source); k++)
            PUSH(&sources, LLVMGetOperand(source, k));
    }
    map_free(&seen);
    array_free(&sources);
    return found;
}

/* It selects among numbers, which the code generator does not make short again. */
static void keep_null(struct unit *unit, LLVMValueRef cast)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef flat = LLVMTypeOf(cast);
    LLVMValueRef pointer = LLVMGetOperand(cast, 0);
    LLVMValueRef null = LLVMConstAddrSpaceCast(LLVMConstNull(flat), LLVMTypeOf(pointer));
    if (!may_be(pointer, null))
        return;
    build_before(unit, cast);
    LLVMValueRef is_null = LLVMBuildICmp(builder, LLVMIntEQ, pointer, null, "");
    LLVMValueRef number = LLVMBuildAddrSpaceCast(builder, pointer, flat, "");
    number = LLVMBuildPtrToInt(builder, number, int_type(unit, 64), "");
    number = LLVMBuildSelect(builder, is_null, const_int(unit, 64, 0), number, "");
    replace_instruction(cast, LLVMBuildIntToPtr(builder, number, flat, ""));
}

/* Made short by the card, null could be the address of a variable. AMD's short null never is. */
static void spell_as_all_ones(struct unit *unit, unsigned space)
{
    LLVMTypeRef type = LLVMPointerTypeInContext(unit->context, space);
    LLVMReplaceAllUsesWith(LLVMConstAddrSpaceCast(LLVMConstNull(pointer_type(unit)), type),
                           LLVMConstIntToPtr(const_int(unit, 32, -1), type));
}

void nvptx_keep_nulls(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (cast, function)
            if (opcode_of(cast) == LLVMAddrSpaceCast && LLVMTypeOf(cast) == pointer_type(unit) &&
                is_short_pointer(LLVMTypeOf(LLVMGetOperand(cast, 0))))
                keep_null(unit, cast);
    spell_as_all_ones(unit, SPACE_SHARED);
    spell_as_all_ones(unit, SPACE_PRIVATE);
}
