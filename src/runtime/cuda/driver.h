/* The driver API's entry points are as those of face.h, but leave the thread's last error alone. */
#ifndef ROSEHIP_RUNTIME_CUDA_DRIVER_H
#define ROSEHIP_RUNTIME_CUDA_DRIVER_H

#include "runtime/cuda/face.h"

#include <cuda.h>

/* Of the errors that calls give, only these have no number in the driver API. */
static inline hipError_t driver_result(hipError_t result)
{
    if (result == hipErrorInvalidDeviceFunction)
        return hipErrorInvalidHandle;
    bool is_runtimes =
        result >= hipErrorInvalidConfiguration && result <= hipErrorInvalidMemcpyDirection;
    return is_runtimes ? hipErrorInvalidValue : result;
}

#define CU(body, ...) CU_DESPITE_FAULT(cuda_fault() ?: (body), __VA_ARGS__)

#define CU_DESPITE_FAULT(body, ...)                                                                \
    __extension__({                                                                                \
        hipError_t cu_last = this_thread.last_error;                                               \
        CUresult cu_result = CUDA_UNKEPT(driver_result(body), __VA_ARGS__);                        \
        this_thread.last_error = cu_last;                                                          \
        cu_result;                                                                                 \
    })

#endif
