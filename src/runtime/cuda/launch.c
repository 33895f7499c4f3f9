/* Launching kernels. See per_thread.c. */
#include "runtime/cuda/face.h"

#include "runtime/core/module/launch.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
unsigned int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                         cudaStream_t stream)
{
    return __hipPushCallConfiguration(grid, block, sharedBytes, ordered(stream));
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                             size_t sharedBytes, cudaStream_t stream)
{
    return CUDA(launch_stub(kernel, grid, block, args, sharedBytes, ordered(stream), 0), kernel,
                grid, block, args, sharedBytes, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                                        size_t sharedBytes, cudaStream_t stream)
{
    return CUDA(
        launch_stub(kernel, grid, block, args, sharedBytes, ordered(stream), COMMAND_COOPERATIVE),
        kernel, grid, block, args, sharedBytes, stream);
}

/* Adds to the command's flags. Kernels never overlap in a stream, so most attributes are hints. */
static hipError_t read_launch_attribute(const cudaLaunchAttribute *attribute, uint32_t *flags)
{
    const cudaLaunchAttributeValue *value = &attribute->val;
    if (attribute->id == cudaLaunchAttributeCooperative && value->cooperative)
        *flags |= COMMAND_COOPERATIVE;
    if (attribute->id == cudaLaunchAttributeClusterDimension &&
        (value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) > 1) {
        report("clusters of blocks (cudaLaunchAttributeClusterDimension) are not implemented");
        return hipErrorNotSupported;
    }
    if (attribute->id == cudaLaunchAttributeDeviceUpdatableKernelNode)
        return hipErrorNotSupported;
    return attribute->id > cudaLaunchAttributePreferredSharedMemoryCarveout ? hipErrorInvalidValue
                                                                            : hipSuccess;
}

static hipError_t launch_configured(const cudaLaunchConfig_t *config, const void *stub, void **args)
{
    uint32_t flags = 0;
    if (!config || (config->numAttrs && !config->attrs))
        return hipErrorInvalidValue;
    for (unsigned i = 0; i < config->numAttrs; i++)
        TRY(read_launch_attribute(&config->attrs[i], &flags));
    hipStream_t stream = ordered(config->stream);
    TRY(launch_stub(stub, config->gridDim, config->blockDim, args, config->dynamicSmemBytes, stream,
                    flags));
    /* These events may come as late as the kernel's end. */
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeProgrammaticEvent)
            TRY(hipEventRecord(attribute->val.programmaticEvent.event, stream));
        else if (attribute->id == cudaLaunchAttributeLaunchCompletionEvent)
            TRY(hipEventRecord(attribute->val.launchCompletionEvent.event, stream));
    }
    return hipSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel, void **args)
{
    return CUDA(launch_configured(config, kernel, args), config, kernel, args);
}

cudaError_t cudaLaunchCooperativeKernelMultiDevice(cudaLaunchParams *launches, unsigned int count,
                                                   unsigned int flags)
{
    return CUDA(hipLaunchCooperativeKernelMultiDevice(TWIN(launches), (int)count, flags), launches,
                count, flags);
}
