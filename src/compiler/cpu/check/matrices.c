/* The checks of a matrix product. A sum is tainted if it was before, or if its row of A or its
 * column of B holds a taint. So the padding of a tile may stay unwritten, as long as the sums that
 * come of it go unused. */
#include "compiler/cpu/check/checker.h"

#include "compiler/cpu/check/taint_words.h"
#include "compiler/ir/build.h"
#include "compiler/ir/matrix.h"
#include "compiler/ir/primitive.h"

void check_whole_wave(struct checker *c, LLVMValueRef call)
{
    build_before(c->unit, call);
    LLVMValueRef active = build_ballot(c->unit, const_int(c->unit, 1, 1));
    LLVMValueRef lacks_lanes =
        LLVMBuildICmp(c->builder, LLVMIntNE, active, LLVMConstAllOnes(LLVMTypeOf(active)), "");
    uint32_t site = site_add(c, call, (struct check_site){.action = ACTION_OTHER});
    LLVMValueRef report = build_service(c, CHECK_PART_OF_WAVE, site, (struct operands){0});
    guard_add(c, report, report, lacks_lanes);
}

/* A vector of sums is too large for one taint, so this looks at where its element came from. */
static LLVMValueRef taint_of_slot(struct checker *c, LLVMValueRef sums, unsigned slot)
{
    for (int64_t index; LLVMIsAInsertElementInst(sums); sums = LLVMGetOperand(sums, 0)) {
        if (!integer_constant(LLVMGetOperand(sums, 2), &index))
            break;
        if (index == slot)
            return taint_of(c, LLVMGetOperand(sums, 1));
    }
    const LLVMValueRef *taints = map_get(&c->slot_taints, sums);
    return taints ? taints[slot] : const_int(c->unit, 32, 0);
}

/* Whether this word of the other input is zero in every line, for the group that the lane is in. */
static LLVMValueRef build_meets_zeros(struct checker *c, LLVMValueRef call, enum matrix_input input,
                                      unsigned word)
{
    struct unit *unit = c->unit;
    struct matrix_layout other =
        matrix_layout(matrix_form_of(call), input == INPUT_A ? INPUT_B : INPUT_A);
    LLVMValueRef partner = LLVMBuildFreeze(c->builder, matrix_word(call, &other, word), "");
    LLVMValueRef counts =
        LLVMBuildOr(c->builder, partner, taint_of(c, matrix_word(call, &other, word)), "");
    LLVMValueRef lanes = build_ballot(unit, LLVMBuildIsNotNull(c->builder, counts, ""));
    LLVMValueRef first = build_by(unit, build_lane_number(unit), LLVMAnd, -(int64_t)other.lines);
    lanes = LLVMBuildLShr(c->builder, lanes,
                          LLVMBuildZExtOrBitCast(c->builder, first, LLVMTypeOf(lanes), ""), "");
    lanes = LLVMBuildTruncOrBitCast(c->builder, lanes, int_type(unit, other.lines), "");
    return LLVMBuildIsNull(c->builder, lanes, "");
}

/* Of the numbers that the lane holds. Zeros decide a product of integers, and a sparse product is
 * sure to use a tainted number of B only if there is no other. */
static LLVMValueRef taint_of_input(struct checker *c, LLVMValueRef call, enum matrix_input input)
{
    struct matrix_form form = matrix_form_of(call);
    struct matrix_layout layout = matrix_layout(form, input);
    LLVMValueRef all = const_int(c->unit, 32, 0);
    for (unsigned word = 0; word < layout.words; word++) {
        LLVMValueRef taint = taint_of(c, matrix_word(call, &layout, word));
        if (is_whole_number(form.a) && form.kind == KIND_DENSE && !LLVMIsNull(taint))
            taint = taint_unless(c, build_meets_zeros(c, call, input, word), taint);
        if (word && form.kind == KIND_SPARSE && input == INPUT_B)
            all = taint_unless(c, LLVMBuildIsNull(c->builder, taint, ""), all);
        else
            all = taint_larger(c, all, taint);
    }
    return all;
}

