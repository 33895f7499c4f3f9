/* Programs often read a lane's factors from global memory one by one. AMD's compiler merges such
 * loads, since its chips take any address. Here each load touches a line of the cache for every
 * row, so merging is worth a test of the address. Where that fails, the loads are made as they
 * were. */
#include "compiler/nvptx/tensor.h"

#include "compiler/ir/build.h"
#include "compiler/nvptx/address_forms.h"

#include <string.h>

enum { BYTE_BITS = 8, WORD = 4, WIDEST = 16 };
enum { ODD, ALIGNED, SIDES };

/* Loads of one size from neighbouring addresses, and the operands of a step that they make. */
struct run {
    LLVMValueRef step;
    unsigned first, words;
    LLVMValueRef loads[WIDEST];
    unsigned count, each;              /* bytes */
    bool is_first;                     /* with these loads */
    LLVMValueRef sides[SIDES], merged; /* its words */
};
typedef ARRAY(struct run) run_list;

static bool take_loads(const struct unit *unit, struct run *run)
{
    unsigned size = run->words * WORD;
    for (unsigned byte = 0; byte < size; byte++) {
        struct loaded_byte found =
            trace_byte(unit, LLVMGetOperand(run->step, run->first + byte / WORD), byte % WORD);
        if (!found.load || !is_ordinary_access(found.load) ||
            space_of(address_of(found.load)) != SPACE_GLOBAL)
            return false;
        if (byte == 0)
            run->each = type_bits(unit, LLVMTypeOf(found.load)) / BYTE_BITS;
        if (byte % run->each == 0)
            run->loads[run->count++] = found.load;
        if (found.load != run->loads[run->count - 1] || found.place != byte % run->each ||
            LLVMTypeOf(found.load) != LLVMTypeOf(run->loads[0]))
            return false;
    }
    return run->count > 1 && run->count * run->each == size;
}

/* The forms hold unless an index wraps, which build_is_odd finds out. */
static bool are_neighbours(struct address_reader *reader, const struct run *run)
{
    struct address_form start = read_address(reader, address_of(run->loads[0]));
    for (unsigned i = 1; i < run->count; i++) {
        struct address_form form = read_address(reader, address_of(run->loads[i]));
        if (form.common != start.common ||
            (uint64_t)form.constant - (uint64_t)start.constant != (uint64_t)i * run->each)
            return false;
    }
    return true;
}

/* Whether its loads precede `step` in that one's block, and would give the same there. */
static bool may_wait_for(const struct run *run, LLVMValueRef step)
{
    if (LLVMGetInstructionParent(run->loads[0]) != LLVMGetInstructionParent(step))
        return false;
    struct map loads = {0};
    for (unsigned i = 0; i < run->count; i++)
        MAP_PUT(&loads, run->loads[i], run->loads[i]);
    MAP_PUT(&loads, step, step);
    bool may = find_last_load(&loads, LLVMGetInstructionParent(step)) == step;
    map_free(&loads);
    return may;
}

static LLVMValueRef build_address(struct unit *unit, LLVMValueRef load)
{
    return LLVMBuildPtrToInt(unit->builder, address_of(load), int_type(unit, 64), "");
}

static LLVMValueRef build_is_odd(struct unit *unit, const struct run *run)
{
    LLVMBuilderRef builder = unit->builder;
    int64_t size = (int64_t)run->count * run->each;
    LLVMValueRef start = build_address(unit, run->loads[0]);
    LLVMValueRef wraps =
        LLVMBuildICmp(builder, LLVMIntNE, build_address(unit, run->loads[run->count - 1]),
                      build_by(unit, start, LLVMAdd, size - run->each), "");
    return LLVMBuildOr(builder, wraps,
                       LLVMBuildIsNotNull(builder, build_by(unit, start, LLVMAnd, size - 1), ""),
                       "");
}

static LLVMValueRef build_one_by_one(struct unit *unit, const struct run *run, LLVMTypeRef words)
{
    LLVMTypeRef piece = int_type(unit, run->each * BYTE_BITS);
    LLVMValueRef all = LLVMGetPoison(LLVMVectorType(piece, run->count));
    for (unsigned i = 0; i < run->count; i++) {
        LLVMValueRef load = LLVMBuildLoad2(unit->builder, piece, address_of(run->loads[i]), "");
        LLVMSetAlignment(load, LLVMGetAlignment(run->loads[i]));
        all = LLVMBuildInsertElement(unit->builder, all, load, const_int(unit, 32, i), "");
    }
    return LLVMBuildBitCast(unit->builder, all, words, "");
}

