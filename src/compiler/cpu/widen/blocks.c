#include "compiler/cpu/widen/blocks.h"

#include "abi/cpu_kernel.h"
#include "compiler/cpu/check/check.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/memory/pending.h"
#include "compiler/cpu/memory/streaming.h"

/* Reading a little outside shared memory is harmless on the chip. */
enum { SHARED_MARGIN = 256 };

struct runner {
    struct unit *unit;
    const struct plan *plan;
    LLVMValueRef launch, thread, environment, body;
    uint64_t stack;
};

static LLVMValueRef launch_word(const struct runner *runner, size_t offset, unsigned axis)
{
    struct unit *unit = runner->unit;
    return load_constant(unit, runner->launch, offset + axis * sizeof(uint32_t),
                         int_type(unit, 32));
}

static void run_block(const struct runner *runner, const LLVMValueRef *block)
{
    struct unit *unit = runner->unit;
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
    if (runner->plan->options->checks)
        build_check_begin_block(unit, runner->launch);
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
    struct unit *unit = runner->unit;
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
    LLVMValueRef x = LLVMBuildAdd(
        builder, start, interleave_blocks(runner->plan, builder, blocks.index, length), "");
    run_block(runner, (LLVMValueRef[]){x, y, z});
    build_loop_end(unit, blocks, length);

    LLVMValueRef next = LLVMBuildAdd(builder, row_start, stop, "");
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder), done = build_block(unit, "done");
    LLVMAddIncoming(rows.index, &next, &latch, 1);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, end, ""), rows.head, done);
    LLVMPositionBuilderAtEnd(builder, done);
}

LLVMValueRef build_run(struct unit *unit, const struct widening *widening, LLVMValueRef body,
                       uint64_t body_stack)
{
    const struct plan *plan = unit->plan;
    struct runner runner = {.unit = unit, .plan = plan, .body = body, .stack = body_stack};
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef pointer = pointer_type(unit), wide = int_type(unit, 64);
    LLVMValueRef run =
        build_function(unit, "run", void_type(unit), TYPES(pointer, pointer, wide, wide));
    runner.launch = LLVMGetParam(run, 0);
    runner.thread = LLVMGetParam(run, 1);
    add_attribute(run, 1, "dereferenceable", sizeof(struct cpu_launch));
    runner.environment = LLVMBuildAlloca(builder, environment_type(unit), "environment");
    uint64_t margin = plan->shared_align;
    margin = margin > SHARED_MARGIN ? margin : SHARED_MARGIN;
    LLVMValueRef shared = LLVMBuildAlloca(
        builder, LLVMArrayType2(int_type(unit, 8), plan->shared_bytes + 2 * margin), "shared");
    LLVMSetAlignment(shared, (unsigned)margin);
    LLVMValueRef fields[] = {
        [ENV_LAUNCH] = runner.launch,
        [ENV_THREAD] = runner.thread,
        [ENV_SHARED] = build_byte_offset(unit, shared, const_int(unit, 64, (int64_t)margin)),
        [ENV_PENDING] = build_pending_tables(unit)};
    for (unsigned field = 0; field < COUNT_OF(fields); field++)
        LLVMBuildStore(builder, fields[field], environment_field(unit, runner.environment, field));
    if (plan->options->checks)
        build_check_begin(unit, runner.launch, fields[ENV_SHARED]);
    LLVMValueRef opening = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel));
    if (plan->options->checks || !LLVMIsAReturnInst(opening)) /* an empty kernel needs no loop */
        run_blocks(&runner, LLVMGetParam(run, 2), LLVMGetParam(run, 3));
    build_pending_flush(unit, widening, fields[ENV_PENDING]);
    if (widening->bypasses_cache)
        plan->target->drain_stores(unit);
    LLVMBuildRetVoid(builder);
    return run;
}
