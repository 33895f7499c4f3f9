/* Triangles and factorisations, where the engine's routine is not quite ROCm's. */
#include "libraries/blas/cpu/work.h"

#include <stdlib.h>
#include <string.h>

/* The engine works in place. */
void run_trmm(const struct call *given)
{
    struct call problem = *given;
    struct factors factors = call_factors(given);
    if (factors.alpha != 0)
        matrix_convert(&given->operands[SLOT_D], &given->operands[SLOT_B],
                       (struct shape){given->sizes[SIZE_M], given->sizes[SIZE_N]});
    problem.operands[SLOT_B] = given->operands[SLOT_D];
    openblas_run(&problem, problem.type, factors);
}

static struct operand corner_of(struct operand matrix, int64_t row, int64_t column)
{
    matrix.data = matrix_at(&matrix, row, column);
    return matrix;
}

struct triangle {
    struct operand matrix;
    int fill, diagonal, transposition;
};

static struct triangle lower_factor(struct operand factors)
{
    return (struct triangle){factors, rocblas_fill_lower, rocblas_diagonal_unit,
                             rocblas_operation_none};
}

static struct triangle upper_factor(struct operand factors)
{
    return (struct triangle){factors, rocblas_fill_upper, rocblas_diagonal_non_unit,
                             rocblas_operation_none};
}

/* Multiplies `b` by the triangle's inverse. */
static void divide(struct operand b, struct shape shape, rocblas_side side, struct triangle by)
{
    struct call trsm = {
        .id = TRSM,
        .modes = {[MODE_SIDE] = (int)side,
                  [MODE_UPLO] = by.fill,
                  [MODE_TRANS_A] = by.transposition,
                  [MODE_DIAG] = by.diagonal},
        .sizes = {[SIZE_M] = shape.rows, [SIZE_N] = shape.columns},
        .operands = {[SLOT_A] = by.matrix, [SLOT_B] = b},
    };
    openblas_run(&trsm, b.type, (struct factors){.alpha = 1});
}

static void set_identity(const struct operand *matrix, int64_t order)
{
    for (int64_t column = 0; column < order; column++) {
        memset(matrix_at(matrix, 0, column), 0, (size_t)(order * size_of(matrix->type)));
        element_store(matrix->type, matrix_at(matrix, column, column), 1);
    }
}

void run_trtri(const struct call *problem)
{
    int64_t order = problem->sizes[SIZE_N];
    const struct operand *inverse = &problem->operands[SLOT_C];
    set_identity(inverse, order);
    divide(*inverse, (struct shape){order, order}, rocblas_side_left,
           (struct triangle){problem->operands[SLOT_A], problem->modes[MODE_UPLO],
                             problem->modes[MODE_DIAG], rocblas_operation_none});
}

/* LAPACK has no LU without pivots. This one factorises the first half, updates the rest, and
 * factorises that. */
static void factorise_in_order(struct operand a, int64_t order)
{
    if (order <= 1)
        return;
    int64_t half = order / 2, rest = order - half;
    struct operand right = corner_of(a, 0, half), below = corner_of(a, half, 0);
    factorise_in_order(a, half);
    divide(right, (struct shape){half, rest}, rocblas_side_left, lower_factor(a));
    divide(below, (struct shape){rest, half}, rocblas_side_right, upper_factor(a));
    struct call update = {
        .id = GEMM,
        .modes = {[MODE_TRANS_A] = rocblas_operation_none, [MODE_TRANS_B] = rocblas_operation_none},
        .sizes = {[SIZE_M] = rest, [SIZE_N] = rest, [SIZE_K] = half},
        .operands = {[SLOT_A] = below, [SLOT_B] = right, [SLOT_C] = corner_of(a, half, half)},
    };
    openblas_run(&update, a.type, (struct factors){-1, 1});
    factorise_in_order(update.operands[SLOT_C], rest);
}

/* From 1, or 0 if the diagonal has none. */
static int first_zero_pivot(const struct call *problem)
{
    const struct operand *a = &problem->operands[SLOT_A];
    for (int i = 0; i < problem->sizes[SIZE_N]; i++)
        if (element_load(a->type, matrix_at(a, i, i)) == 0)
            return i + 1;
    return 0;
}

