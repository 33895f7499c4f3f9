/* The launch forms other than <<<>>>, which both come down to it. */
#ifndef ROSEHIP_DEVICE_LAUNCH_H
#define ROSEHIP_DEVICE_LAUNCH_H

#include <hip/device/base.h>

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#ifndef HIP_SYMBOL
#define HIP_SYMBOL(name) name
#endif

#define hipLaunchKernelGGLInternal(kernel, grid, block, shared, stream, ...)                       \
    do {                                                                                           \
        kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);                              \
    } while (0)

/* The parentheses keep the commas of an expanded HIP_KERNEL_NAME within one argument. */
#define hipLaunchKernelGGL(kernel, ...) hipLaunchKernelGGLInternal((kernel), __VA_ARGS__)

/* HIP's first form: the kernel's first parameter is a hipLaunchParm, which the caller leaves out.
 * It overloads the C function of the same name. */
typedef int hipLaunchParm;

template <class... Parameters>
inline void hipLaunchKernel(void (*kernel)(hipLaunchParm, Parameters...), dim3 grid, dim3 block,
                            size_t shared, hipStream_t stream,
                            __rosehip::exactly<Parameters>... arguments)
{
    kernel<<<grid, block, shared, stream>>>(0, arguments...);
}

#endif
