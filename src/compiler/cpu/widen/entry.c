/* Widens the kernel, and describes it to the runtime in a struct cpu_kernel. */
#include "compiler/cpu/widen/widen.h"

#include "abi/cpu_kernel.h"
#include "base/text.h"
#include "compiler/cpu/gang/explain.h"
#include "compiler/cpu/memory/pending.h"
#include "compiler/cpu/widen/blocks.h"
#include "compiler/cpu/widen/debug.h"
#include "compiler/cpu/widen/function.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"

#include <llvm-c/Target.h>
#include <string.h>

enum { LEAST_STACK = 4 << 10, SERVICE_STACK = 64 << 10, RECURSION_STACK = 16 << 20 };

static LLVMValueRef widen_kernel_body(struct unit *unit, struct widening *widening)
{
    const struct plan *plan = unit->plan;
    struct widener w;
    widener_start(
        &w, unit, widening, map_get(&plan->analyses, unit->kernel),
        LLVMFunctionType(void_type(unit), TYPES(pointer_type(unit), int_type(unit, 32)), false));
    w.loops_over_gangs = !plan->coroutines && !plan->gangs_in_turn;
    debug_describe_function(&w);
    widen_body(&w, NULL);
    LLVMBuildRetVoid(w.builder);
    if (!plan->coroutines)
        add_attribute(w.function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    return w.function;
}

/* At worst every vector is spilled. */
static uint64_t frames_of(const struct unit *unit, const struct map *functions)
{
    uint64_t bytes = 0;
    for (struct map_entry *entry = NULL; (entry = map_next(functions, entry));) {
        FOR_INSTRUCTIONS (instruction, (LLVMValueRef)entry->value) {
            LLVMTypeRef type = LLVMIsAAllocaInst(instruction) ? LLVMGetAllocatedType(instruction)
                                                              : LLVMTypeOf(instruction);
            if (!is_void(type))
                bytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
        }
    }
    return bytes;
}

static uint64_t body_stack(const struct unit *unit, const struct widening *widening)
{
    uint64_t bytes = LEAST_STACK;
    if (widening->uses_services)
        bytes += SERVICE_STACK;
    if (widening->recursive)
        bytes += RECURSION_STACK;
    return bytes + frames_of(unit, &widening->functions) + frames_of(unit, &widening->copies);
}

/* Shared memory has a margin on each side, and may lose as much again to its alignment. */
static uint64_t run_stack(const struct plan *plan)
{
    uint64_t shared = plan->shared_bytes + 3 * plan->shared_align;
    return shared + pending_bytes(plan) + (plan->coroutines ? SERVICE_STACK : 0);
}

static uint32_t cost(const struct plan *plan)
{
    const struct analysis *analysis = map_get(&plan->analyses, plan->unit->kernel);
    bool is_unbounded = flow_has_loop(&analysis->flow) || plan->analyses.count > 1;
    return is_unbounded ? 0 : instruction_count(analysis->function);
}

static uint64_t private_bytes(const struct plan *plan)
{
    uint64_t bytes = 0;
    for (struct map_entry *entry = NULL; (entry = map_next(&plan->analyses, entry));) {
        FOR_INSTRUCTIONS (instruction, (LLVMValueRef)entry->key) {
            if (!LLVMIsAAllocaInst(instruction) || !LLVMIsConstant(LLVMGetOperand(instruction, 0)))
                continue;
            uint64_t size = private_size(plan->layout, instruction);
            bytes += size > LARGEST_REGISTER_ARRAY ? size : 0;
        }
    }
    return bytes;
}

static LLVMValueRef list_pointers(struct unit *unit, size_t count)
{
    const struct plan *plan = unit->plan;
    LLVMValueRef *words = ALLOCATE(LLVMValueRef, 2 * count + 1);
    for (size_t i = 0; i < count; i++) {
        words[2 * i] = const_int(unit, 32, plan->apart.items[i].offset);
        words[2 * i + 1] = const_int(unit, 32, plan->apart.items[i].written);
    }
    return LLVMConstArray2(int_type(unit, 32), words, 2 * count);
}

/* The strips at the ends of a row are partly idle. How many must lie between depends on the code
 * that would run in their place: it is good if the block's rows are whole vectors, and it gathers
 * if the axes were swapped. */
static unsigned least_width(const struct cpu_options *options)
{
    enum { STRIPS_TO_BEAT_ROWS = 4 };
    if (!runs_in_strips(options) || is_forced(options, STRATEGY_STRIPS))
        return 0;
    if (options->lane_axis)
        return options->target.lanes;
    bool has_whole_vectors = options->launched[0] % options->target.lanes == 0;
    return options->block[0] * (has_whole_vectors ? STRIPS_TO_BEAT_ROWS : 1);
}

static void describe_kernel(struct unit *unit, const struct widening *widening, LLVMValueRef run,
                            uint64_t stack)
{
    const struct plan *plan = unit->plan;
    uint32_t flags = (plan->may_wait ? CPU_KERNEL_MAY_WAIT : 0) |
                     (plan->may_poll || widening->recursive ? CPU_KERNEL_MAY_POLL : 0) |
                     (widening->uses_services ? CPU_KERNEL_SERVICES : 0) |
                     (unit->runs_in_flush_mode ? CPU_KERNEL_FLUSHES : 0);
    size_t apart = splits_waves(plan) || plan->regions_need_apart ? plan->apart.count : 0;
    LLVMValueRef fields[] = {run,
                             const_int(unit, 64, (int64_t)stack),
                             const_int(unit, 32, flags),
                             const_int(unit, 32, cost(plan)),
                             const_int(unit, 64, (int64_t)private_bytes(plan)),
                             const_int(unit, 32, least_width(plan->options)),
                             const_int(unit, 32, plan->options->lane_axis),
                             const_int(unit, 32, (int64_t)apart),
                             list_pointers(unit, apart)};
    LLVMValueRef description =
        LLVMConstStructInContext(unit->context, fields, COUNT_OF(fields), false);
    LLVMValueRef symbol = LLVMAddGlobal(unit->module, LLVMTypeOf(description), CPU_KERNEL_SYMBOL);
    LLVMSetInitializer(symbol, description);
    LLVMSetGlobalConstant(symbol, true);
}

static void rename_value(LLVMValueRef value, const char *name, const char *suffix)
{
    char *full = string_format("%s%s", name, suffix);
    require_memory(full != NULL);
    LLVMSetValueName2(value, full, strlen(full));
    free(full);
}

/* The widened functions take over the names, so that profilers and debuggers show those. */
static void retire_scalar_code(struct unit *unit, const struct widening *widening, LLVMValueRef run)
{
    for (struct map_entry *entry = NULL; (entry = map_next(&widening->copies, entry));)
        rename_value(entry->value, name_of((LLVMValueRef)entry->key), ".thread");
    for (struct map_entry *entry = NULL; (entry = map_next(&widening->functions, entry));) {
        LLVMValueRef scalar = (LLVMValueRef)entry->key;
        char *name = strdup(name_of(scalar));
        require_memory(name != NULL);
        rename_value(scalar, name, ".scalar");
        bool inlined = has_attribute(entry->value, "alwaysinline");
        rename_value(inlined ? run : entry->value, name, "");
        free(name);
    }
    LLVMSetLinkage(unit->kernel, LLVMInternalLinkage);
    unit->kernel = run;
}

void widen_kernel(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    struct widening widening = {.uses_services = plan->options->checks != 0};
    LLVMValueRef body = widen_kernel_body(unit, &widening);
    uint64_t stack = body_stack(unit, &widening);
    LLVMValueRef run = build_run(unit, &widening, body, stack);
    describe_kernel(unit, &widening, run, stack + run_stack(plan));
    if (plan->options->explain)
        print_explanation(plan, &widening);
    retire_scalar_code(unit, &widening, run);
}
