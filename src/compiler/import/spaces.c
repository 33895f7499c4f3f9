/* Clang leaves it to NVIDIA's code generator to find address spaces for these. The code goes on
 * using flat pointers to them. */
#include "compiler/import/passes.h"

#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <stdlib.h>

static void place_global(struct unit *unit, LLVMValueRef old)
{
    char *name = string_format("%s", name_of(old));
    require_memory(name != NULL);
    LLVMSetValueName2(old, "", 0);
    bool is_constant = LLVMIsGlobalConstant(old);
    LLVMValueRef placed =
        LLVMAddGlobalInAddressSpace(unit->module, LLVMGlobalGetValueType(old), name,
                                    is_constant ? SPACE_CONSTANT : SPACE_GLOBAL);
    free(name);
    LLVMSetGlobalConstant(placed, is_constant);
    LLVMSetInitializer(placed, LLVMGetInitializer(old));
    LLVMSetLinkage(placed, LLVMGetLinkage(old));
    LLVMSetUnnamedAddress(placed, LLVMGetUnnamedAddress(old));
    LLVMSetAlignment(placed, LLVMGetAlignment(old));
    copy_metadata(placed, old);
    LLVMReplaceAllUsesWith(old, LLVMConstAddrSpaceCast(placed, LLVMTypeOf(old)));
    LLVMDeleteGlobal(old);
}

void import_globals(struct unit *unit)
{
    for (LLVMValueRef g = LLVMGetFirstGlobal(unit->module), next; g; g = next) {
        next = LLVMGetNextGlobal(g);
        if (space_of(g) == SPACE_FLAT && !string_after(name_of(g), "llvm."))
            place_global(unit, g);
    }
}

/* These take the variable itself, and no cast of it. */
static void move_lifetime_marks(struct unit *unit, LLVMValueRef old, LLVMValueRef variable)
{
    static const char *const marks[] = {"llvm.lifetime.start", "llvm.lifetime.end"};
    for (LLVMUseRef use = LLVMGetFirstUse(old), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef user = LLVMGetUser(use);
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            if (!calls(user, marks[i]))
                continue;
            build_before(unit, user);
            build_intrinsic(unit, marks[i], TYPES(LLVMTypeOf(variable)), VALUES(variable));
            LLVMInstructionEraseFromParent(user);
            break;
        }
    }
}

void replace_by_local(LLVMValueRef old, LLVMValueRef flat)
{
    for (LLVMUseRef use; (use = LLVMGetFirstUse(old));)
        replace_operand(LLVMGetUser(use), old, flat);
    /* Only debug records are left, for which the type does not matter. */
    LLVMReplaceAllUsesWith(old, LLVMGetOperand(flat, 0));
}

/* The cast follows `last`, which ends the run of variables: LLVM's inliner moves those as one. */
static void place_local(struct unit *unit, LLVMValueRef old, LLVMValueRef last)
{
    build_before(unit, old);
    LLVMValueRef variable =
        LLVMBuildArrayAlloca(unit->builder, LLVMGetAllocatedType(old), LLVMGetOperand(old, 0), "");
    LLVMSetAlignment(variable, LLVMGetAlignment(old));
    LLVMPositionBuilderBeforeInstrAndDbgRecords(unit->builder, LLVMGetNextInstruction(last));
    LLVMValueRef flat = LLVMBuildAddrSpaceCast(unit->builder, variable, LLVMTypeOf(old), "");
    move_lifetime_marks(unit, old, variable);
    replace_by_local(old, flat);
    LLVMInstructionEraseFromParent(old);
}

void import_locals(struct unit *unit)
{
    value_list locals = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMIsAAllocaInst(instruction))
                PUSH(&locals, instruction);
    for (size_t i = 0, last = 0; i < locals.count; i++) {
        for (last = last < i ? i : last; last + 1 < locals.count; last++)
            if (LLVMGetNextInstruction(locals.items[last]) != locals.items[last + 1])
                break;
        place_local(unit, locals.items[i], locals.items[last]);
    }
    array_free(&locals);
}
