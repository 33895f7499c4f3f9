/* cuBLAS's functions for handles, and its others that are no routines. */
#include "libraries/cublas/face.h"

#include <cuda_runtime_api.h>
#include <rocblas/rocblas.h>

/* Declares `handle`, or returns. */
#define FIND_HANDLE(given, is_valid)                                                               \
    struct handle *handle = handle_find(given);                                                    \
    if (!handle)                                                                                   \
        return CUBLAS_STATUS_NOT_INITIALIZED;                                                      \
    if (!(is_valid))                                                                               \
    return CUBLAS_STATUS_INVALID_VALUE

cublasStatus_t cublasCreate_v2(cublasHandle_t *out_handle)
{
    if (!out_handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    rocblas_status status = rocblas_create_handle((rocblas_handle *)out_handle);
    if (status != rocblas_status_success)
        return status == rocblas_status_memory_error ? CUBLAS_STATUS_ALLOC_FAILED
                                                     : CUBLAS_STATUS_NOT_INITIALIZED;
    struct handle *handle = handle_find(*out_handle);
    handle->cuda.is_from_cuda = true;
    handle->atomics_mode = rocblas_atomics_not_allowed;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
    return cublas_status_of(rocblas_destroy_handle((rocblas_handle)handle));
}

cublasHandle_t __rosehip_cublas_handle(void)
{
    static _Atomic(cublasHandle_t) shared;
    cublasHandle_t made, earlier = NULL;
    if (!shared && cublasCreate_v2(&made) == CUBLAS_STATUS_SUCCESS &&
        !atomic_compare_exchange_strong(&shared, &earlier, made))
        cublasDestroy_v2(made);
    return shared;
}

cublasStatus_t *__rosehip_cublas_error(void)
{
    static _Thread_local cublasStatus_t error;
    return &error;
}

/* ---- Settings ---- */

#define DEFINE_SETTING(Name, Type, field, is_valid)                                                \
    cublasStatus_t cublasSet##Name(cublasHandle_t given, Type value)                               \
    {                                                                                              \
        FIND_HANDLE(given, is_valid);                                                              \
        handle->field = (__typeof__(handle->field))value;                                          \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t cublasGet##Name(cublasHandle_t given, Type *out_value)                          \
    {                                                                                              \
        FIND_HANDLE(given, out_value);                                                             \
        *out_value = (Type)handle->field;                                                          \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }

DEFINE_SETTING(Stream_v2, cudaStream_t, stream, true)
DEFINE_SETTING(PointerMode_v2, cublasPointerMode_t, pointer_mode,
               (unsigned)value <= CUBLAS_POINTER_MODE_DEVICE)
DEFINE_SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode,
               (unsigned)value <= CUBLAS_ATOMICS_ALLOWED)
DEFINE_SETTING(MathMode, cublasMath_t, cuda.math_mode,
               (unsigned)value < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION)
DEFINE_SETTING(SmCountTarget, int, multiprocessor_target, value >= 0)

/* No routine needs it. */
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t given, void *workspace, size_t size)
{
    FIND_HANDLE(given, true);
    handle->workspace_size = workspace ? size : 0;
    return CUBLAS_STATUS_SUCCESS;
}

/* ---- Copies ---- */

/* cuBLAS looks at the steps even of an empty copy. */
static cublasStatus_t status_of_copy(bool has_sizes, rocblas_status status)
{
    if (!has_sizes)
        return CUBLAS_STATUS_INVALID_VALUE;
    return status == rocblas_status_success ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

/* What follows `Int` is the argument for the stream, if there is one. */
#define DEFINE_COPIES(vector, matrix, twin, Int, ...)                                              \
    cublasStatus_t vector(Int n, Int size, const void *x, Int incx, void *y,                       \
                          Int incy __VA_OPT__(, cudaStream_t) __VA_ARGS__)                         \
    {                                                                                              \
        return status_of_copy(n >= 0 && size > 0 && incx > 0 && incy > 0,                          \
                              twin(1, n, size, x, incx, y, incy __VA_OPT__(, ) __VA_ARGS__));      \
    }                                                                                              \
    cublasStatus_t matrix(Int rows, Int columns, Int size, const void *a, Int lda, void *b,        \
                          Int ldb __VA_OPT__(, cudaStream_t) __VA_ARGS__)                          \
    {                                                                                              \
        return status_of_copy(                                                                     \
            rows >= 0 && columns >= 0 && size > 0 && lda > 0 && ldb > 0,                           \
            twin(rows, columns, size, a, lda, b, ldb __VA_OPT__(, ) __VA_ARGS__));                 \
    }
#define DEFINE_BOTH_COPIES(Verb, verb, Int, suffix)                                                \
    DEFINE_COPIES(cublas##Verb##Vector##suffix, cublas##Verb##Matrix##suffix,                      \
                  rocblas_##verb##_matrix_64, Int)                                                 \
    DEFINE_COPIES(cublas##Verb##VectorAsync##suffix, cublas##Verb##MatrixAsync##suffix,            \
                  rocblas_##verb##_matrix_async_64, Int, stream)

DEFINE_BOTH_COPIES(Set, set, int, )
DEFINE_BOTH_COPIES(Get, get, int, )
DEFINE_BOTH_COPIES(Set, set, int64_t, _64)
DEFINE_BOTH_COPIES(Get, get, int64_t, _64)

/* ---- Versions and names ---- */

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *out_version)
{
    (void)handle;
    if (!out_version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *out_version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *out_value)
{
    return tell_version_part(type, out_value, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH)
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_INVALID_VALUE;
}

size_t cublasGetCudartVersion(void)
{
    return CUDART_VERSION;
}

#define STATUS(name, meaning) [CUBLAS_STATUS_##name] = {"CUBLAS_STATUS_" #name, meaning}
static const struct {
    const char *name, *meaning;
} statuses[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the handle is not valid, or the library could not start"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "an argument is not valid"),
    STATUS(ARCH_MISMATCH, "the device lacks what the call needs"),
    STATUS(MAPPING_ERROR, "the device's memory could not be reached"),
    STATUS(EXECUTION_FAILED, "the work could not be given to the device"),
    STATUS(INTERNAL_ERROR, "the library failed"),
    STATUS(NOT_SUPPORTED, "the call is not supported with these arguments"),
    STATUS(LICENSE_ERROR, "a licence is missing"),
};

static bool is_status(cublasStatus_t status)
{
    return (size_t)status < COUNT_OF(statuses) && statuses[status].name;
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return is_status(status) ? statuses[status].name : "unrecognized status";
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return is_status(status) ? statuses[status].meaning : "unrecognized status";
}
