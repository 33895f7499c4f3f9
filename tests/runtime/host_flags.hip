// A kernel that loops until the host sets a flag never holds up the call that launches it, however
// quick its earlier launches were, and however it reads the flag.
// devices: cpu
// env: ROSEHIP_THREADS=2
#include "check.h"

#include <hip/hip_runtime.h>

constexpr int threads = 64, quick_launches = 40, held_launches = 3;

__device__ void watch_between_barriers(const int *flag)
{
    __shared__ int seen;
    do {
        __syncthreads();
        if (threadIdx.x == 0)
            seen = *flag;
        __syncthreads();
    } while (!seen);
}

__global__ void between_barriers(int *flag, int *)
{
    watch_between_barriers(flag);
}

__global__ void past_the_caches(int *flag, int *)
{
    while (!__builtin_nontemporal_load(flag))
        asm volatile("" ::: "memory");
}

// The store might change the flag, so the load stays in the loop.
__global__ void beside_a_store(int *flag, int *rounds)
{
    while (!*flag)
        rounds[threadIdx.x]++;
}

// Far more blocks than cores wait in the same way for the last one.
__global__ void for_the_last_block(int *flag)
{
    if (blockIdx.x == gridDim.x - 1)
        atomicExch_system(flag, 1);
    watch_between_barriers(flag);
}

int main()
{
    int *flag, *rounds;
    CHECK_HIP(hipHostMalloc(&flag, sizeof *flag, hipHostMallocCoherent));
    CHECK_HIP(hipMalloc(&rounds, threads * sizeof *rounds));
    for (auto kernel : {between_barriers, past_the_caches, beside_a_store}) {
        for (int launch = 0; launch < quick_launches + held_launches; launch++) {
            bool held = launch >= quick_launches;
            __atomic_store_n(flag, !held, __ATOMIC_SEQ_CST);
            kernel<<<1, threads>>>(flag, rounds);
            if (held)
                CHECK_ERROR(hipStreamQuery(nullptr), hipErrorNotReady);
            __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST);
            CHECK_HIP(hipDeviceSynchronize());
        }
    }
    *flag = 0;
    for_the_last_block<<<24, threads>>>(flag);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*flag, 1);
    return check_status();
}
