/* A plain product is the core's gemm. For any other, that leaves a tile of bare sums, and each of
 * its columns goes through the epilogue while it is in the cache, and is then rounded once. */
#include "libraries/blas/cpu/work.h"
#include "libraries/blas/lt/loops.h"
#include "libraries/blas/lt/work.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The engine packs A and B again for each tile, which at this size costs a few percent. */
enum { SIDE = 1024 };

/* Each has a number for each row of a tile. */
enum vector { VALUES, SPARE, ROW_SCALES, BIASES, TOTALS, VECTOR_COUNT };

struct bench {
    const struct task *task;
    enum element type; /* of the vectors. A double holds any integer sum. */
    const struct column_loops *loops;
    double alpha, beta, d_scale, aux_scale; /* the first two with the scales of A, B and C */
    bool has_row_scales;
    void *sums, *vectors[VECTOR_COUNT];
    double largest;
};

static double scale_at(const struct task *task, enum scaled which, int64_t index)
{
    struct line scales = {task->scales[which], 1, task->call.type};
    return scales.data ? creal(element_load(scales.type, line_at(scales, index))) : 1;
}

static struct factors scaled_factors(const struct task *task)
{
    struct factors factors = call_factors(&task->call);
    if (!task->has_vector_scales)
        factors.alpha *= scale_at(task, SCALED_A, 0) * scale_at(task, SCALED_B, 0);
    factors.beta *= scale_at(task, SCALED_C, 0);
    return factors;
}

/* Fills one of the vectors from a column of a matrix, from `row` on, and returns it. */
static void *load(const struct bench *bench, enum vector vector, const struct operand *matrix,
                  int64_t row, int64_t column, int64_t count)
{
    line_convert((struct line){bench->vectors[vector], 1, bench->type},
                 (struct line){matrix_at(matrix, row, column), 1, matrix->type}, count);
    return bench->vectors[vector];
}

static void store(const struct bench *bench, const struct operand *matrix, int64_t row,
                  int64_t column, void *values, int64_t count)
{
    line_convert((struct line){matrix_at(matrix, row, column), 1, matrix->type},
                 (struct line){values, 1, bench->type}, count);
}

static void clear(const struct bench *bench, enum vector vector, int64_t count)
{
    memset(bench->vectors[vector], 0, (size_t)(count * size_of(bench->type)));
}

/* ---- The sums of A's rows, or of B's columns ---- */

/* Those from `first` on, which are rows of the matrix as it is stored, or columns. */
static void sum_lines(const struct bench *bench, const struct operand *matrix, bool are_rows,
                      int64_t first, int64_t count)
{
    const struct column_loops *loops = bench->loops;
    int64_t depth = bench->task->call.sizes[SIZE_K];
    struct line totals = {bench->vectors[TOTALS], 1, bench->type};
    if (are_rows) {
        clear(bench, TOTALS, count);
        for (int64_t k = 0; k < depth; k++)
            loops->add(totals.data, 1, load(bench, SPARE, matrix, first, k, count), count);
    } else {
        for (int64_t i = 0; i < count; i++) {
            double total = 0;
            for (int64_t k = 0; k < depth; k += SIDE) {
                int64_t length = least_of(SIDE, depth - k);
                total += loops->total(load(bench, SPARE, matrix, k, first + i, length), length);
            }
            element_store(totals.type, line_at(totals, i), total);
        }
    }
    store(bench, &bench->task->bias, first, 0, totals.data, count);
}

/* The parts in the first column sum A, and those in the first row sum B. */
static void sum_factor(const struct bench *bench, struct part part)
{
    const struct call *call = &bench->task->call;
    if ((bench->task->epilogue & STEP_SUM_A) && part.column == 0)
        for (int64_t done = 0; done < part.shape.rows; done += SIDE)
            sum_lines(bench, &call->operands[SLOT_A], !is_transposed(call, MODE_TRANS_A),
                      part.row + done, least_of(SIDE, part.shape.rows - done));
    if ((bench->task->epilogue & STEP_SUM_B) && part.row == 0)
        for (int64_t done = 0; done < part.shape.columns; done += SIDE)
            sum_lines(bench, &call->operands[SLOT_B], is_transposed(call, MODE_TRANS_B),
                      part.column + done, least_of(SIDE, part.shape.columns - done));
}

