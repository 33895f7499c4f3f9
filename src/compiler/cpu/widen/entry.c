/* What surrounds the widened kernel: the loop over blocks, and the struct cpu_kernel. */
#include "abi/cpu_kernel.h"
#include "base/text.h"
#include "compiler/cpu/check/check.h"
#include "compiler/cpu/memory/atomics.h"
#include "compiler/cpu/widen/debug.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

enum {
    /* Reading a little outside shared memory is harmless on the chip. */
    SHARED_MARGIN = 256,
    SERVICE_STACK = 64 << 10,
    RECURSION_STACK = 16 << 20,
};

static LLVMTypeRef environment_type(const struct unit *unit)
{
    LLVMTypeRef pointer = pointer_type(unit), word = int_type(unit, 32);
    return LLVMStructTypeInContext(
        unit->context, TYPES(pointer, pointer, pointer, pointer, word, word, word), false);
}

static LLVMValueRef environment_field(struct unit *unit, LLVMValueRef environment, unsigned field)
{
    return LLVMBuildStructGEP2(unit->builder, environment_type(unit), environment, field, "");
}

static LLVMValueRef load_constant(struct unit *unit, LLVMValueRef pointer, size_t offset,
                                  LLVMTypeRef type)
{
    LLVMValueRef address = build_byte_offset(unit, pointer, const_int(unit, 64, (int64_t)offset));
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, address, "");
    LLVMSetAlignment(load, 1);
    LLVMSetMetadata(
        load, LLVMGetMDKindIDInContext(unit->context, "invariant.load", 14),
        LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, NULL, 0)));
    return load;
}

LLVMValueRef environment_load(struct widener *w, unsigned field)
{
    struct position position = move_to_end_of(w, w->entry);
    LLVMValueRef value =
        LLVMBuildLoad2(w->builder, LLVMStructGetTypeAtIndex(environment_type(w->unit), field),
                       environment_field(w->unit, w->environment, field), "");
    move_back(w, position);
    return value;
}

LLVMValueRef launch_load(struct widener *w, size_t offset, LLVMTypeRef type)
{
    struct position position = move_to_end_of(w, w->entry);
    LLVMValueRef value = load_constant(w->unit, environment_load(w, ENV_LAUNCH), offset, type);
    move_back(w, position);
    return value;
}

LLVMValueRef kernel_argument(struct widener *w, LLVMValueRef argument)
{
    struct unit *unit = w->unit;
    unsigned index = 0;
    while (LLVMGetParam(unit->kernel, index) != argument)
        index++;
    uint32_t offset = w->plan->arguments[index].offset;
    LLVMValueRef buffer = launch_load(w, offsetof(struct cpu_launch, args), pointer_type(unit));
    if (kernel_arg_byref_type(unit->kernel, index))
        return build_byte_offset(unit, buffer, const_int(unit, 64, offset));
    return load_constant(unit, buffer, offset, target_type(w, LLVMTypeOf(argument)));
}

static LLVMValueRef build_service_call(struct unit *unit, LLVMValueRef thread, size_t offset,
                                       LLVMTypeRef result, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef services =
        load_constant(unit, thread, offsetof(struct cpu_thread, services), pointer_type(unit));
    LLVMTypeRef types[count + 1];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return LLVMBuildCall2(unit->builder, LLVMFunctionType(result, types, count, false),
                          load_constant(unit, services, offset, pointer_type(unit)), arguments,
                          count, "");
}

LLVMValueRef call_service(struct widener *w, size_t offset, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count)
{
    w->plan->uses_services = true;
    return build_service_call(w->unit, environment_load(w, ENV_THREAD), offset, result, arguments,
                              count);
}

void widener_start(struct widener *w, struct plan *plan, LLVMValueRef scalar, LLVMTypeRef result,
                   LLVMTypeRef *parameters, unsigned count)
{
    struct unit *unit = plan->unit;
    *w = (struct widener){.plan = plan,
                          .unit = unit,
                          .builder = unit->builder,
                          .analysis = map_get(&plan->analyses, scalar)};
    w->function = build_function(unit, "widened", result, parameters, count);
    MAP_PUT(&plan->widened, scalar, w->function);
    w->environment = LLVMGetParam(w->function, 0);
    w->entry = LLVMGetInsertBlock(w->builder);
    LLVMMetadataRef subprogram = plan->debug ? LLVMGetSubprogram(scalar) : NULL;
    if (subprogram) {
        LLVMSetSubprogram(w->function, subprogram);
        LLVMSetCurrentDebugLocation2(
            w->builder, LLVMDIBuilderCreateDebugLocation(unit->context, 0, 0, subprogram, NULL));
    }
    LLVMBasicBlockRef start = build_block(unit, "start");
    LLVMBuildBr(w->builder, start);
    LLVMPositionBuilderAtEnd(w->builder, start);
}

