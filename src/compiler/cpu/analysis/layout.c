/* Where the kernel's arguments and its shared variables lie. */
#include "compiler/cpu/analysis/plan.h"

#include "base/arch.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"

#include <llvm-c/Target.h>

enum { SMALL_ALIGN = 16 };

static uint64_t align_up(uint64_t size, uint64_t align)
{
    return (size + align - 1) / align * align;
}

static void place_variable(struct plan *plan, LLVMValueRef variable, uint64_t *end)
{
    bool is_dynamic = LLVMIsDeclaration(variable);
    uint64_t size = LLVMABISizeOfType(plan->layout, LLVMGlobalGetValueType(variable));
    uint64_t align = is_dynamic || size >= CACHE_LINE ? CACHE_LINE : SMALL_ALIGN;
    if (align < LLVMGetAlignment(variable))
        align = LLVMGetAlignment(variable);
    if (plan->shared_align < align)
        plan->shared_align = align;

    uint64_t *offset = ALLOCATE(uint64_t, 1);
    *offset = align_up(*end, align);
    MAP_PUT(&plan->shared, variable, offset);
    *end = is_dynamic ? *offset : *offset + size;
    plan->shared_bytes =
        is_dynamic ? *end + arch_most_shared(plan->unit->wave_size, plan->unit->is_cuda) : *end;
}

static void place_variables(struct plan *plan, bool dynamic, uint64_t *end)
{
    FOR_GLOBALS (global, plan->unit->module)
        if (space_of(global) == SPACE_SHARED && LLVMGetFirstUse(global) &&
            (LLVMIsDeclaration(global) != 0) == dynamic)
            place_variable(plan, global, end);
}

bool is_shared_start(LLVMValueRef value)
{
    return LLVMIsAConstantPointerNull(value) && space_of(value) == SPACE_SHARED;
}

/* Whether an instruction, or a constant in it, makes a shared pointer from a number. */
static bool numbers_shared_memory(LLVMValueRef value)
{
    if (is_shared_start(value) ||
        (opcode_of(value) == LLVMIntToPtr && is_pointer(LLVMTypeOf(value)) &&
         space_of(value) == SPACE_SHARED))
        return true;
    for (int i = 0; opcode_of(value) && i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, (unsigned)i);
        if (LLVMIsAConstant(operand) && numbers_shared_memory(operand))
            return true;
    }
    return false;
}

/* A number may point into dynamic shared memory that no variable names. */
static void open_window_if_numbered(struct plan *plan, uint64_t end)
{
    FOR_FUNCTIONS (function, plan->unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            if (!numbers_shared_memory(instruction))
                continue;
            plan->shared_align = 1 << SHARED_WINDOW_BITS;
            plan->shared_bytes = end + arch_most_shared(plan->unit->wave_size, plan->unit->is_cuda);
            return;
        }
    }
}

void plan_layout(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    if (!unit->kernel)
        fail_at(NULL, "the code has no kernel");
    const struct cpu_options *options = options_of(unit);
    *plan = (struct plan){.unit = unit,
                          .options = options,
                          .target = &options->target,
                          .layout = unit->layout,
                          .lanes = vector_lanes(options)};

    unsigned align;
    plan->arguments = ALLOCATE(struct bundle_arg, LLVMCountParams(unit->kernel));
    kernel_arg_layout(unit->module, unit->kernel, plan->arguments, &align);

    /* Static variables come first. Every extern one starts where they end. */
    uint64_t end = 0;
    place_variables(plan, false, &end);
    place_variables(plan, true, &end);
    if (options->checks && plan->shared_bytes && plan->shared_align < CHECKED_SHARED_MARGIN)
        plan->shared_align = CHECKED_SHARED_MARGIN;
    open_window_if_numbered(plan, end);
}
