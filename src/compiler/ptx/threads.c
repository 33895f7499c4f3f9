/* What the threads of a warp or a block do together, and how one sleeps or stops. */
#include "compiler/ptx/instruction.h"

static LLVMValueRef result_number(struct ptx_instruction *in, LLVMValueRef results, unsigned number)
{
    return LLVMBuildExtractValue(in->builder, results, number, "");
}

/* ---- Warps ---- */

/* The last of `count` operands. The forms of older chips have no .sync, and no mask. */
static LLVMValueRef read_mask(struct ptx_instruction *in, unsigned count)
{
    bool has_mask = ptx_take(in, "sync");
    ptx_expect_operands(in, count - !has_mask, count - !has_mask);
    return has_mask ? ptx_read_word(in, count - 1) : ptx_builtin(in, NONE, "activemask");
}

static void lower_shuffle(struct ptx_instruction *in)
{
    static const char *const modes[] = {"up", "down", "bfly", "idx"};
    const char *mode = modes[ptx_need_choice(in, "up down bfly idx")];
    ptx_take_type(in, "b32");
    LLVMValueRef operands[] = {read_mask(in, 5), ptx_read_word(in, 1), ptx_read_word(in, 2),
                               ptx_read_word(in, 3)};
    if (ptx_operand(in, 0)->kind != PTX_PAIR) {
        ptx_write(in, 0, ptx_builtin(in, operands, 4, "shfl.sync.%s.i32", mode));
        return;
    }
    LLVMValueRef results = ptx_builtin(in, operands, 4, "shfl.sync.%s.i32p", mode);
    LLVMValueRef value = result_number(in, results, 0);
    ptx_write_pair(in, value, result_number(in, results, 1));
}

static void lower_vote(struct ptx_instruction *in)
{
    static const char *const modes[] = {"ballot", "all", "any", "uni"};
    int mode = ptx_need_choice(in, "ballot all any uni");
    ptx_take_type(in, mode ? "pred" : "b32");
    LLVMValueRef operands[] = {read_mask(in, 3), ptx_read_predicate(in, 1)};
    ptx_write(in, 0, ptx_builtin(in, operands, 2, "vote.%s.sync", modes[mode]));
}

static void lower_match(struct ptx_instruction *in)
{
    bool of_all = ptx_need_choice(in, "any all");
    struct ptx_type type = ptx_take_type(in, "b32 b64");
    LLVMValueRef operands[] = {read_mask(in, 3), ptx_read(in, 1, type.llvm)};
    if (!of_all) {
        ptx_write(in, 0, ptx_builtin(in, operands, 2, "match.any.sync.i%u", type.bits));
        return;
    }
    LLVMValueRef results = ptx_builtin(in, operands, 2, "match.all.sync.i%up", type.bits);
    LLVMValueRef lanes = result_number(in, results, 0);
    ptx_write_pair(in, lanes, result_number(in, results, 1));
}

static void lower_reduction(struct ptx_instruction *in)
{
    enum { MIN, MAX };
    static const char *const names[] = {[MIN] = "min", [MAX] = "max", "add", "and", "or", "xor"};
    int operation = ptx_need_choice(in, "min max add and or xor");
    bool is_unsigned = ptx_take_type(in, "s32 u32 b32").class != PTX_SIGNED && operation <= MAX;
    LLVMValueRef mask = read_mask(in, 3), value = ptx_read_word(in, 1);
    ptx_write(in, 0,
              ptx_builtin(in, VALUES(value, mask), "redux.sync.%s%s", is_unsigned ? "u" : "",
                          names[operation]));
}

static void lower_active_mask(struct ptx_instruction *in)
{
    ptx_take_type(in, "b32");
    ptx_expect_operands(in, 1, 1);
    ptx_write(in, 0, ptx_builtin(in, NONE, "activemask"));
}

static void lower_warp_barrier(struct ptx_instruction *in)
{
    ptx_need_choice(in, "warp");
    ptx_builtin(in, VALUES(read_mask(in, 1)), "bar.warp.sync");
}

/* ---- Blocks ---- */

/* The operands are: a reduction's result, the barrier, perhaps its number of threads, and a
 * reduction's predicate. The variant is whether it is aligned without saying so. */
static void lower_barrier(struct ptx_instruction *in)
{
    enum verb { SYNC, ARRIVE, REDUCE };
    static const char *const reductions[] = {"red.popc", "red.and", "red.or"};
    if (ptx_has(in->line, "cluster"))
        ptx_refuse(in, "clusters are not supported");
    ptx_take(in, "cta");
    bool is_aligned = in->variant || ptx_take(in, "aligned");
    enum verb verb = ptx_need_choice(in, "sync arrive red");
    const char *name = verb == SYNC ? "sync" : "arrive";
    unsigned results = verb == REDUCE, most = 2 + 2 * results, count = 0;
    if (verb == REDUCE) {
        int reduction = ptx_need_choice(in, "popc and or");
        ptx_take_type(in, reduction ? "pred" : "u32");
        name = reductions[reduction];
    }
    ptx_expect_operands(in, verb == ARRIVE ? most : most - 1, most);
    bool has_count = in->line->operand_count == most;
    LLVMValueRef operands[3];
    operands[count++] = ptx_read_word(in, results);
    if (has_count)
        operands[count++] = ptx_read_word(in, results + 1);
    if (verb == REDUCE)
        operands[count++] = ptx_read_predicate(in, in->line->operand_count - 1);
    LLVMValueRef result = ptx_builtin(in, operands, count, "barrier.cta.%s%s.%s", name,
                                      is_aligned ? ".aligned" : "", has_count ? "count" : "all");
    if (verb == REDUCE)
        ptx_write(in, 0, result);
}