/* void (environment, wave): one wave if waves are coroutines, else the whole block. */
static LLVMValueRef widen_kernel_body(struct plan *plan)
{
    struct unit *unit = plan->unit;
    struct widener w;
    widener_start(&w, plan, unit->kernel, void_type(unit),
                  TYPES(pointer_type(unit), int_type(unit, 32)));
    w.loops_over_gangs = !plan->coroutines;
    w.gang = LLVMGetParam(w.function, 1);

    debug_describe_function(&w);
    widen_body(&w, NULL);
    LLVMBuildRetVoid(w.builder);
    if (w.loops_over_gangs && !plan->debug)
        add_attribute(w.function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    return w.function;
}

/* At worst every vector is spilled. */
static uint64_t stack_bytes(const struct plan *plan)
{
    uint64_t bytes =
        4096 + (plan->uses_services ? SERVICE_STACK : 0) + (plan->recursive ? RECURSION_STACK : 0);
    for (struct map_entry *entry = NULL; (entry = map_next(&plan->widened, entry));) {
        FOR_INSTRUCTIONS (instruction, (LLVMValueRef)entry->value) {
            LLVMTypeRef type = LLVMIsAAllocaInst(instruction) ? LLVMGetAllocatedType(instruction)
                                                              : LLVMTypeOf(instruction);
            if (type != void_type(plan->unit))
                bytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(plan->unit->module), type);
        }
    }
    return bytes;
}

static uint32_t cost(const struct plan *plan)
{
    const struct analysis *analysis = map_get(&plan->analyses, plan->unit->kernel);
    uint32_t count = 0;
    FOR_INSTRUCTIONS (instruction, analysis->function)
        count++;
    return has_loop(analysis) || plan->widened.count > 1 ? 0 : count;
}

struct runner {
    struct plan *plan;
    LLVMValueRef launch, thread, environment, body;
    uint64_t stack;
};

static LLVMValueRef launch_word(const struct runner *runner, size_t offset, unsigned axis)
{
    struct unit *unit = runner->plan->unit;
    return load_constant(unit, runner->launch, offset + axis * sizeof(uint32_t),
                         int_type(unit, 32));
}

static void run_block(const struct runner *runner, const LLVMValueRef *block)
{
    struct unit *unit = runner->plan->unit;
    LLVMBuilderRef builder = unit->builder;
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMBuildStore(builder, block[axis],
                       environment_field(unit, runner->environment, ENV_BLOCK + axis));
        LLVMValueRef offset = const_int(
            unit, 64, (int64_t)(offsetof(struct cpu_thread, block) + axis * sizeof(uint32_t)));
        LLVMSetVolatile(
            LLVMBuildStore(builder, block[axis], build_byte_offset(unit, runner->thread, offset)),
            true);
    }
    if (runner->plan->checks)
        build_check_begin_block(runner->plan, runner->launch);
    if (!runner->plan->coroutines) {
        build_call_to(unit, runner->body, VALUES(runner->environment, const_int(unit, 32, 0)));
        return;
    }
    LLVMValueRef threads = const_int(unit, 32, 1), wave = const_int(unit, 32, unit->wave_size);
    for (unsigned axis = 0; axis < 3; axis++)
        threads = LLVMBuildMul(builder, threads,
                               launch_word(runner, offsetof(struct cpu_launch, block), axis), "");
    LLVMValueRef waves = LLVMBuildUDiv(
        builder, LLVMBuildAdd(builder, threads, const_int(unit, 32, unit->wave_size - 1), ""), wave,
        "");
    build_service_call(unit, runner->thread, offsetof(struct cpu_services, run_waves),
                       void_type(unit),
                       VALUES(runner->thread, runner->body, runner->environment, waves,
                              const_int(unit, 64, (int64_t)runner->stack)));
}

/* Goes through the range a row at a time, so that the inner loop only counts blockIdx.x. */
static void run_blocks(const struct runner *runner, LLVMValueRef first, LLVMValueRef count)
{
    struct unit *unit = runner->plan->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = int_type(unit, 32), wide = int_type(unit, 64);
    LLVMValueRef end = LLVMBuildAdd(builder, first, count, "");
    LLVMValueRef width =
        LLVMBuildZExt(builder, launch_word(runner, offsetof(struct cpu_launch, grid), 0), wide, "");
    LLVMValueRef height =
        LLVMBuildZExt(builder, launch_word(runner, offsetof(struct cpu_launch, grid), 1), wide, "");
    struct counted_loop rows = build_loop(unit, first);
    LLVMValueRef row = LLVMBuildUDiv(builder, rows.index, width, "");
    LLVMValueRef row_start = LLVMBuildMul(builder, row, width, "");
    LLVMValueRef stop = build_intrinsic(unit, "llvm.umin", TYPES(wide),
                                        VALUES(width, LLVMBuildSub(builder, end, row_start, "")));
    LLVMValueRef y = LLVMBuildTrunc(builder, LLVMBuildURem(builder, row, height, ""), word, "");
    LLVMValueRef z = LLVMBuildTrunc(builder, LLVMBuildUDiv(builder, row, height, ""), word, "");
    LLVMValueRef start =
        LLVMBuildTrunc(builder, LLVMBuildSub(builder, rows.index, row_start, ""), word, "");
    LLVMValueRef length = LLVMBuildSub(builder, LLVMBuildTrunc(builder, stop, word, ""), start, "");
    struct counted_loop blocks = build_loop(unit, const_int(unit, 32, 0));
    LLVMValueRef x =
        LLVMBuildAdd(builder, start, interleave_blocks(runner->plan, blocks.index, length), "");
    run_block(runner, (LLVMValueRef[]){x, y, z});
    build_loop_end(unit, blocks, length);

    LLVMValueRef next = LLVMBuildAdd(builder, row_start, stop, "");
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder), done = build_block(unit, "done");
    LLVMAddIncoming(rows.index, &next, &latch, 1);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, end, ""), rows.head, done);
    LLVMPositionBuilderAtEnd(builder, done);
}

