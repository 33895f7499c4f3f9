// Global atomics whose result is unused, beside their _system forms, which are never deferred.
#include "../tests/support/check.h"
#include "timing.h"

#include <hip/hip_runtime.h>

constexpr unsigned kThreads = 256, kCount = 1 << 23;

template <bool System, class T> static __device__ void add(T *address, T value)
{
    if constexpr (System)
        atomicAdd_system(address, value);
    else
        atomicAdd(address, value);
}

template <bool System> static __global__ void scatter(unsigned *bins, unsigned mask)
{
    unsigned x = (blockIdx.x * kThreads + threadIdx.x) * 0x9e3779b9;
    x = (x ^ x >> 15) * 0x85ebca6b;
    add<System>(&bins[(x ^ x >> 13) & mask], 1U);
}

template <bool System> static __global__ void each_its_own(unsigned *bins, unsigned)
{
    add<System>(&bins[blockIdx.x * kThreads + threadIdx.x], 1U);
}

template <bool System> static __global__ void one_sum(unsigned *bins, unsigned)
{
    add<System>(reinterpret_cast<float *>(bins), float(threadIdx.x));
}

using Kernel = void (*)(unsigned *, unsigned);

static void measure(const char *what, Kernel usual, Kernel system, unsigned *bins, unsigned count)
{
    const auto time = [=](Kernel kernel) {
        return best_time([=] {
            kernel<<<kCount / kThreads, kThreads>>>(bins, count - 1);
            CHECK_HIP(hipDeviceSynchronize());
        });
    };
    const double ns = time(usual);
    printf("atomics, %s %u: %.2f ns a thread, %.1fx as fast as _system\n", what, count, ns / kCount,
           time(system) / ns);
}

int main()
{
    unsigned *bins;
    CHECK_HIP(hipMalloc(&bins, kCount * sizeof *bins));
    CHECK_HIP(hipMemset(bins, 0, kCount * sizeof *bins));
    for (const unsigned count : {1U << 8, 1U << 13, 1U << 15, 1U << 17, kCount})
        measure("at random among", scatter<false>, scatter<true>, bins, count);
    measure("in order among", each_its_own<false>, each_its_own<true>, bins, kCount);
    measure("float sums:", one_sum<false>, one_sum<true>, bins, 1);
    return check_status();
}
