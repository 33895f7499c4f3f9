/* What the entry points that launch kernels share. */
#ifndef ROSEHIP_RUNTIME_API_LAUNCH_H
#define ROSEHIP_RUNTIME_API_LAUNCH_H

#include "runtime/api/api.h"
#include "runtime/core/module/launch.h"

/* A launch in its most general form. The kernel is named by `function` if `by_handle`. */
struct request {
    const void *stub;
    hipFunction_t function;
    bool by_handle;
    dim3 grid, block;
    size_t shared;
    hipStream_t stream;
    void **params, **extra;
    hipEvent_t start, stop;
    uint32_t flags; /* the command's */
};

/* Finds the stream and the kernel, and checks the shape. See launch_describe. */
hipError_t request_describe(const struct request *request, struct stream **out_stream,
                            struct command *out_command);

#endif