static LLVMValueRef build_run(struct runner *runner)
{
    struct unit *unit = runner->plan->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef pointer = pointer_type(unit), wide = int_type(unit, 64);
    LLVMValueRef run =
        build_function(unit, "run", void_type(unit), TYPES(pointer, pointer, wide, wide));
    runner->launch = LLVMGetParam(run, 0);
    runner->thread = LLVMGetParam(run, 1);
    add_attribute(run, 1, "dereferenceable", sizeof(struct cpu_launch));
    runner->environment = LLVMBuildAlloca(builder, environment_type(unit), "environment");
    uint64_t margin = runner->plan->shared_align;
    margin = margin > SHARED_MARGIN ? margin : SHARED_MARGIN;
    LLVMValueRef shared = LLVMBuildAlloca(
        builder, LLVMArrayType2(int_type(unit, 8), runner->plan->shared_bytes + 2 * margin),
        "shared");
    LLVMSetAlignment(shared, (unsigned)margin);
    LLVMValueRef fields[] = {
        [ENV_LAUNCH] = runner->launch,
        [ENV_THREAD] = runner->thread,
        [ENV_SHARED] = build_byte_offset(unit, shared, const_int(unit, 64, (int64_t)margin)),
        [ENV_PENDING] = build_pending_tables(runner->plan)};
    for (unsigned field = 0; field < COUNT_OF(fields); field++)
        LLVMBuildStore(builder, fields[field], environment_field(unit, runner->environment, field));
    if (runner->plan->checks)
        build_check_begin(runner->plan, runner->launch, fields[ENV_SHARED]);
    LLVMValueRef opening = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel));
    if (runner->plan->checks || !LLVMIsAReturnInst(opening)) /* an empty kernel needs no loop */
        run_blocks(runner, LLVMGetParam(run, 2), LLVMGetParam(run, 3));
    build_pending_flush(runner->plan, fields[ENV_PENDING]);
    if (runner->plan->bypasses_cache)
        build_intrinsic(unit, "llvm.x86.sse.sfence", NONE, NONE);
    LLVMBuildRetVoid(builder);
    return run;
}

static void rename_value(LLVMValueRef value, const char *name, const char *suffix)
{
    char *full = string_format("%s%s", name, suffix);
    require_memory(full != NULL);
    LLVMSetValueName2(value, full, strlen(full));
    free(full);
}

/* The widened functions take over the names, so that profilers and debuggers show those. */
static void remove_scalar_code(struct plan *plan, LLVMValueRef run)
{
    for (struct map_entry *entry = NULL; (entry = map_next(&plan->widened, entry));) {
        LLVMValueRef scalar = (LLVMValueRef)entry->key;
        char *name = strdup(name_of(scalar));
        require_memory(name != NULL);
        rename_value(scalar, name, ".scalar");
        bool inlined = has_attribute(entry->value, "alwaysinline");
        rename_value(inlined ? run : entry->value, name, "");
        free(name);
    }
    LLVMSetLinkage(plan->unit->kernel, LLVMInternalLinkage);
    plan->unit->kernel = run;
    unit_run_llvm(plan->unit, "globaldce");
}

void widen_kernel(struct plan *plan)
{
    struct unit *unit = plan->unit;
    struct runner runner = {.plan = plan, .body = widen_kernel_body(plan)};
    runner.stack = stack_bytes(plan);
    LLVMValueRef run = build_run(&runner);
    uint64_t stack = plan->shared_bytes + 3 * plan->shared_align + pending_bytes(plan) +
                     (plan->coroutines ? SERVICE_STACK : 0) + runner.stack;
    uint32_t flags = (plan->may_wait ? CPU_KERNEL_MAY_WAIT : 0) |
                     (plan->uses_services ? CPU_KERNEL_SERVICES : 0);
    LLVMValueRef record = LLVMConstStructInContext(unit->context,
                                                   VALUES(run, const_int(unit, 64, (int64_t)stack),
                                                          const_int(unit, 32, flags),
                                                          const_int(unit, 32, cost(plan))),
                                                   false);
    LLVMValueRef symbol = LLVMAddGlobal(unit->module, LLVMTypeOf(record), CPU_KERNEL_SYMBOL);
    LLVMSetInitializer(symbol, record);
    LLVMSetGlobalConstant(symbol, true);
    remove_scalar_code(plan, run);
}
