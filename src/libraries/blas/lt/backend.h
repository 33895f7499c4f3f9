/* What a hipblasLtHandle_t stands for, and what differs between the CPU and NVIDIA. */
#ifndef ROSEHIP_LIBRARIES_BLAS_LT_BACKEND_H
#define ROSEHIP_LIBRARIES_BLAS_LT_BACKEND_H

#include "libraries/blas/enter.h"
#include "libraries/blas/lt/task.h"

struct lt_handle {
    struct object object;
    const struct lt_backend *backend;
    struct native_device device;
    void *native;
};

/* Tasks are valid, and have something to do. */
struct lt_backend {
    /* Loads the engine. May set `native`. */
    hipblasStatus_t (*open)(struct lt_handle *handle);
    void (*close)(struct lt_handle *handle); /* only if `native` is set */
    /* Optional: whether it can do a product whose matrices are not yet known, and how much of the
     * task's workspace that would use. */
    hipblasStatus_t (*ask)(struct lt_handle *handle, const struct task *task, size_t *out_size);
    hipblasStatus_t (*submit)(struct lt_handle *handle, const struct task *task,
                              hipStream_t stream);
};

extern const struct lt_backend lt_on_cpu, lt_on_nvidia;

/* NULL unless it is open. */
struct lt_handle *lt_handle_find(const void *handle);

static inline hipblasStatus_t lt_status(hipError_t error)
{
    return hipblas_status(status_of_error(error));
}

#endif
