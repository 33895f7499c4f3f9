/* AMD's extended launches, which take events to time the kernel and flags. */
#ifndef ROSEHIP_HIP_EXT_H
#define ROSEHIP_HIP_EXT_H

#include <hip/hip_runtime.h>

#ifdef __cplusplus

#include <tuple>
#include <type_traits>

namespace hip_impl
{
/* Calling this converts each argument to the type of the kernel's parameter. */
template <class... Params> struct ExtLaunch {
    static void run(const void *kernel, dim3 grid, dim3 block, uint32_t sharedBytes,
                    hipStream_t stream, hipEvent_t start, hipEvent_t stop, uint32_t flags,
                    Params... params)
    {
        void *args[] = {(void *)&params..., nullptr};
        (void)hipExtLaunchKernel(kernel, grid, block, args, sharedBytes, stream, start, stop,
                                 static_cast<int>(flags));
    }
};

template <class... Params> ExtLaunch<Params...> extLaunchOf(void (*)(Params...));
} // namespace hip_impl

/* The default for Kernel lets the arguments choose among overloads and instances of a template. */
template <class... Args, class Kernel = void (*)(Args...)>
void hipExtLaunchKernelGGL(Kernel kernel, dim3 grid, dim3 block, uint32_t sharedBytes,
                           hipStream_t stream, hipEvent_t start, hipEvent_t stop, uint32_t flags,
                           Args... args)
{
    using Launch = decltype(hip_impl::extLaunchOf(kernel));
    Launch::run((const void *)kernel, grid, block, sharedBytes, stream, start, stop, flags,
                args...);
}

#endif

#endif
