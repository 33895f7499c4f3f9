/* The layouts are those that AMD's matrix instruction calculator prints. It lacks gfx950, for which
 * AMD's emulator (rocjitsu) and Composable Kernel agree on one more rule: a run ends at 16 bytes.
 */
#include "compiler/ir/matrix.h"

#include "base/invariant.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static_assert(sizeof(struct matrix_form) == sizeof(uint64_t), "a form is passed as one number");

enum { WORD_BITS = 32, SHORT_RUN_BITS = 64, LONG_RUN_BITS = 128 };
/* The sums of one column that a lane has in a row. */
enum { CDNA_SUM_RUN = 4, RDNA4_SUM_RUN = 8 };

unsigned matrix_wave_size(struct matrix_form form)
{
    return form.family == FAMILY_CDNA ? 64 : 32;
}

static enum number_type type_of_input(struct matrix_form form, enum matrix_input input)
{
    return input == INPUT_A           ? form.a
           : input == INPUT_B         ? form.b
           : input == INPUT_POSITIONS ? NUMBER_U2
                                      : NUMBER_E8M0;
}

static unsigned depth_of_input(struct matrix_form form, enum matrix_input input)
{
    unsigned kept = form.depth / SPARSE_GROUP * SPARSE_KEPT;
    switch (input) {
    case INPUT_A: return form.kind == KIND_SPARSE ? kept : form.depth;
    case INPUT_B: return form.depth;
    case INPUT_POSITIONS: return form.kind == KIND_SPARSE ? kept : 0;
    default: return form.kind == KIND_SCALED ? form.depth / SCALED_DEPTH : 0;
    }
}

static unsigned run_of_input(struct matrix_form form, enum matrix_input input, unsigned slots)
{
    unsigned bits = number_bits(type_of_input(form, input == INPUT_POSITIONS ? INPUT_A : input));
    if (form.family == FAMILY_NVIDIA)
        return bits < WORD_BITS ? WORD_BITS / bits : 1;
    if (form.family == FAMILY_RDNA3 || bits < 8)
        return slots;
    bool is_long = form.family == FAMILY_CDNA || (form.kind == KIND_SPARSE && input == INPUT_B);
    unsigned longest = (is_long ? LONG_RUN_BITS : SHORT_RUN_BITS) / bits;
    return slots < longest ? slots : longest;
}

struct matrix_layout matrix_layout(struct matrix_form form, enum matrix_input input)
{
    struct matrix_layout layout = {.type = type_of_input(form, input), .tiles = 1};
    /* On RDNA 3 each half of the wave has all of A and B, and makes its sums from its own copy. */
    layout.lines = form.family == FAMILY_RDNA3 ? 2 * form.size : form.size * form.products;
    layout.groups = matrix_wave_size(form) / layout.lines;
    if (form.family == FAMILY_NVIDIA) {
        layout.tiles = has_rows(input) ? form.size / TILE_LINES : form.tiles_across;
        layout.lines = layout.tiles * TILE_LINES;
        layout.groups = QUAD;
    }
    layout.slots = layout.tiles * depth_of_input(form, input) / layout.groups;
    layout.run = run_of_input(form, input, layout.slots);
    layout.words = (layout.slots * number_bits(layout.type) + WORD_BITS - 1) / WORD_BITS;
    if (input != INPUT_A) {
        struct matrix_layout before = matrix_layout(form, input - 1);
        layout.first_word = before.first_word + before.words;
    }
    ASSERT(layout.words <= MOST_INPUT_WORDS && layout.slots <= MOST_SLOTS);
    return layout;
}

unsigned matrix_line_length(const struct matrix_layout *layout)
{
    return layout->groups * layout->slots / layout->tiles;
}

unsigned matrix_tile_of_sum(struct matrix_form form, enum matrix_input input, unsigned slot)
{
    unsigned tile = slot / TILE_SUMS, down = form.size / TILE_LINES;
    return has_rows(input) ? tile % down : tile / down;
}

unsigned matrix_depth(const struct matrix_layout *layout, unsigned group, unsigned slot)
{
    return (slot / layout->run * layout->groups + group) * layout->run + slot % layout->run;
}

unsigned matrix_word_count(struct matrix_form form)
{
    struct matrix_layout last = matrix_layout(form, INPUT_COUNT - 1);
    return last.first_word + last.words;
}

unsigned matrix_sum_slots(struct matrix_form form)
{
    if (form.family == FAMILY_NVIDIA)
        return form.size / TILE_LINES * form.tiles_across * TILE_SUMS;
    return form.size * form.size * form.products / matrix_wave_size(form);
}

