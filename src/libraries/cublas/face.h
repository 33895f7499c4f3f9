/* cuBLAS's entry points are a face on rocBLAS's core. Those of the routines are generated: each
 * fills in a call with cuBLAS's values for its modes, and passes it to cublas_enter. */
#ifndef ROSEHIP_LIBRARIES_CUBLAS_FACE_H
#define ROSEHIP_LIBRARIES_CUBLAS_FACE_H

#include "libraries/blas/enter.h"
#include "libraries/common/cuda.h"

#include <cublas_api.h>

/* `out_blame` is that of the routines that have a PARAMETER_BLAME. */
cublasStatus_t cublas_enter(cublasHandle_t handle, struct call *call, int *out_blame);

cublasStatus_t cublas_status(hipblasStatus_t status);

static inline cublasStatus_t cublas_status_of(rocblas_status status)
{
    return cublas_status(hipblas_status(status));
}

/* rocBLAS's value for one of cuBLAS's, or 0 if it names none. */
int rocblas_mode(enum mode mode, int value);

static inline enum element element_of_cuda(cudaDataType type)
{
    return element_of_hip((hipDataType)type);
}

/* The element in which a product into `output` is summed. `type` may also be a cudaDataType. */
enum element element_of_cuda_compute(cublasComputeType_t type, cudaDataType output);

/* The members of a call for a gemm's compute type. */
#define COMPUTED_IN(compute, output)                                                               \
    .type = element_of_cuda_compute(compute, output),                                              \
    .cuda.compute_type = (compute) >= CUBLAS_COMPUTE_16F ? (uint8_t)(compute) : 0

#endif
