#include "libraries/cublas/face.h"

cublasStatus_t cublas_status(hipblasStatus_t status)
{
    switch (status) {
    case HIPBLAS_STATUS_SUCCESS: return CUBLAS_STATUS_SUCCESS;
    case HIPBLAS_STATUS_NOT_INITIALIZED: return CUBLAS_STATUS_NOT_INITIALIZED;
    case HIPBLAS_STATUS_ALLOC_FAILED: return CUBLAS_STATUS_ALLOC_FAILED;
    case HIPBLAS_STATUS_INVALID_VALUE: return CUBLAS_STATUS_INVALID_VALUE;
    case HIPBLAS_STATUS_NOT_SUPPORTED: return CUBLAS_STATUS_NOT_SUPPORTED;
    default: return CUBLAS_STATUS_EXECUTION_FAILED;
    }
}

int rocblas_mode(enum mode mode, int value)
{
    enum { MOST_VALUES = 3 };
    static const int values[MODE_COUNT][MOST_VALUES] = {
        [MODE_TRANS_A] = {rocblas_operation_none, rocblas_operation_transpose,
                          rocblas_operation_conjugate_transpose},
        [MODE_UPLO] = {rocblas_fill_lower, rocblas_fill_upper},
        [MODE_SIDE] = {rocblas_side_left, rocblas_side_right},
        [MODE_DIAG] = {rocblas_diagonal_non_unit, rocblas_diagonal_unit},
    };
    return (unsigned)value < MOST_VALUES ? values[mode == MODE_TRANS_B ? MODE_TRANS_A : mode][value]
                                         : 0;
}

enum element element_of_cuda_compute(cublasComputeType_t type, cudaDataType output)
{
    switch ((int)type) {
    case CUDA_R_16F:
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return ELEMENT_HALF;
    case CUDA_R_32F:
    case CUDA_C_32F:
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
        return output == CUDA_C_32F ? ELEMENT_FLOAT_COMPLEX : ELEMENT_FLOAT;
    case CUDA_R_64F:
    case CUDA_C_64F:
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return output == CUDA_C_64F ? ELEMENT_DOUBLE_COMPLEX : ELEMENT_DOUBLE;
    case CUDA_R_32I:
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return ELEMENT_INT32;
    default: return ELEMENT_INVALID;
    }
}

/* cuBLAS too says which argument it refuses, and many programs look at no status. */
static void report_culprit(const struct call *call, struct verdict verdict)
{
    const char *step =
        verdict.culprit->kind == OPERAND_VECTOR ? "the increment of " : "the leading dimension of ";
    library_report("%s: %s%s is not valid", call->name, verdict.blames_step ? step : "",
                   verdict.culprit->name);
}

/* An update of a triangle takes either transposition for the one that it has. */
static void settle_transposition(struct call *call)
{
    const struct routine *routine = routine_of(call);
    int *mode = &call->modes[MODE_TRANS_A];
    if (routine->level == LEVEL_3 && routine->transposition_rule != TRANSPOSE_ANY &&
        *mode > rocblas_operation_none)
        *mode = routine->transposition_rule == TRANSPOSE_PLAIN
                    ? rocblas_operation_transpose
                    : rocblas_operation_conjugate_transpose;
}

cublasStatus_t cublas_enter(cublasHandle_t handle, struct call *call, int *out_blame)
{
    enum { LARGEST_INVERSE = 32 };
    if ((!out_blame && has_blame(routine_of(call))) ||
        (call->id == MATINV && call->sizes[SIZE_N] > LARGEST_INVERSE))
        return CUBLAS_STATUS_INVALID_VALUE;
    for (enum mode mode = 0; mode < MODE_COUNT; mode++)
        call->modes[mode] = rocblas_mode(mode, call->modes[mode]);
    settle_transposition(call);
    struct verdict verdict = blas_enter(handle, call);
    if (verdict.culprit)
        report_culprit(call, verdict);
    if (out_blame)
        *out_blame = -culprit_position(call, verdict);
    return cublas_status_of(verdict.status);
}
