/* For nvptx, Clang gives every atomic the system's scope. So the headers pass an atomic's address
 * through a function that names its scope. */
#include "compiler/import/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <string.h>

static const struct scope {
    const char *marker, *name;
} scopes[] = {
    {"__rosehip_block_scope", "workgroup"},
    {"__rosehip_device_scope", "agent"},
    {"__rosehip_system_scope", ""},
};

static void set_scope(const struct unit *unit, LLVMValueRef atomic, const char *name)
{
    LLVMSetAtomicSyncScopeID(atomic, LLVMGetSyncScopeID(unit->context, name, strlen(name)));
}

/* As atomicAdd and its kin are. */
static bool is_relaxed_update(LLVMValueRef instruction)
{
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return LLVMGetCmpXchgSuccessOrdering(instruction) == LLVMAtomicOrderingMonotonic;
    return LLVMIsAAtomicRMWInst(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingMonotonic;
}

static void apply_marks(struct unit *unit, const struct scope *scope)
{
    LLVMValueRef marker = LLVMGetNamedFunction(unit->module, scope->marker);
    if (!marker)
        return;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(marker));) {
        LLVMValueRef mark = LLVMGetUser(use);
        if (callee_of(mark) != marker)
            fail_at(NULL, "%s can only be called", scope->marker);
        FOR_USERS (user, mark)
            if (address_of(user) == mark && LLVMIsAtomic(user))
                set_scope(unit, user, scope->name);
        replace_instruction(mark, LLVMGetOperand(mark, 0));
    }
    LLVMDeleteFunction(marker);
}

void import_scopes(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (is_relaxed_update(instruction))
                set_scope(unit, instruction, "agent");
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        apply_marks(unit, &scopes[i]);
}
