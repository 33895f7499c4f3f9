/* Clang makes a constant variable of any constant initializer, such as that of `View v{tile, 64}`.
 * If it holds the address of a shared variable, it cannot lie in the data segment: that address is
 * not known until a block runs. So a copy of the whole constant becomes stores of its parts. If it
 * has other uses, it moves to shared memory, and each kernel that can reach it starts by filling
 * it. */
#include "compiler/pack/pack.h"

#include "compiler/ir/build.h"
#include "compiler/ir/constant_copies.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/pack/reach.h"

#include <llvm-c/Target.h>
#include <string.h>

static bool holds_shared_address(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return space_of(constant) == SPACE_SHARED;
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (holds_shared_address(LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

/* The new variable keeps the initializer for now. */
static LLVMValueRef move_to_shared(struct unit *unit, LLVMValueRef variable)
{
    LLVMValueRef moved = LLVMAddGlobalInAddressSpace(unit->module, LLVMGlobalGetValueType(variable),
                                                     name_of(variable), SPACE_SHARED);
    LLVMSetLinkage(moved, LLVMInternalLinkage);
    LLVMSetAlignment(moved, LLVMPreferredAlignmentOfGlobal(unit->layout, variable));
    LLVMSetInitializer(moved, LLVMGetInitializer(variable));
    LLVMValueRef flat = LLVMConstAddrSpaceCast(moved, pointer_type(unit));
    LLVMReplaceAllUsesWith(LLVMConstPointerCast(variable, pointer_type(unit)), flat);
    LLVMReplaceAllUsesWith(variable, LLVMConstPointerCast(flat, LLVMTypeOf(variable)));
    return moved;
}

/* Returns whether there was one. Moving it may give another constant a shared address. */
static bool take_one_constant(struct unit *unit, value_list *moved)
{
    FOR_GLOBALS (g, unit->module) {
        if (LLVMIsDeclaration(g) || !LLVMIsGlobalConstant(g) ||
            !holds_shared_address(LLVMGetInitializer(g)))
            continue;
        if (expand_copies(unit, g, LLVMGetInitializer(g)))
            PUSH(moved, move_to_shared(unit, g));
        LLVMReplaceAllUsesWith(g, LLVMGetPoison(LLVMTypeOf(g)));
        LLVMDeleteGlobal(g);
        return true;
    }
    return false;
}

static void build_block_fence(struct unit *unit, LLVMAtomicOrdering ordering)
{
    static const char scope[] = "workgroup";
    LLVMBuildFenceSyncScope(unit->builder, ordering,
                            LLVMGetSyncScopeID(unit->context, scope, strlen(scope)), "");
}

/* A function in which the block's first thread fills the variable, and the others wait for it. */
static LLVMValueRef build_filler(struct unit *unit, LLVMValueRef variable)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef filler = build_function(unit, "fill", void_type(unit), NONE);
    add_attribute(filler, LLVMAttributeFunctionIndex, "convergent", 0);
    LLVMValueRef x = build_intrinsic(unit, "llvm.amdgcn.workitem.id.x", NONE, NONE);
    LLVMValueRef y = build_intrinsic(unit, "llvm.amdgcn.workitem.id.y", NONE, NONE);
    LLVMValueRef z = build_intrinsic(unit, "llvm.amdgcn.workitem.id.z", NONE, NONE);
    LLVMValueRef any = LLVMBuildOr(builder, LLVMBuildOr(builder, x, y, ""), z, "");
    LLVMBasicBlockRef first = build_block(unit, "first"), all = build_block(unit, "all");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, any, ""), first, all);

    LLVMPositionBuilderAtEnd(builder, first);
    store_parts(unit, LLVMGetInitializer(variable), variable, 0);
    LLVMBuildBr(builder, all);

    LLVMPositionBuilderAtEnd(builder, all);
    build_block_fence(unit, LLVMAtomicOrderingRelease);
    build_intrinsic(unit, primitive_name(PRIMITIVE_BARRIER), NONE, NONE);
    build_block_fence(unit, LLVMAtomicOrderingAcquire);
    LLVMBuildRetVoid(builder);
    return filler;
}

void pack_shared_constants(struct unit *unit)
{
    value_list moved = {0};
    while (take_one_constant(unit, &moved))
        continue;
    for (size_t i = 0; i < moved.count; i++) {
        struct reach reach = reach_start(unit->module);
        reach_add(&reach, moved.items[i]);
        LLVMValueRef filler = build_filler(unit, moved.items[i]);
        FOR_FUNCTIONS (f, unit->module) {
            if (!is_kernel(f) || !reach_holds(&reach, f))
                continue;
            build_past_declarations(unit, first_instruction(f));
            build_call_to(unit, filler, NONE);
        }
        reach_free(&reach);
    }
    for (size_t i = 0; i < moved.count; i++)
        LLVMSetInitializer(moved.items[i], LLVMGetUndef(LLVMGlobalGetValueType(moved.items[i])));
    array_free(&moved);
}
