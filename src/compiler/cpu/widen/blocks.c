#include "compiler/cpu/widen/blocks.h"

#include "abi/cpu_kernel.h"
#include "compiler/cpu/check/check.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/memory/pending.h"
#include "compiler/cpu/memory/streaming.h"

struct runner {
    struct unit *unit;
    const struct plan *plan;
    LLVMValueRef launch, thread, environment, body;
    uint64_t stack;
};

/* Neighbouring blocks, from blockIdx.x = start up to, but without, stop. */
struct row {
    LLVMValueRef start, stop, y, z;
};

static LLVMValueRef launch_word(const struct runner *runner, size_t offset, unsigned axis)
{
    struct unit *unit = runner->unit;
    return load_constant(unit, runner->launch, offset + axis * sizeof(uint32_t),
                         int_type(unit, 32));
}

/* Told that all of them can be read, LLVM takes their loads out of the loops over blocks. */
static LLVMValueRef load_arguments(const struct runner *runner)
{
    struct unit *unit = runner->unit;
    LLVMValueRef arguments =
        load_constant(unit, runner->launch, offsetof(struct cpu_launch, args), pointer_type(unit));
    unsigned count = LLVMCountParams(unit->kernel);
    if (count) {
        const struct bundle_arg *last = &runner->plan->arguments[count - 1];
        set_metadata(unit, arguments, "dereferenceable",
                     VALUES(const_int(unit, 64, last->offset + last->size)));
    }
    return arguments;
}

static void tell_runtime(const struct runner *runner, size_t offset, LLVMValueRef word)
{
    struct unit *unit = runner->unit;
    LLVMValueRef field =
        build_byte_offset(unit, runner->thread, const_int(unit, 64, (int64_t)offset));
    LLVMSetVolatile(LLVMBuildStore(unit->builder, word, field), true);
}

/* `block` is what the code takes for blockIdx, and `reported` what a fault names. */
static void enter_block(const struct runner *runner, const LLVMValueRef *block,
                        const LLVMValueRef *reported)
{
    struct unit *unit = runner->unit;
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMBuildStore(unit->builder, block[axis],
                       environment_field(unit, runner->environment, ENV_BLOCK + axis));
        tell_runtime(runner, offsetof(struct cpu_thread, block) + axis * sizeof(uint32_t),
                     reported[swapped_axis(runner->plan->options, axis)]);
    }
}

static void run_block(const struct runner *runner, const LLVMValueRef *block)
{
    struct unit *unit = runner->unit;
    LLVMBuilderRef builder = unit->builder;
    enter_block(runner, block, block);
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

static void run_block_by_block(const struct runner *runner, const struct row *row)
{
    struct unit *unit = runner->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef length = LLVMBuildSub(builder, row->stop, row->start, "");
    struct counted_loop blocks = build_loop(unit, const_int(unit, 32, 0));
    LLVMValueRef x = LLVMBuildAdd(
        builder, row->start, interleave_blocks(runner->plan, builder, blocks.index, length), "");
    LLVMValueRef block[] = {x, row->y, row->z};
    block[0] = block[runner->plan->block_axis];
    block[runner->plan->block_axis] = x;
    run_block(runner, block);
    build_loop_end(unit, blocks, length);
}

/* Every block runs its first few gangs, then every block its next few. */
static void run_in_turns(const struct runner *runner, const struct row *row)
{
    struct unit *unit = runner->unit;
    LLVMBuilderRef builder = unit->builder;
    unsigned in_turn = runner->plan->gangs_in_turn;
    LLVMValueRef zero = const_int(unit, 32, 0), count = const_int(unit, 32, in_turn);
    struct counted_loop turns = build_loop(unit, zero);
    LLVMValueRef first = LLVMBuildNUWMul(builder, turns.index, count, "");
    struct counted_loop blocks = build_loop(unit, row->start);
    LLVMValueRef block[] = {blocks.index, row->y, row->z};
    enter_block(runner, block, block);
    struct counted_loop gangs = build_loop(unit, zero);
    build_call_to(unit, runner->body,
                  VALUES(runner->environment, LLVMBuildNUWAdd(builder, first, gangs.index, "")));
    build_loop_end(unit, gangs, count);
    build_loop_end(unit, blocks, row->stop);
    keep_rolled(
        unit, build_loop_end(unit, turns, const_int(unit, 32, most_gangs(runner->plan) / in_turn)));
}

/* The first strip that starts in block `x` or later. */
static LLVMValueRef first_strip(const struct runner *runner, LLVMValueRef x)
{
    struct unit *unit = runner->unit;
    LLVMBuilderRef builder = unit->builder;
    const struct cpu_options *options = runner->plan->options;
    LLVMValueRef thread = LLVMBuildMul(builder, LLVMBuildZExt(builder, x, int_type(unit, 64), ""),
                                       const_int(unit, 64, options->launched[0]), "");
    thread = LLVMBuildAdd(builder, thread, const_int(unit, 64, options->block[0] - 1), "");
    return LLVMBuildTrunc(
        builder, LLVMBuildUDiv(builder, thread, const_int(unit, 64, options->block[0]), ""),
        LLVMTypeOf(x), "");
}

/* A strip is run by whoever runs the block in which it starts. See prepare/strips.c. */
static void run_strips(const struct runner *runner, const struct row *row)
{
    struct unit *unit = runner->unit;
    LLVMBuilderRef builder = unit->builder;
    const struct cpu_options *options = runner->plan->options;
    LLVMValueRef start = first_strip(runner, row->start), stop = first_strip(runner, row->stop);
    LLVMBasicBlockRef some = build_block(unit, "strips"), done = build_block(unit, "strips.end");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, start, stop, ""), some, done);
    LLVMPositionBuilderAtEnd(builder, some);

    LLVMValueRef zero = const_int(unit, 32, 0), sizes[3];
    for (unsigned axis = 0; axis < 3; axis++)
        sizes[axis] = const_int(unit, 32, options->launched[axis]);
    struct counted_loop planes = build_loop(unit, zero), lines = build_loop(unit, zero);
    LLVMValueRef y =
        LLVMBuildAdd(builder, LLVMBuildMul(builder, row->y, sizes[1], ""), lines.index, "");
    LLVMValueRef z =
        LLVMBuildAdd(builder, LLVMBuildMul(builder, row->z, sizes[2], ""), planes.index, "");
    struct counted_loop strips = build_loop(unit, start);
    LLVMValueRef thread =
        LLVMBuildNUWMul(builder, strips.index, const_int(unit, 32, options->block[0]), "");
    enter_block(runner, (LLVMValueRef[]){strips.index, y, z},
                (LLVMValueRef[]){LLVMBuildUDiv(builder, thread, sizes[0], ""), row->y, row->z});
    build_call_to(unit, runner->body, VALUES(runner->environment, zero));
    build_loop_end(unit, strips, stop);
    keep_rolled(unit, build_loop_end(unit, lines, sizes[1]));
    keep_rolled(unit, build_loop_end(unit, planes, sizes[2]));
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, done);
}