/* Each lane gets the taint of the whole line of which it holds a part. */
static LLVMValueRef taint_of_lines(struct checker *c, LLVMValueRef call, bool of_rows)
{
    struct unit *unit = c->unit;
    LLVMValueRef taint = const_int(unit, 32, 0);
    for (int input = 0; input < INPUT_COUNT; input++)
        if (has_rows(input) == of_rows)
            taint = taint_larger(c, taint, taint_of_input(c, call, input));
    unsigned lines = matrix_layout(matrix_form_of(call), INPUT_A).lines;
    for (unsigned apart = lines; apart < unit->wave_size && !LLVMIsNull(taint); apart *= 2) {
        LLVMValueRef other = build_by(unit, build_lane_number(unit), LLVMXor, apart);
        taint = taint_larger(c, taint, build_from_lane(unit, taint, other));
    }
    return taint_mix(c, taint, const_int(unit, 32, 0));
}

static LLVMValueRef taint_of_line(struct checker *c, LLVMValueRef lines, LLVMValueRef number)
{
    return LLVMIsNull(lines) ? lines : build_from_lane(c->unit, lines, number);
}

/* The same for a line of one of NVIDIA's tiles. */
static LLVMValueRef taint_of_tile(struct checker *c, LLVMValueRef call, enum matrix_input input,
                                  unsigned tile)
{
    struct unit *unit = c->unit;
    struct matrix_layout layout = matrix_layout(matrix_form_of(call), input);
    unsigned words = layout.words / layout.tiles;
    LLVMValueRef taint = const_int(unit, 32, 0);
    for (unsigned i = 0; i < words; i++)
        taint = taint_larger(c, taint, taint_of(c, matrix_word(call, &layout, tile * words + i)));
    for (unsigned apart = 1; apart < QUAD && !LLVMIsNull(taint); apart *= 2) {
        LLVMValueRef other = build_by(unit, build_lane_number(unit), LLVMXor, apart);
        taint = taint_larger(c, taint, build_from_lane(unit, taint, other));
    }
    return taint_mix(c, taint, const_int(unit, 32, 0));
}

/* What taint_of_lines or taint_of_tile gives for the rows and the columns. */
struct line_taints {
    LLVMValueRef of[INPUT_B + 1][MOST_TILES];
};

static struct line_taints find_line_taints(struct checker *c, LLVMValueRef call)
{
    struct matrix_form form = matrix_form_of(call);
    struct line_taints taints = {0};
    for (int input = INPUT_A; input <= INPUT_B; input++)
        for (unsigned tile = 0; tile < matrix_layout(form, input).tiles; tile++)
            taints.of[input][tile] = form.family == FAMILY_NVIDIA
                                         ? taint_of_tile(c, call, input, tile)
                                         : taint_of_lines(c, call, has_rows(input));
    return taints;
}

static LLVMValueRef taint_for_sum(struct checker *c, struct matrix_form form,
                                  const struct line_taints *taints, enum matrix_input input,
                                  unsigned slot, LLVMValueRef line)
{
    if (form.family != FAMILY_NVIDIA)
        return taint_of_line(c, taints->of[input][0], line);
    LLVMValueRef lane =
        build_by(c->unit, build_by(c->unit, line, LLVMURem, TILE_LINES), LLVMMul, QUAD);
    return taint_of_line(c, taints->of[input][matrix_tile_of_sum(form, input, slot)], lane);
}

void taint_matrix(struct checker *c, LLVMValueRef call)
{
    struct unit *unit = c->unit;
    struct matrix_form form = matrix_form_of(call);
    struct line_taints inputs = find_line_taints(c, call);
    LLVMValueRef lane = build_lane_number(unit);
    LLVMValueRef *taints = ALLOCATE(LLVMValueRef, matrix_sum_slots(form));
    for (unsigned slot = 0; slot < matrix_sum_slots(form); slot++) {
        struct matrix_lines lines = build_lines_of_sum(unit, form, lane, const_int(unit, 32, slot));
        LLVMValueRef before = taint_of_slot(c, LLVMGetOperand(call, MATRIX_SUMS), slot);
        LLVMValueRef added =
            taint_larger(c, taint_for_sum(c, form, &inputs, INPUT_A, slot, lines.row),
                         taint_for_sum(c, form, &inputs, INPUT_B, slot, lines.column));
        taints[slot] = taint_larger(c, taint_compute(c, before), added);
    }
    MAP_PUT(&c->slot_taints, call, taints);
    FOR_USERS (user, call) {
        int64_t slot;
        if (LLVMIsAExtractElementInst(user) && integer_constant(LLVMGetOperand(user, 1), &slot))
            MAP_PUT(&c->taints, user, taints[slot]);
    }
}
