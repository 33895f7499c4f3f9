/* Describes each kernel: its arguments, its launch bound and the shared memory it can reach. */
#include "compiler/pack/pack.h"

#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"

#include <llvm-c/Target.h>

/* Shared variables are few and functions many, so the search runs from a variable up to the
 * kernels. A call through a pointer may reach any function whose address is taken. */
struct search {
    ARRAY(LLVMValueRef) indirect_callers;
    struct map reached;
};

static void find_indirect_callers(LLVMModuleRef module, struct search *search)
{
    FOR_FUNCTIONS (f, module) {
        bool found = false;
        FOR_INSTRUCTIONS (i, f)
            found |= LLVMIsACallInst(i) && !LLVMIsAFunction(LLVMGetCalledValue(i)) &&
                     !LLVMIsAInlineAsm(LLVMGetCalledValue(i));
        if (found)
            require_memory(array_push(&search->indirect_callers, f));
    }
}

static void reach(struct search *search, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        value = LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
    if (map_get(&search->reached, value))
        return;
    require_memory(map_put(&search->reached, value, value));
    if (LLVMIsAFunction(value) && is_kernel(value))
        return;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (!LLVMIsAGlobalVariable(LLVMGetUser(use)))
            reach(search, LLVMGetUser(use));
    if (LLVMIsAFunction(value) && pack_is_address_taken(value))
        for (size_t i = 0; i < search->indirect_callers.count; i++)
            reach(search, search->indirect_callers.items[i]);
}

static void count_shared(LLVMModuleRef module, struct bundle_kernel *kernels,
                         const LLVMValueRef *functions, size_t count)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    struct search search = {0};
    find_indirect_callers(module, &search);
    FOR_GLOBALS (g, module) {
        if (space_of(g) != SPACE_SHARED || LLVMIsDeclaration(g))
            continue;
        uint64_t size = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(g));
        reach(&search, g);
        for (size_t i = 0; i < count; i++) {
            uint64_t total = kernels[i].static_shared + size;
            if (map_get(&search.reached, functions[i]))
                kernels[i].static_shared = total < UINT32_MAX ? (uint32_t)total : UINT32_MAX;
        }
        map_free(&search.reached);
    }
    array_free(&search.indirect_callers);
}

static struct bundle_kernel describe(LLVMModuleRef module, LLVMValueRef function)
{
    struct bundle_kernel kernel = {
        .name = name_of(function),
        .arg_count = LLVMCountParams(function),
        .max_threads = kernel_launch_bound(function),
    };
    struct bundle_arg *args = calloc(kernel.arg_count + 1, sizeof *args);
    require_memory(args);
    kernel.args_size = kernel_arg_layout(module, function, args, &kernel.args_align);
    kernel.args = args;
    return kernel;
}

void pack_kernels(struct unit *unit, struct bundle_image *image)
{
    ARRAY(struct bundle_kernel) kernels = {0};
    ARRAY(LLVMValueRef) functions = {0};
    FOR_FUNCTIONS (f, unit->module)
        if (is_kernel(f) && !LLVMIsDeclaration(f))
            require_memory(array_push(&kernels, describe(unit->module, f)) &&
                           array_push(&functions, f));
    count_shared(unit->module, kernels.items, functions.items, kernels.count);
    array_free(&functions);
    image->kernels = kernels.items;
    image->kernel_count = (uint32_t)kernels.count;
}