/* As an i64. With swapped axes the blocks are numbered in another order, but still once each. */
static LLVMValueRef grid_size(const struct runner *runner, unsigned axis)
{
    axis = axis_after_swap(axis, runner->plan->block_axis);
    LLVMValueRef size = launch_word(runner, offsetof(struct cpu_launch, grid),
                                    swapped_axis(runner->plan->options, axis));
    return LLVMBuildZExt(runner->unit->builder, size, int_type(runner->unit, 64), "");
}

/* Goes through the range a row at a time, so that the inner loop only counts blockIdx.x. */
static void run_blocks(const struct runner *runner, LLVMValueRef first, LLVMValueRef count)
{
    struct unit *unit = runner->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = int_type(unit, 32), wide = int_type(unit, 64);
    LLVMValueRef end = LLVMBuildAdd(builder, first, count, "");
    LLVMValueRef width = grid_size(runner, 0);
    LLVMValueRef height = grid_size(runner, 1);
    struct counted_loop rows = build_loop(unit, first);
    LLVMValueRef row = LLVMBuildUDiv(builder, rows.index, width, "");
    LLVMValueRef row_start = LLVMBuildMul(builder, row, width, "");
    LLVMValueRef stop = build_intrinsic(unit, "llvm.umin", TYPES(wide),
                                        VALUES(width, LLVMBuildSub(builder, end, row_start, "")));
    const struct row blocks = {
        .start =
            LLVMBuildTrunc(builder, LLVMBuildSub(builder, rows.index, row_start, ""), word, ""),
        .stop = LLVMBuildTrunc(builder, stop, word, ""),
        .y = LLVMBuildTrunc(builder, LLVMBuildURem(builder, row, height, ""), word, ""),
        .z = LLVMBuildTrunc(builder, LLVMBuildUDiv(builder, row, height, ""), word, "")};
    if (runs_in_strips(runner->plan->options))
        run_strips(runner, &blocks);
    else if (runner->plan->gangs_in_turn)
        run_in_turns(runner, &blocks);
    else
        run_block_by_block(runner, &blocks);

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
        [ENV_ARGUMENTS] = load_arguments(&runner),
        [ENV_THREAD] = runner.thread,
        [ENV_SHARED] = build_byte_offset(unit, shared, const_int(unit, 64, (int64_t)margin)),
        [ENV_PENDING] = build_pending_tables(unit)};
    for (unsigned field = 0; field < COUNT_OF(fields); field++)
        LLVMBuildStore(builder, fields[field], environment_field(unit, runner.environment, field));
    if (plan->options->checks)
        build_check_begin(unit, runner.launch, fields[ENV_SHARED]);
    tell_runtime(&runner, offsetof(struct cpu_thread, spans_blocks),
                 const_int(unit, 32, runs_in_strips(plan->options)));
    LLVMValueRef opening = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel));
    if (plan->options->checks || !LLVMIsAReturnInst(opening)) /* an empty kernel needs no loop */
        run_blocks(&runner, LLVMGetParam(run, 2), LLVMGetParam(run, 3));
    build_pending_flush(unit, widening, fields[ENV_PENDING]);
    if (widening->bypasses_cache)
        plan->target->drain_stores(unit);
    LLVMBuildRetVoid(builder);
    return run;
}
