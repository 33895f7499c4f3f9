/* The importer has given mbarrier's instructions functions of atomics, which share a format for the
 * barrier's word. A card that has the instructions takes those of nvptx.bc for all of them. */
#include "compiler/nvptx/passes.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <string.h>

enum { FIRST_WITH_MBARRIER = 80 };

void nvptx_use_memory_barriers(struct unit *unit)
{
    if (nvptx_plan(unit)->chip < FIRST_WITH_MBARRIER)
        return;
    FOR_FUNCTIONS (function, unit->module) {
        const char *verb = string_after(name_of(function), "__ptx_mbarrier_");
        if (!verb)
            continue;
        /* Linking gives each file's copy a number. */
        char *name = string_format("__nvptx_mbarrier_%.*s", (int)strcspn(verb, "."), verb);
        require_memory(name != NULL);
        LLVMReplaceAllUsesWith(
            function, LLVMGetNamedFunction(unit->module, name)
                          ?: LLVMAddFunction(unit->module, name, LLVMGlobalGetValueType(function)));
        free(name);
    }
}