/* ---- The epilogue ---- */

/* What all the tiles in these rows share. */
static void start_rows(struct bench *bench, int64_t problem, int64_t row, int64_t count)
{
    const struct task *task = bench->task;
    void *factors[] = {task->alphas, task->has_vector_scales ? task->scales[SCALED_A] : NULL};
    bench->has_row_scales = false;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        struct operand vector = {factors[i], .type = task->call.operands[BETA].type};
        if (!vector.data)
            continue;
        if (bench->has_row_scales)
            bench->loops->multiply(bench->vectors[ROW_SCALES],
                                   load(bench, SPARE, &vector, row, 0, count), count);
        else
            load(bench, ROW_SCALES, &vector, row, 0, count);
        bench->has_row_scales = true;
    }
    if (task->epilogue & STEP_BIAS)
        load(bench, BIASES, &task->bias, problem * task->bias.stride + row, 0, count);
    if (task->epilogue & STEP_SUM_D)
        clear(bench, TOTALS, count);
}

/* A byte of the mask may also have bits of another part. */
static void keep_in_mask(const struct bench *bench, const void *x, int64_t first_bit, int64_t count)
{
    _Atomic uint8_t *bytes = bench->task->aux.data;
    for (int64_t i = 0; i < count;) {
        unsigned bit = (unsigned)((first_bit + i) % CHAR_BIT), ours = 0, set = 0;
        _Atomic uint8_t *byte = &bytes[(first_bit + i) / CHAR_BIT];
        for (; bit < CHAR_BIT && i < count; bit++, i++) {
            double value = bench->type == ELEMENT_FLOAT ? ((float *)x)[i] : ((double *)x)[i];
            ours |= 1U << bit;
            set |= (unsigned)(value > 0) << bit;
        }
        if (ours == UINT8_MAX) {
            atomic_store_explicit(byte, (uint8_t)set, memory_order_relaxed);
        } else {
            *byte &= (uint8_t)~ours;
            *byte |= (uint8_t)set;
        }
    }
}

static void apply_mask(const struct bench *bench, void *x, int64_t first_bit, int64_t count)
{
    const uint8_t *bytes = bench->task->aux.data;
    for (int64_t i = 0; i < count; i++) {
        if (bytes[(first_bit + i) / CHAR_BIT] >> (first_bit + i) % CHAR_BIT & 1)
            continue;
        if (bench->type == ELEMENT_FLOAT)
            ((float *)x)[i] = 0;
        else
            ((double *)x)[i] = 0;
    }
}

/* `column` counts from the tile's first. */
static void activate(const struct bench *bench, void *x, struct part tile, int64_t column)
{
    const struct column_loops *loops = bench->loops;
    unsigned steps = bench->task->epilogue;
    int64_t count = tile.shape.rows;
    struct operand aux = bench->task->aux;
    int64_t first = tile.problem * aux.stride + tile.row + tile.column * aux.step;
    if ((steps & STEP_AUX) && !has_mask(bench->task))
        aux.data = matrix_at(&aux, first, 0);
    if (steps & STEP_DRELU) {
        apply_mask(bench, x, first + column * aux.step, count);
    } else if (has_mask(bench->task)) {
        keep_in_mask(bench, x, first + column * aux.step, count);
    } else if (steps & STEP_DGELU) {
        loops->dgelu(x, load(bench, SPARE, &aux, 0, column, count), count);
    } else if (steps & STEP_AUX) {
        loops->scale(bench->vectors[SPARE], bench->aux_scale, x, count);
        store(bench, &aux, 0, column, bench->vectors[SPARE], count);
    }
    if (steps & STEP_GELU)
        loops->gelu(x, count);
    if (steps & STEP_RELU)
        loops->relu(x, count);
}