/* ---- Barriers in memory: src/devlib/cuda/mbarrier.c ---- */

static LLVMValueRef read_barrier(struct ptx_instruction *in, unsigned index)
{
    struct unit *unit = in->unit;
    bool is_shared = ptx_take(in, "shared shared::cta");
    LLVMValueRef address = ptx_read_address(in, index, is_shared ? SPACE_SHARED : SPACE_FLAT);
    return reinterpret(unit, address, LLVMPointerTypeInContext(unit->context, SPACE_SHARED));
}

static void lower_arrival(struct ptx_instruction *in, bool drops)
{
    struct unit *unit = in->unit;
    ptx_take(in, "noComplete");
    ptx_take(in, "release");
    ptx_expect_operands(in, 2, 3);
    LLVMValueRef barrier = read_barrier(in, 1);
    LLVMValueRef count =
        in->line->operand_count == 3 ? ptx_read_word(in, 2) : const_int(unit, 32, 1);
    ptx_write(in, 0,
              build_call(unit, drops ? "__ptx_mbarrier_arrive_drop" : "__ptx_mbarrier_arrive",
                         int_type(unit, 64), VALUES(barrier, count)));
}

static void lower_barrier_test(struct ptx_instruction *in, unsigned most)
{
    struct unit *unit = in->unit;
    bool by_parity = ptx_take(in, "parity");
    ptx_take(in, "acquire");
    ptx_expect_operands(in, 3, most);
    LLVMValueRef barrier = read_barrier(in, 1),
                 phase = ptx_read(in, 2, int_type(unit, by_parity ? 32 : 64));
    LLVMValueRef is_over =
        build_call(unit, by_parity ? "__ptx_mbarrier_test_parity" : "__ptx_mbarrier_test",
                   int_type(unit, 32), VALUES(barrier, phase));
    ptx_write(in, 0, ptx_test(in, is_over, LLVMIntNE, 0));
}

static void lower_memory_barrier(struct ptx_instruction *in)
{
    enum verb { INIT, INVALIDATE, PENDING, ARRIVE, DROP, TEST, TRY };
    struct unit *unit = in->unit;
    enum verb verb =
        ptx_need_choice(in, "init inval pending_count arrive arrive_drop test_wait try_wait");
    LLVMTypeRef state = ptx_take_type(in, "b64").llvm;
    ptx_take(in, "cta");
    if (verb == INIT) {
        ptx_expect_operands(in, 2, 2);
        LLVMValueRef barrier = read_barrier(in, 0);
        build_call(unit, "__ptx_mbarrier_init", void_type(unit),
                   VALUES(barrier, ptx_read_word(in, 1)));
    } else if (verb == INVALIDATE) {
        ptx_expect_operands(in, 1, 1);
        read_barrier(in, 0);
    } else if (verb == PENDING) {
        ptx_expect_operands(in, 2, 2);
        ptx_write(in, 0,
                  build_call(unit, "__ptx_mbarrier_pending", int_type(unit, 32),
                             VALUES(ptx_read(in, 1, state))));
    } else if (verb <= DROP) {
        lower_arrival(in, verb == DROP);
    } else {
        lower_barrier_test(in, verb == TRY ? 4 : 3);
    }
}

/* ---- One thread ---- */

static void lower_sleep(struct ptx_instruction *in)
{
    ptx_take_type(in, "u32");
    ptx_expect_operands(in, 1, 1);
    ptx_builtin(in, VALUES(ptx_read_word(in, 0)), "nanosleep");
}

static void lower_trap(struct ptx_instruction *in)
{
    ptx_expect_operands(in, 0, 0);
    build_intrinsic(in->unit, in->variant ? "llvm.debugtrap" : "llvm.trap", NONE, NONE);
}

/* There is no profiler to count it. */
static void lower_event(struct ptx_instruction *in)
{
    ptx_take(in, "mask");
    ptx_expect_operands(in, 1, 1);
    ptx_read_constant(in, 0);
}

const struct ptx_opcode ptx_threads[] = {
    {"shfl", lower_shuffle, .effect = PTX_ACTS},
    {"vote", lower_vote, .effect = PTX_ACTS},
    {"match", lower_match, .effect = PTX_ACTS},
    {"redux", lower_reduction, .effect = PTX_ACTS},
    {"activemask", lower_active_mask, .effect = PTX_ACTS},
    {"bar", lower_warp_barrier, PTX_ACTS, .only_with = "warp"},
    {"bar", lower_barrier, PTX_ACTS, .variant = true},
    {"barrier", lower_barrier, PTX_ACTS, .variant = false},
    {"mbarrier", lower_memory_barrier, .effect = PTX_ACTS},
    {"nanosleep", lower_sleep, .effect = PTX_ACTS},
    {"trap", lower_trap, PTX_ACTS, .variant = false},
    {"brkpt", lower_trap, PTX_ACTS, .variant = true},
    {"pmevent", .lower = lower_event},
    {0},
};
