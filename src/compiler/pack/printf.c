/* Under -mprintf-kind=buffered, printf returns 0 in place of the length. hipcc has Clang make the
 * other kind of call all the same, and marks the functions. */
#include "compiler/pack/pack.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

/* Clang appends the arguments in several calls, and tells the last that it is. */
static bool ends_printf(LLVMValueRef call)
{
    return callee_of(call) && string_after(name_of(callee_of(call)), "__ockl_printf_append_") &&
           !LLVMIsNull(LLVMGetOperand(call, operand_count(call) - 1));
}

void pack_printf_results(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (!LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                           BUNDLE_BUFFERED_PRINTF,
                                           sizeof BUNDLE_BUFFERED_PRINTF - 1))
            continue;
        FOR_INSTRUCTIONS (call, function)
            if (ends_printf(call))
                LLVMReplaceAllUsesWith(call, LLVMConstNull(LLVMTypeOf(call)));
    }
}