static LLVMValueRef build_at_once(struct unit *unit, const struct run *run, LLVMTypeRef words)
{
    unsigned size = run->count * run->each;
    /* The mask shows nvptx_guard_alignment that no further test is needed. */
    LLVMValueRef address =
        build_by(unit, build_address(unit, run->loads[0]), LLVMAnd, -(int64_t)size);
    address = LLVMBuildIntToPtr(unit->builder, address, LLVMTypeOf(address_of(run->loads[0])), "");
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, words, address, "");
    LLVMSetAlignment(load, size);
    return load;
}

typedef ARRAY(struct run *) run_group;

/* Runs that share one test let their loads overlap. */
static void build_merged(struct unit *unit, const run_group *group, LLVMValueRef step)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef join = LLVMGetInstructionParent(step);
    split_block_before(unit, step);
    LLVMValueRef is_odd = build_is_odd(unit, group->items[0]);
    for (size_t i = 1; i < group->count; i++)
        is_odd = LLVMBuildOr(builder, is_odd, build_is_odd(unit, group->items[i]), "");
    LLVMBasicBlockRef sides[SIDES] = {
        LLVMInsertBasicBlockInContext(unit->context, join, "odd"),
        LLVMInsertBasicBlockInContext(unit->context, join, "aligned")};
    LLVMBuildCondBr(builder, is_odd, sides[ODD], sides[ALIGNED]);
    for (int side = 0; side < SIDES; side++) {
        LLVMPositionBuilderAtEnd(builder, sides[side]);
        for (size_t i = 0; i < group->count; i++) {
            struct run *run = group->items[i];
            LLVMTypeRef words = LLVMVectorType(int_type(unit, WORD * BYTE_BITS), run->words);
            run->sides[side] =
                side == ODD ? build_one_by_one(unit, run, words) : build_at_once(unit, run, words);
        }
        LLVMBuildBr(builder, join);
    }
    build_before(unit, step);
    for (size_t i = 0; i < group->count; i++) {
        struct run *run = group->items[i];
        run->merged = LLVMBuildPhi(builder, LLVMTypeOf(run->sides[ODD]), "");
        LLVMAddIncoming(run->merged, run->sides, sides, SIDES);
    }
}

static void find_runs(struct address_reader *reader, LLVMValueRef step, run_list *runs)
{
    struct matrix_form form = matrix_form_of(step);
    for (int input = INPUT_A; input <= INPUT_B; input++) {
        unsigned words = matrix_layout(form, input).words;
        unsigned at_once = words < WIDEST / WORD ? words : WIDEST / WORD;
        for (unsigned lane = 0; lane < lanes_of_thread(form); lane++) {
            for (unsigned word = 0; word < words; word += at_once) {
                struct run run = {step, operand_of_input(form, input, lane) + word,
                                  .words = at_once};
                if (take_loads(reader->unit, &run) && are_neighbours(reader, &run))
                    PUSH(runs, run);
            }
        }
    }
}

/* The first run with the same loads. */
static struct run *leader_of(const run_list *runs, const struct run *run)
{
    struct run *first = runs->items;
    while (memcmp((const void *)first->loads, (const void *)run->loads, sizeof run->loads) != 0)
        first++;
    return first;
}

/* Merges, before `step`, all the runs whose loads have been made by then. */
static void merge_before(struct unit *unit, const run_list *runs, LLVMValueRef step)
{
    run_group group = {0};
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = &runs->items[i];
        if (!run->merged && run->is_first && may_wait_for(run, step))
            PUSH(&group, run);
    }
    if (group.count)
        build_merged(unit, &group, step);
    array_free(&group);
}

static void use_merged(struct unit *unit, const struct run *run, LLVMValueRef words)
{
    build_before(unit, run->step);
    for (unsigned i = 0; i < run->words; i++)
        LLVMSetOperand(run->step, run->first + i,
                       LLVMBuildExtractElement(unit->builder, words, const_int(unit, 32, i), ""));
}

void merge_factor_loads(struct unit *unit, const struct flow *flow, const value_list *steps)
{
    static const struct map nothing_varies;
    struct address_reader reader = {unit, flow, .varying = &nothing_varies};
    run_list runs = {0};
    for (size_t i = 0; i < steps->count; i++)
        find_runs(&reader, steps->items[i], &runs);
    for (size_t i = 0; i < runs.count; i++)
        runs.items[i].is_first = leader_of(&runs, &runs.items[i]) == &runs.items[i];
    /* Taking every step in turn puts a run's words before the first that could want them. */
    for (size_t i = 0; i < steps->count; i++)
        merge_before(unit, &runs, steps->items[i]);
    for (size_t i = 0; i < runs.count; i++) {
        LLVMValueRef words = leader_of(&runs, &runs.items[i])->merged;
        if (words)
            use_merged(unit, &runs.items[i], words);
    }
    map_free(&reader.known);
    array_free(&runs);
}
