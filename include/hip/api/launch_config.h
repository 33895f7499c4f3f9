/* HIP 7.0's launches that take their configuration as a struct, written over those of 6.3. */
#ifndef ROSEHIP_API_LAUNCH_CONFIG_H
#define ROSEHIP_API_LAUNCH_CONFIG_H

#include <hip/api/per_thread.h>

/* Only hipLaunchAttributeCooperative has an effect; the others are hints. */
typedef struct hipLaunchAttribute_st {
    hipLaunchAttributeID id;
    char pad[8 - sizeof(hipLaunchAttributeID)];
    union {
        hipLaunchAttributeValue val, value;
    };
} hipLaunchAttribute;

typedef struct hipLaunchConfig_st {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    hipStream_t stream;
    hipLaunchAttribute *attrs;
    unsigned int numAttrs;
} hipLaunchConfig_t;

typedef struct HIP_LAUNCH_CONFIG_st {
    unsigned int gridDimX, gridDimY, gridDimZ;
    unsigned int blockDimX, blockDimY, blockDimZ;
    unsigned int sharedMemBytes;
    hipStream_t hStream;
    hipLaunchAttribute *attrs;
    unsigned int numAttrs;
} HIP_LAUNCH_CONFIG;

static inline int __hipAsksToCooperate(const hipLaunchAttribute *attributes, unsigned int count)
{
    int asks = 0;
    for (unsigned int i = 0; i < count; i++)
        if (attributes[i].id == hipLaunchAttributeCooperative)
            asks = attributes[i].val.cooperative;
    return asks;
}

static inline hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *config, const void *kernel,
                                            void **args)
{
    if (!config || (config->numAttrs && !config->attrs) || config->dynamicSmemBytes > UINT_MAX)
        return hipErrorInvalidValue;
    if (__hipAsksToCooperate(config->attrs, config->numAttrs))
        return hipLaunchCooperativeKernel(kernel, config->gridDim, config->blockDim, args,
                                          (unsigned int)config->dynamicSmemBytes, config->stream);
    return hipLaunchKernel(kernel, config->gridDim, config->blockDim, args,
                           config->dynamicSmemBytes, config->stream);
}

static inline hipError_t hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG *config,
                                              hipFunction_t function, void **args, void **extra)
{
    const HIP_LAUNCH_CONFIG *c = config;
    if (!c || (c->numAttrs && !c->attrs))
        return hipErrorInvalidValue;
    if (__hipAsksToCooperate(c->attrs, c->numAttrs))
        return hipModuleLaunchCooperativeKernel(function, c->gridDimX, c->gridDimY, c->gridDimZ,
                                                c->blockDimX, c->blockDimY, c->blockDimZ,
                                                c->sharedMemBytes, c->hStream, args);
    return hipModuleLaunchKernel(function, c->gridDimX, c->gridDimY, c->gridDimZ, c->blockDimX,
                                 c->blockDimY, c->blockDimZ, c->sharedMemBytes, c->hStream, args,
                                 extra);
}

#ifdef __cplusplus
template <class... Params, class... Args>
hipError_t hipLaunchKernelEx(const hipLaunchConfig_t *config, void (*kernel)(Params...),
                             Args &&...args)
{
    /* The call converts each argument to the type of the kernel's parameter. */
    return [&](Params... params) {
        void *pointers[] = {(void *)&params..., nullptr};
        return hipLaunchKernelExC(config, (const void *)kernel, pointers);
    }(static_cast<Args &&>(args)...);
}
#endif

#endif
