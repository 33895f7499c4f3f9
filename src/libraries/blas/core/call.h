/* One call of a routine, whichever face it came through. It is a batch of problems of one shape. */
#ifndef ROSEHIP_LIBRARIES_BLAS_CORE_CALL_H
#define ROSEHIP_LIBRARIES_BLAS_CORE_CALL_H

#include "libraries/blas/core/routine.h"

#include <rocblas/internal/rocblas-types.h>

enum batching { BATCH_NONE, BATCH_OF_POINTERS, BATCH_STRIDED, BATCHING_COUNT };

struct operand {
    void *data;
    int64_t step, stride; /* in elements */
    enum element type;
    bool is_held; /* it was on the host, and the call has a copy */
};

/* Room for alpha and beta, or for the five values of rotm in their place. */
enum { HELD_SCALARS = 3 };

/* What a CUDA program has asked of the arithmetic, in cuBLAS's values. They let cuBLAS round more,
 * and change nothing on the CPU. A compute type of 0 is the call's own type. */
struct cuda_wishes {
    bool is_from_cuda;
    uint8_t math_mode, compute_type;
};

struct call {
    const char *name; /* the entry point's */
    enum routine_id id;
    enum element type; /* of the function's name or, in an Ex form, the compute type */
    enum batching batching;
    bool is_64, is_ex;
    bool has_own_output;    /* rocBLAS's gemm_ex, whose D is not its C */
    bool has_bad_algorithm; /* hipBLAS names only one */
    bool pointers_on_host;
    struct cuda_wishes cuda;
    int modes[MODE_COUNT]; /* rocBLAS's values, which are hipBLAS's */
    int64_t sizes[SIZE_COUNT];
    int64_t batch_count;
    struct operand operands[SLOT_COUNT];
    double complex held[HELD_SCALARS];
};

static inline const struct routine *routine_of(const struct call *call)
{
    return &routines[call->id];
}

static inline bool is_transposed(const struct call *call, enum mode mode)
{
    return call->modes[mode] != rocblas_operation_none;
}

static inline bool is_upper(const struct call *call)
{
    return call->modes[MODE_UPLO] == rocblas_fill_upper;
}

static inline bool call_has(const struct call *call, const struct parameter *parameter)
{
    return !parameter->is_rocblas_ex || call->has_own_output;
}

static inline bool may_be_null(const struct call *call, const struct parameter *parameter)
{
    bool is_detail = parameter->kind == (call->id == GELS ? OPERAND_INFO : OPERAND_PIVOTS);
    return parameter->is_optional || (is_detail && call->cuda.is_from_cuda);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument names a variable.
#define FOR_OPERANDS(parameter, call)                                                              \
    FOR_PARAMETERS (parameter, routine_of(call))                                                   \
        if (is_operand(parameter) && call_has(call, parameter))

/* NULL if the routine has no operand in that slot. */
const struct parameter *call_parameter(const struct call *call, enum slot slot);

/* Which of the call's sizes an extent stands for. */
enum extent call_resolve(const struct call *call, enum extent extent);
int64_t call_extent(const struct call *call, enum extent extent);

/* Of an operand as it is stored. */
struct shape {
    int64_t rows, columns;
};
struct shape call_shape(const struct call *call, const struct parameter *parameter);

/* The least leading dimension of a matrix, which is less than its rows for a band. */
int64_t call_stored_rows(const struct call *call, const struct parameter *parameter);

static inline bool lies_on_host(const struct call *call, const struct parameter *parameter)
{
    return call->pointers_on_host && parameter->kind <= OPERAND_RESULT;
}

static inline bool is_indirect(const struct call *call, const struct parameter *parameter)
{
    return call->batching == BATCH_OF_POINTERS && has_pointer_array(parameter);
}

static inline void *call_data(const struct call *call, enum slot slot)
{
    const struct operand *operand = &call->operands[slot];
    return operand->is_held ? (void *)&call->held[slot] : operand->data;
}

/* Whether all problems of the batch have the same operand in that slot. */
static inline bool is_common_to_batch(const struct call *call, enum slot slot)
{
    return call->batching != BATCH_OF_POINTERS && call->operands[slot].stride == 0;
}

/* Alpha and beta are 1 where the routine has none, and alpha is 0 if there is nothing to sum. */
struct factors {
    double complex alpha, beta;
};
/* This thread can read the call's scalars. */
struct factors call_factors(const struct call *call);

static inline bool is_scaled_away(const struct parameter *parameter, struct factors factors)
{
    return (parameter->scale == SCALE_ALPHA && factors.alpha == 0) ||
           (parameter->scale == SCALE_BETA && factors.beta == 0);
}

/* What the call does to an operand, if it does anything. */
bool call_touches(const struct call *call, const struct parameter *parameter,
                  struct factors factors, enum native_access *out_access);

/* One problem of the batch, as a call of its own that points into `call`. This thread can read the
 * arrays of pointers. */
struct call call_problem(const struct call *call, int64_t index);

/* Leaves of a problem only `count` rows or columns of one of its sizes, from `first` on. */
void call_narrow(struct call *problem, enum extent size, int64_t first, int64_t count);

/* Of a problem. A vector's first element is its last in memory if its step is negative. */
struct line call_vector(const struct call *problem, enum slot slot);

static inline void *matrix_at(const struct operand *matrix, int64_t row, int64_t column)
{
    return (char *)matrix->data + (row + column * matrix->step) * size_of(matrix->type);
}

static inline struct line matrix_column(const struct operand *matrix, int64_t column)
{
    return (struct line){matrix_at(matrix, 0, column), 1, matrix->type};
}

/* regions.c: a native routine's list_regions, for arguments that start with a call. */
void call_list_regions(const void *call, native_touch *touch);

#endif
