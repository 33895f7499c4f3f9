/* check.h for CUDA programs. */
#ifndef ROSEHIP_TESTS_CUDA_CHECK_H
#define ROSEHIP_TESTS_CUDA_CHECK_H

#include "check.h"

#include <cuda_runtime.h>

/* Most members of CUDA's structs are meant to be left 0. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* A call of the runtime API, the driver API or a library, which must succeed. It ends the test. */
#define CHECK_CUDA(...)                                                                            \
    (check_equal(__VA_ARGS__, 0, #__VA_ARGS__, __FILE__, __LINE__) ? (void)0 : exit(1))

/* Reads the error of the latest launch, and waits for the device. */
#define CHECK_KERNELS() (CHECK_CUDA(cudaGetLastError()), CHECK_CUDA(cudaDeviceSynchronize()))

/* A call that must give this error, and leave it as the last one. */
#define CHECK_FAILS(call, error) (CHECK_EQ(call, error), CHECK_EQ(cudaGetLastError(), error))

#ifdef __cplusplus
/* Zeroed managed memory. */
template <class T> T *managed_array(size_t count)
{
    T *array;
    CHECK_CUDA(cudaMallocManaged(&array, count * sizeof(T)));
    memset((void *)array, 0, count * sizeof(T));
    return array;
}
#endif

#endif
