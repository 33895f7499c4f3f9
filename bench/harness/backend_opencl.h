// OpenCL, on the first platform's CPU device. A device pointer is a cl_mem in disguise.
// PRELUDE_FILE and KERNEL_FILE are the quoted paths of prelude.cl and the workload's kernel.h.
#ifndef ROSEHIP_BENCH_BACKEND_OPENCL_H
#define ROSEHIP_BENCH_BACKEND_OPENCL_H

#include "host_types.h"
#include "timing.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

// Calls a clCreate function, which reports through its last argument.
template <class Create, class... Args> auto create(Create function, Args... args)
{
    cl_int status;
    const auto object = function(args..., &status);
    check_call("cannot create an OpenCL object", status);
    return object;
}

inline struct OpenCL {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;

    OpenCL()
    {
        cl_platform_id platform;
        CHECK_CALL(clGetPlatformIDs(1, &platform, nullptr));
        CHECK_CALL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
        context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
        queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
    }
} cl;

template <class... Args> cl_kernel build_kernel(const char *name, Args... args)
{
    const char *source = "#include \"" PRELUDE_FILE "\"\n#include \"" KERNEL_FILE "\"\n";
    const cl_program program = create(clCreateProgramWithSource, cl.context, 1, &source, nullptr);
    const char *options = "-cl-std=CL3.0 -cl-uniform-work-group-size";
    if (const cl_int status = clBuildProgram(program, 1, &cl.device, options, nullptr, nullptr)) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr);
        fail(log, status);
    }
    const cl_kernel kernel = create(clCreateKernel, program, name);
    cl_uint index = 0;
    (CHECK_CALL(clSetKernelArg(kernel, index++, sizeof args, &args)), ...);
    return kernel;
}

// The first launch builds the kernel, as Rosehip's does, and sets its arguments for good.
template <class... Args> auto bind_kernel(const char *name, dim3 grid, dim3 block, Args... args)
{
    const size_t local[] = {block.x, block.y, block.z};
    const size_t global[] = {grid.x * local[0], grid.y * local[1], grid.z * local[2]};
    const cl_uint rank = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
    return [=] {
        static const cl_kernel kernel = build_kernel(name, args...); // a workload has only one
        CHECK_CALL(clEnqueueNDRangeKernel(cl.queue, kernel, rank, nullptr, global, local, 0,
                                          nullptr, nullptr));
    };
}
#define KERNEL(name, ...) bind_kernel(#name, __VA_ARGS__)

inline void synchronize()
{
    CHECK_CALL(clFinish(cl.queue));
}

inline void *allocate(size_t bytes)
{
    return create(clCreateBuffer, cl.context, CL_MEM_READ_WRITE, bytes, nullptr);
}

inline void upload(void *device, const void *host, size_t bytes)
{
    CHECK_CALL(
        clEnqueueWriteBuffer(cl.queue, cl_mem(device), true, 0, bytes, host, 0, nullptr, nullptr));
    synchronize();
}

inline void download(void *host, void *device, size_t bytes)
{
    CHECK_CALL(
        clEnqueueReadBuffer(cl.queue, cl_mem(device), true, 0, bytes, host, 0, nullptr, nullptr));
}

#endif
