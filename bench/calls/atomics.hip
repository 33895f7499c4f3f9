// Global atomics whose result is unused, beside their _system forms, which are never deferred.
#include "timing.h"

#include <hip/hip_runtime.h>

#include <numeric>
#include <vector>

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

// Each thread adds 1, or for `one_sum` its index. A float sum that large is rounded, so it is held
// only to the right size.
static void check_total(const unsigned *bins, unsigned count, double threads)
{
    std::vector<unsigned> found(count);
    float sum;
    CHECK_CALL(hipMemcpy(found.data(), bins, count * sizeof *bins, hipMemcpyDeviceToHost));
    memcpy(&sum, found.data(), sizeof sum);
    if (count == 1)
        CHECK(std::abs(sum / (threads * (kThreads - 1) / 2) - 1) < 0.25);
    else
        CHECK(std::accumulate(found.begin(), found.end(), 0.0) == threads);
}

static double time_per_thread(Kernel kernel, unsigned *bins, unsigned count)
{
    const unsigned blocks = repeats(kCount / kThreads), threads = blocks * kThreads;
    const auto run = [=] {
        kernel<<<blocks, kThreads>>>(bins, count - 1);
        CHECK_CALL(hipDeviceSynchronize());
    };
    CHECK_CALL(hipMemset(bins, 0, count * sizeof *bins));
    run();
    check_total(bins, count, threads);
    return best_time(run) / threads;
}

static void row(const char *what, Kernel usual, Kernel system, unsigned *bins, unsigned count)
{
    const double time = time_per_thread(usual, bins, count);
    printf("| %s | %u | %.2f | %.1f |\n", what, count, time,
           time_per_thread(system, bins, count) / time);
}

int main()
{
    unsigned *bins;
    CHECK_CALL(hipMalloc(&bins, kCount * sizeof *bins));
    puts("| `atomicAdd` | Addresses | ns a thread | Speed over `_system` |\n|---|--:|--:|--:|");
    for (const unsigned count : {1U << 8, 1U << 13, 1U << 15, 1U << 17, kCount})
        row("integers, at random", scatter<false>, scatter<true>, bins, count);
    row("integers, in order", each_its_own<false>, each_its_own<true>, bins, kCount);
    row("floats", one_sum<false>, one_sum<true>, bins, 1);
}