static LLVMValueRef build_multiple(struct unit *unit, LLVMValueRef value, unsigned of)
{
    return build_by(unit, build_by(unit, value, LLVMUDiv, of), LLVMMul, of);
}

static unsigned run_of_sums(struct matrix_form form)
{
    if (form.family == FAMILY_RDNA3 || form.a == NUMBER_F64)
        return 1;
    return form.family == FAMILY_CDNA ? CDNA_SUM_RUN : RDNA4_SUM_RUN;
}

static struct matrix_lines build_lines_in_tiles(struct unit *unit, struct matrix_form form,
                                                LLVMValueRef lane, LLVMValueRef slot)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef lines =
        build_by(unit, build_by(unit, slot, LLVMUDiv, TILE_SUMS), LLVMMul, TILE_LINES);
    LLVMValueRef row = LLVMBuildAdd(builder, build_by(unit, lines, LLVMURem, form.size),
                                    build_by(unit, lane, LLVMUDiv, QUAD), "");
    LLVMValueRef first =
        build_by(unit, build_by(unit, lines, LLVMUDiv, form.size), LLVMMul, TILE_LINES);
    LLVMValueRef within = LLVMBuildAdd(
        builder, build_by(unit, build_by(unit, lane, LLVMURem, QUAD), LLVMMul, TILE_SUMS),
        build_by(unit, slot, LLVMURem, TILE_SUMS), "");
    return (struct matrix_lines){row, LLVMBuildAdd(builder, first, within, "")};
}

/* A result is held as an input is, with its columns for lines. Several products lie one below the
 * other, but the smallest side by side. */
struct matrix_lines build_lines_of_sum(struct unit *unit, struct matrix_form form,
                                       LLVMValueRef lane, LLVMValueRef slot)
{
    if (form.family == FAMILY_NVIDIA)
        return build_lines_in_tiles(unit, form, lane, slot);
    LLVMBuilderRef builder = unit->builder;
    unsigned wave = matrix_wave_size(form), run = run_of_sums(form);
    unsigned across = form.size * form.size < wave ? form.size * form.products : form.size;
    LLVMValueRef column = build_by(unit, lane, LLVMURem, across);
    LLVMValueRef group = build_by(unit, lane, LLVMUDiv, across);
    LLVMValueRef row = build_by(unit, build_multiple(unit, slot, run), LLVMMul, wave / across);
    row = LLVMBuildAdd(builder, row, build_by(unit, group, LLVMMul, run), "");
    row = LLVMBuildAdd(builder, row, build_by(unit, slot, LLVMURem, run), "");

    /* Each line is numbered within the product, or the copy, that the other one is in. */
    if (form.family == FAMILY_RDNA3)
        column = lane;
    return (struct matrix_lines){
        LLVMBuildAdd(builder, row, build_multiple(unit, column, form.size), ""),
        LLVMBuildAdd(builder, column, build_multiple(unit, row, form.size), "")};
}

LLVMValueRef build_matrix_call(struct unit *unit, struct matrix_form form, LLVMValueRef sums,
                               const LLVMValueRef *words)
{
    uint64_t number;
    memcpy(&number, &form, sizeof number);
    LLVMValueRef operands[MATRIX_WORDS + MOST_MATRIX_WORDS] = {
        [MATRIX_FORM] = const_int(unit, 64, (int64_t)number), [MATRIX_SUMS] = sums};
    unsigned count = matrix_word_count(form);
    for (unsigned i = 0; i < count; i++)
        operands[MATRIX_WORDS + i] = words[i];

    bool in_place = is_pointer(LLVMTypeOf(sums));
    char name[64];
    snprintf(name, sizeof name, "%s.%c%u.%" PRIx64, primitive_name(PRIMITIVE_MATRIX),
             in_place ? 'p' : 'v', matrix_sum_slots(form), number);
    LLVMValueRef call = build_call(unit, name, in_place ? void_type(unit) : LLVMTypeOf(sums),
                                   operands, MATRIX_WORDS + count);
    LLVMValueRef function = callee_of(call);
    add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "memory",
                  in_place ? ARGUMENT_MEMORY_ONLY : 0);
    return call;
}

struct matrix_form matrix_form_of(LLVMValueRef call)
{
    uint64_t number = LLVMConstIntGetZExtValue(LLVMGetOperand(call, MATRIX_FORM));
    struct matrix_form form;
    memcpy(&form, &number, sizeof form);
    return form;
}

LLVMValueRef matrix_word(LLVMValueRef call, const struct matrix_layout *layout, unsigned word)
{
    ASSERT(word < layout->words);
    return LLVMGetOperand(call, MATRIX_WORDS + layout->first_word + word);
}
