/* mma.sync, in the layouts that the PTX manual gives. Its operands are the registers of D, A, B and
 * C, and so are its types. Each quad of threads holds a row of A and of the sums, or a column of B,
 * and in the shapes of 16 rows also the row 8 below. */
#include "machine.h"

#include <math.h>

enum { QUAD = 4, QUADS = 8, MOST_ROWS = 16, COLUMNS = 8, MOST_DEPTH = 32, TF32_LOST_BITS = 13 };

#define SHAPE(rows, depth) ((rows) << 8 | (depth))

struct product {
    unsigned rows, depth;
    struct type sums, a_type, b_type;
    bool is_tf32;
    double a[MOST_ROWS][MOST_DEPTH], b[COLUMNS][MOST_DEPTH];
};

static double number_in(const struct product *product, uint64_t word, struct type type,
                        unsigned place)
{
    uint64_t bits = low_bits(word >> place * type.bits, type.bits);
    if (product->is_tf32)
        bits = bits >> TF32_LOST_BITS << TF32_LOST_BITS;
    return type.kind < KIND_FLOAT ? (double)(int64_t)extend(bits, type)
                                  : decode_real(bits, type, false);
}

/* Returns the number of the thread's first operand of C. */
static unsigned read_factors(struct product *product, const struct thread *thread)
{
    unsigned tiles = product->rows / QUADS, operand = current(thread)->first_count;
    unsigned each = product->a_type.bits < 32 ? 32 / product->a_type.bits : 1;
    unsigned line = thread->lane / QUAD, first = thread->lane % QUAD * each;
    for (unsigned k = first; k < product->depth; k += QUAD * each)
        for (unsigned tile = 0; tile < tiles; tile++, operand++)
            for (unsigned i = 0; i < each; i++)
                product->a[tile * QUADS + line][k + i] =
                    number_in(product, get(thread, operand), product->a_type, i);
    for (unsigned k = first; k < product->depth; k += QUAD * each, operand++)
        for (unsigned i = 0; i < each; i++)
            product->b[line][k + i] = number_in(product, get(thread, operand), product->b_type, i);
    return operand;
}

/* Like the hardware, it adds floats with more bits than they have, and cuts the sum off. */
static uint64_t add_products(const struct product *product, uint64_t start, unsigned row,
                             unsigned column)
{
    bool is_whole = product->sums.kind < KIND_FLOAT;
    double sum = is_whole ? (int32_t)start
                          : decode_real(low_bits(start, product->sums.bits), product->sums, false);
    for (unsigned k = 0; k < product->depth; k++)
        sum = fma(product->a[row][k], product->b[column][k], sum);
    if (is_whole)
        return (uint64_t)(int64_t)sum;
    if (product->sums.bits == 32 && isfinite((float)sum) && fabsf((float)sum) > fabs(sum))
        sum = nextafterf((float)sum, 0);
    return encode_real(sum, product->sums, false);
}

static void multiply(struct warp *warp, uint32_t lanes)
{
    const struct instruction *in = current(&warp->threads[0]);
    bool is_tf32 = in->types[1].kind == KIND_FLOAT && in->types[1].bits == 32;
    struct product product = {.rows = in->opcode->variant >> 8,
                              .depth = in->opcode->variant & UINT8_MAX,
                              .sums = in->types[0],
                              .a_type = in->types[1],
                              .b_type = in->types[is_tf32 ? 1 : 2],
                              .is_tf32 = is_tf32};
    unsigned first_of_c = 0;
    FOR_LANES (lane, lanes)
        first_of_c = read_factors(&product, &warp->threads[lane]);
    FOR_LANES (lane, lanes) {
        struct thread *thread = &warp->threads[lane];
        uint64_t sums[MOST_ROWS * COLUMNS / WARP_SIZE];
        for (unsigned i = 0; i < in->first_count; i++)
            sums[i] = add_products(&product, get(thread, first_of_c + i),
                                   i / 2 * QUADS + lane / QUAD, lane % QUAD * 2 + i % 2);
        for (unsigned i = 0; i < in->first_count; i++)
            set(thread, i, sums[i]);
    }
}

/* The parser does not know tf32 as a type, so it stays in the name, and C's type takes its place.
 */
#define MMA(rows, depth, rest)                                                                     \
    {"mma.sync.aligned.m" #rows "n8k" #depth ".row.col" rest, .meet = multiply,                    \
     .variant = SHAPE(rows, depth), .whole_warp = true}

const struct opcode matrix_opcodes[] = {
    MMA(8, 4, ""),
    MMA(8, 16, ""),
    MMA(16, 4, ""),
    MMA(16, 8, ""),
    MMA(16, 16, ""),
    MMA(16, 32, ""),
    MMA(16, 4, ".tf32.tf32"),
    MMA(16, 8, ".tf32.tf32"),
    {0},
};
