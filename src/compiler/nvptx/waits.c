/* Tells the runtime when it must load other code before it launches this. */
#include "compiler/nvptx/passes.h"

#include "abi/nvidia_kernel.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/waits.h"

#include <string.h>

static bool function_waits(struct unit *unit, LLVMValueRef function)
{
    struct flow flow;
    if (LLVMIsDeclaration(function) || !function_may_poll(function))
        return false;
    build_plain_flow(unit, function, &flow);
    for (unsigned i = 0; i < flow.count; i++)
        if (node_is_header(flow.nodes[i]) && loop_awaits_signal(&flow, flow.nodes[i]))
            return true;
    return false;
}

void nvptx_note_waits(struct unit *unit)
{
    bool waits = false;
    FOR_FUNCTIONS (function, unit->module)
        waits = waits || function_waits(unit, function);
    if (waits)
        LLVMAppendModuleInlineAsm(unit->module, NVIDIA_WAIT_MARK, strlen(NVIDIA_WAIT_MARK));
}
