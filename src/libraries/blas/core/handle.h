/* What a hipblasHandle_t or a rocblas_handle stands for. As on ROCm, each serves as the other. */
#ifndef ROSEHIP_LIBRARIES_BLAS_CORE_HANDLE_H
#define ROSEHIP_LIBRARIES_BLAS_CORE_HANDLE_H

#include "libraries/blas/core/call.h"
#include "libraries/common/object.h"

struct handle;

/* What differs between the CPU and NVIDIA. */
struct blas_backend {
    /* Loads the engine. May set `native`. */
    rocblas_status (*open)(struct handle *handle);
    void (*close)(struct handle *handle); /* optional, and only if `native` is set */
    /* The call is valid, and has something to do. `flags` are for the native call. */
    rocblas_status (*submit)(struct handle *handle, const struct call *call, uint32_t flags);
};

struct handle {
    struct object object;
    const struct blas_backend *backend;
    struct native_device device;
    void *native;
    hipStream_t stream;
    rocblas_pointer_mode pointer_mode;
    bool is_asking_sizes; /* calls only say how much workspace they would need, which is none */
    struct cuda_wishes cuda;

    /* These change nothing here, but can be read back. */
    rocblas_atomics_mode atomics_mode;
    rocblas_math_mode math_mode;
    rocblas_performance_metric metric;
    size_t workspace_size;
    bool has_users_workspace;
    int multiprocessor_target;
};

static inline rocblas_status status_of_error(hipError_t error)
{
    switch (error) {
    case hipSuccess: return rocblas_status_success;
    case hipErrorInvalidValue: return rocblas_status_invalid_value;
    case hipErrorOutOfMemory: return rocblas_status_memory_error;
    case hipErrorNotSupported: return rocblas_status_not_implemented;
    default: return rocblas_status_internal_error;
    }
}

/* Says why on stderr, and returns the status. */
static inline rocblas_status refuse_call(const struct call *call, const char *detail)
{
    library_refuse(call->name, detail);
    return rocblas_status_not_implemented;
}

#endif
