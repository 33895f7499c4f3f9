/* cuBLAS's older interface, which has no handles. Modes are letters, scalars are values, and a
 * routine's status waits for cublasGetError. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names to different functions: include only one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

__CUDA_BEGIN_API

static inline cublasStatus_t cublasInit(void)
{
    return __rosehip_cublas_handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

/* The handle stays, for other threads and for later. */
static inline cublasStatus_t cublasShutdown(void)
{
    return cublasSetStream_v2(__rosehip_cublas_handle(), 0);
}

static inline cublasStatus_t cublasGetError(void)
{
    cublasStatus_t status = *__rosehip_cublas_error();
    *__rosehip_cublas_error() = CUBLAS_STATUS_SUCCESS;
    return status;
}

static inline cublasStatus_t cublasGetVersion(int *version)
{
    return cublasGetVersion_v2(0, version);
}

static inline cublasStatus_t cublasAlloc(int n, int elemSize, void **memory)
{
    if (n <= 0 || elemSize <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    return cudaMalloc(memory, (size_t)n * (size_t)elemSize) ? CUBLAS_STATUS_ALLOC_FAILED
                                                            : CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasFree(void *memory)
{
    return cudaFree(memory) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasSetKernelStream(cudaStream_t stream)
{
    return cublasSetStream_v2(__rosehip_cublas_handle(), stream);
}

static inline void __cublas_keep(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        *__rosehip_cublas_error() = status;
}

/* The place of a letter, in either case, among the small `letters`, or their count. */
static inline int __cublas_mode(char letter, const char *letters)
{
    int place = 0;
    while (letters[place] && letters[place] != (letter | ('a' - 'A')))
        place++;
    return place;
}

#include <detail/cublas_older.h>

__CUDA_END_API

#endif
