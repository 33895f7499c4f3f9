/* PRIMITIVE_MATRIX, the product that every MFMA, WMMA and mma.sync comes down to:
 *
 *   sums = __rosehip_matrix(i64 form, sums, the i32 words of each input in turn)
 *
 * The lanes of a wave hold the matrices between them, each lane's numbers in its *slots*. A's rows
 * and B's columns are both called *lines*. Where an instruction makes several products, their lines
 * are numbered on from one to the next. Each sum adds its products in the order of their depth. */
#ifndef ROSEHIP_COMPILER_IR_MATRIX_H
#define ROSEHIP_COMPILER_IR_MATRIX_H

#include "compiler/ir/matrix_numbers.h"

enum matrix_family { FAMILY_CDNA, FAMILY_RDNA3, FAMILY_RDNA4, FAMILY_NVIDIA };

enum matrix_kind {
    KIND_DENSE,
    KIND_SPARSE, /* A has two numbers of every four, and their positions among those */
    KIND_SCALED, /* each line has a factor for every SCALED_DEPTH of its numbers */
};
enum { SPARSE_KEPT = 2, SPARSE_GROUP = 4, SCALED_DEPTH = 32 };

/* NVIDIA's tensor cores hold sums in other lanes and slots. A product for them is made in three
 * steps, of which the first and the last have no depth, and only move the sums. */
enum matrix_step { STEP_ALL, STEP_ENTER, STEP_MULTIPLY, STEP_LEAVE };

struct matrix_form {
    uint8_t family, kind;
    uint8_t size;             /* the rows of a result, and on AMD its columns */
    uint8_t depth;            /* the rows of B */
    uint8_t products;         /* that are made side by side; AMD calls them blocks */
    uint8_t a, b;             /* enum number_type */
    uint8_t flushes : 1;      /* denormal numbers of A and B count as zero */
    uint8_t is_xf32 : 1;      /* their floats have only 10 bits of fraction */
    uint8_t step : 2;         /* enum matrix_step */
    uint8_t tiles_across : 4; /* of NVIDIA's result */
};

enum matrix_input {
    INPUT_A,
    INPUT_B,
    INPUT_POSITIONS,
    INPUT_A_SCALES,
    INPUT_B_SCALES,
    INPUT_COUNT
};
enum { MATRIX_FORM, MATRIX_SUMS, MATRIX_WORDS }; /* the call's operands */
enum { MOST_INPUT_WORDS = 8, MOST_MATRIX_WORDS = 2 * MOST_INPUT_WORDS + 2, MOST_SLOTS = 32 };

/* Whether its lines are A's. */
static inline bool has_rows(enum matrix_input input)
{
    return input != INPUT_B && input != INPUT_B_SCALES;
}

/* Lane n holds a part of line n % lines, and is in *group* n / lines. The groups take turns along
 * the line, each with a *run* of numbers.
 *
 * NVIDIA's lines come in *tiles* of 8. A *quad* of neighbouring lanes shares one line of each, so
 * lane n is in group n % 4 of line n / 4. Its slots go tile by tile. Of the result it has two
 * neighbouring sums in each tile, and those tiles go down before they go across. */
enum { TILE_LINES = 8, TILE_SUMS = 2, QUAD = 4, MOST_TILES = 4 };

/* Marks a load of words of which, in a whole warp, each quad's follow each other. */
#define METADATA_QUADS "rosehip.quads"

struct matrix_layout {
    enum number_type type;
    unsigned lines, groups, run;
    unsigned tiles; /* 1 on AMD */
    unsigned slots; /* 0 if the form has no such input */
    unsigned first_word, words;
};

struct matrix_layout matrix_layout(struct matrix_form form, enum matrix_input input);
unsigned matrix_line_length(const struct matrix_layout *layout);
/* The tile of A or of B that goes into a slot of NVIDIA's sums. */
unsigned matrix_tile_of_sum(struct matrix_form form, enum matrix_input input, unsigned slot);
/* How deep in its line a number lies. */
unsigned matrix_depth(const struct matrix_layout *layout, unsigned group, unsigned slot);

unsigned matrix_wave_size(struct matrix_form form);
unsigned matrix_word_count(struct matrix_form form);
unsigned matrix_sum_slots(struct matrix_form form);

/* The lines of A and of B that meet in the sum of this lane and slot. All are i32. Each bit of the
 * lane and the slot adds its own amount to both, and constants give constants. */
struct matrix_lines {
    LLVMValueRef row, column;
};
struct matrix_lines build_lines_of_sum(struct unit *unit, struct matrix_form form,
                                       LLVMValueRef lane, LLVMValueRef slot);

/* `sums` is a vector of their slots, and the call gives another. On the CPU it may also be the
 * address of one, which the call updates. */
LLVMValueRef build_matrix_call(struct unit *unit, struct matrix_form form, LLVMValueRef sums,
                               const LLVMValueRef *words);
struct matrix_form matrix_form_of(LLVMValueRef call);
LLVMValueRef matrix_word(LLVMValueRef call, const struct matrix_layout *layout, unsigned word);

#endif