static void invert(const struct call *problem)
{
    struct operand factors = problem->operands[SLOT_A], inverse = problem->operands[SLOT_C];
    struct shape square = {problem->sizes[SIZE_N], problem->sizes[SIZE_N]};
    set_identity(&inverse, square.rows);
    if (!problem->operands[SLOT_X].data) {
        divide(inverse, square, rocblas_side_left, lower_factor(factors));
        divide(inverse, square, rocblas_side_left, upper_factor(factors));
        return;
    }
    struct call getrs = *problem;
    getrs.id = GETRS;
    getrs.modes[MODE_TRANS_A] = rocblas_operation_none;
    getrs.sizes[SIZE_K] = square.columns;
    getrs.operands[SLOT_B] = inverse;
    lapack_run(&getrs, (struct lapack_extras){.info = &(int){0}});
}

/* getrs, for factors that were made without pivots. */
static void solve_in_order(const struct call *problem)
{
    struct shape shape = {problem->sizes[SIZE_N], problem->sizes[SIZE_K]};
    struct triangle factors[] = {lower_factor(problem->operands[SLOT_A]),
                                 upper_factor(problem->operands[SLOT_A])};
    for (int i = 0; i < 2; i++) {
        struct triangle by = factors[is_transposed(problem, MODE_TRANS_A) ? 1 - i : i];
        by.transposition = problem->modes[MODE_TRANS_A];
        divide(problem->operands[SLOT_B], shape, rocblas_side_left, by);
    }
}

/* Inverts a matrix that must stay as it is. Returns LAPACK's info. */
static int factorise_and_invert(const struct call *problem)
{
    int64_t order = problem->sizes[SIZE_N];
    struct call copy = *problem;
    struct operand *factors = &copy.operands[SLOT_A];
    int info = 0, *pivots = library_scratch((size_t)order, sizeof *pivots);
    factors->data = library_scratch((size_t)(order * order), (size_t)size_of(factors->type));
    factors->step = most_of(order, 1);
    copy.operands[SLOT_X] = (struct operand){pivots, .type = ELEMENT_INT32};
    matrix_convert(factors, &problem->operands[SLOT_A], (struct shape){order, order});
    copy.id = GETRF;
    lapack_run(&copy, (struct lapack_extras){.info = &info});
    invert(&copy);
    free(factors->data);
    free(pivots);
    return info;
}

/* Returns LAPACK's info. */
static int run_with_workspace(const struct call *problem)
{
    enum { BLOCK = 64 }; /* no less than LAPACK's, for which it wants so much for each column */
    const int64_t *sizes = problem->sizes;
    int64_t widest = most_of(most_of(sizes[SIZE_N], sizes[SIZE_K]), 1);
    int size = (int)least_of((BLOCK + 1) * widest, INT_MAX), info = 0;
    void *work = library_scratch((size_t)size, (size_t)size_of(problem->type));
    lapack_run(problem, (struct lapack_extras){work, size, &info});
    free(work);
    return info;
}

/* A wide matrix is factorised by rows, and OpenBLAS's complex kernels load the element after a
 * row's last. So they get a copy with a spare column. */
static int run_on_wider_copy(const struct call *problem)
{
    struct shape shape = {problem->sizes[SIZE_M], problem->sizes[SIZE_N]};
    struct call padded = *problem;
    struct operand *copy = &padded.operands[SLOT_A];
    copy->step = shape.rows;
    copy->data =
        library_scratch((size_t)(shape.rows * (shape.columns + 1)), (size_t)size_of(copy->type));
    matrix_convert(copy, &problem->operands[SLOT_A], shape);
    int info = run_with_workspace(&padded);
    matrix_convert(&problem->operands[SLOT_A], copy, shape);
    free(copy->data);
    return info;
}

void run_lapack(const struct call *problem)
{
    int info = 0;
    bool is_wide = problem->sizes[SIZE_M] > 0 && problem->sizes[SIZE_M] < problem->sizes[SIZE_N];
    if (problem->id == GELS && is_wide && is_complex(problem->type)) {
        info = run_on_wider_copy(problem);
    } else if (problem->id == GELS || problem->id == GEQRF) {
        info = run_with_workspace(problem);
    } else if (problem->id == GETRI) {
        invert(problem);
        info = first_zero_pivot(problem);
    } else if (problem->id == MATINV) {
        info = factorise_and_invert(problem);
    } else if (!problem->operands[SLOT_X].data && problem->id == GETRS) {
        solve_in_order(problem);
    } else if (!problem->operands[SLOT_X].data && problem->id == GETRF) {
        factorise_in_order(problem->operands[SLOT_A], problem->sizes[SIZE_N]);
        info = first_zero_pivot(problem);
    } else {
        lapack_run(problem, (struct lapack_extras){.info = &info});
    }
    ASSERT(info >= 0);
    if (problem->operands[SLOT_RESULT].data)
        *(int *)problem->operands[SLOT_RESULT].data = info;
}