static void finish_column(struct bench *bench, const struct call *call, struct part tile,
                          const struct operand *sums, int64_t column)
{
    const struct task *task = bench->task;
    const struct column_loops *loops = bench->loops;
    int64_t count = tile.shape.rows;
    void *x = sums->type == bench->type ? matrix_at(sums, 0, column)
                                        : load(bench, VALUES, sums, 0, column, count);
    double alpha = bench->alpha;
    if (task->has_vector_scales)
        alpha *= scale_at(task, SCALED_B, tile.column + column);
    if (alpha != 1)
        loops->scale(x, alpha, x, count);
    if (bench->has_row_scales)
        loops->multiply(x, bench->vectors[ROW_SCALES], count);
    if (bench->beta != 0)
        loops->add(x, bench->beta, load(bench, SPARE, &call->operands[SLOT_C], 0, column, count),
                   count);
    if (task->epilogue & STEP_BIAS)
        loops->add(x, 1, bench->vectors[BIASES], count);
    activate(bench, x, tile, column);
    if (task->amax)
        bench->largest = fmax(bench->largest, loops->largest(x, count));
    if (bench->d_scale != 1)
        loops->scale(x, bench->d_scale, x, count);
    if (task->epilogue & STEP_SUM_D)
        loops->add(bench->vectors[TOTALS], 1, x, count);
    store(bench, &call->operands[SLOT_D], 0, column, x, count);
}

static void run_tile(struct bench *bench, struct part tile)
{
    struct call call = call_of_part(bench->task, tile), bare = call;
    struct operand sums = {bench->sums, tile.shape.rows, .type = call.type};
    bare.operands[SLOT_C] = bare.operands[SLOT_D] = sums;
    run_gemm(&bare, (struct factors){.alpha = bench->alpha != 0});
    for (int64_t column = 0; column < tile.shape.columns; column++)
        finish_column(bench, &call, tile, &sums, column);
}

static int64_t even_side(int64_t size)
{
    return divide_up(size, divide_up(size, SIDE));
}

static double run_with_epilogue(const struct task *task, struct part part, struct factors factors)
{
    _Alignas(double) char vectors[VECTOR_COUNT][SIDE * sizeof(double)];
    struct shape most = {even_side(part.shape.rows), even_side(part.shape.columns)};
    enum element type = task->call.type == ELEMENT_FLOAT ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
    struct bench bench = {
        .task = task,
        .type = type,
        .loops = column_loops_for(type),
        .alpha = creal(factors.alpha),
        .beta = creal(factors.beta),
        .d_scale = scale_at(task, SCALED_D, 0),
        .aux_scale = scale_at(task, SCALED_AUX, 0),
        .sums =
            library_scratch((size_t)(most.rows * most.columns), (size_t)size_of(task->call.type)),
    };
    for (enum vector vector = 0; vector < VECTOR_COUNT; vector++)
        bench.vectors[vector] = vectors[vector];
    for (int64_t row = 0; row < part.shape.rows; row += most.rows) {
        int64_t count = least_of(most.rows, part.shape.rows - row);
        start_rows(&bench, part.problem, part.row + row, count);
        for (int64_t column = 0; column < part.shape.columns; column += most.columns)
            run_tile(&bench, part_within(part, row, column, most));
        if (task->epilogue & STEP_SUM_D)
            store(&bench, &task->bias, part.row + row, 0, bench.vectors[TOTALS], count);
    }
    sum_factor(&bench, part);
    free(bench.sums);
    return bench.largest;
}

static bool is_plain(const struct task *task)
{
    return task->epilogue == HIPBLASLT_EPILOGUE_DEFAULT && !task->has_alphas &&
           !task->has_vector_scales && !task->amax && !task->scales[SCALED_D] &&
           task->call.operands[SLOT_D].type != ELEMENT_INT8;
}

double run_product(const struct task *task, struct part part)
{
    if (!is_plain(task))
        return run_with_epilogue(task, part, scaled_factors(task));
    struct call call = call_of_part(task, part);
    run_gemm(&call, scaled_factors(task));
    return 0;
}
