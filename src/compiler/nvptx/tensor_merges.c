/* Programs often read a lane's factors from global memory one by one. AMD's compiler merges such
 * loads, since its chips take any address. Here each load touches a line of the cache for every
 * row, so merging is worth a test of the address. Where that fails, the loads are made as they
 * were. */
#include "compiler/nvptx/tensor.h"

#include "compiler/ir/build.h"
#include "compiler/nvptx/address_forms.h"

#include <string.h>

enum { BYTE_BITS = 8, WORD = 4, WIDEST = 16 };

/* Loads of one size from neighbouring addresses, and the operands of a step that they make. */
struct run {
    LLVMValueRef step;
    unsigned first, words;
    LLVMValueRef loads[WIDEST], last;
    unsigned count, each; /* bytes */
    LLVMValueRef merged;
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
static bool are_neighbours(struct address_reader *reader, struct run *run)
{
    struct address_form start = read_address(reader, address_of(run->loads[0]));
    struct map loads = {0};
    bool follow = true;
    for (unsigned i = 0; i < run->count; i++) {
        struct address_form form = read_address(reader, address_of(run->loads[i]));
        follow &= form.common == start.common &&
                  (uint64_t)form.constant - (uint64_t)start.constant == (uint64_t)i * run->each;
        MAP_PUT(&loads, run->loads[i], run->loads[i]);
    }
    run->last = find_last_load(&loads, LLVMGetInstructionParent(run->loads[0]));
    map_free(&loads);
    return follow && run->last;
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

static LLVMValueRef build_merged(struct unit *unit, const struct run *run, LLVMTypeRef words)
{
    LLVMValueRef next = LLVMGetNextInstruction(run->last);
    LLVMBasicBlockRef join = LLVMGetInstructionParent(next);
    split_block_before(unit, next);
    LLVMBasicBlockRef sides[] = {LLVMInsertBasicBlockInContext(unit->context, join, "odd"),
                                 LLVMInsertBasicBlockInContext(unit->context, join, "aligned")};
    LLVMBuildCondBr(unit->builder, build_is_odd(unit, run), sides[0], sides[1]);
    LLVMValueRef results[COUNT_OF(sides)];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        LLVMPositionBuilderAtEnd(unit->builder, sides[i]);
        results[i] = i ? build_at_once(unit, run, words) : build_one_by_one(unit, run, words);
        LLVMBuildBr(unit->builder, join);
    }
    build_before(unit, next);
    LLVMValueRef phi = LLVMBuildPhi(unit->builder, words, "");
    LLVMAddIncoming(phi, results, sides, COUNT_OF(sides));
    return phi;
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

/* `done` leads from a last load to a run that is merged already. */
static void merge(struct unit *unit, struct run *run, struct map *done)
{
    const struct run *earlier = map_get(done, run->last);
    if (earlier && !memcmp((const void *)earlier->loads, (void *)run->loads, sizeof run->loads))
        run->merged = earlier->merged;
    else
        run->merged =
            build_merged(unit, run, LLVMVectorType(int_type(unit, WORD * BYTE_BITS), run->words));
    MAP_PUT(done, run->last, run);
    build_before(unit, run->step);
    for (unsigned i = 0; i < run->words; i++)
        LLVMSetOperand(
            run->step, run->first + i,
            LLVMBuildExtractElement(unit->builder, run->merged, const_int(unit, 32, i), ""));
}

void merge_factor_loads(struct unit *unit, const struct flow *flow, const value_list *steps)
{
    static const struct map nothing_varies;
    struct address_reader reader = {unit, flow, .varying = &nothing_varies};
    run_list runs = {0};
    for (size_t i = 0; i < steps->count; i++)
        find_runs(&reader, steps->items[i], &runs);
    struct map done = {0};
    for (size_t i = 0; i < runs.count; i++)
        merge(unit, &runs.items[i], &done);
    map_free(&done);
    map_free(&reader.known);
    array_free(&runs);
}
