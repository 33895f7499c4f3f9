// flags: -std=c++17 -w
/* NVIDIA's libcu++, whose atomics and barriers are inline PTX. */
#include "cuda_check.h"

#if __has_include(<cuda/barrier>)
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/complex>

constexpr int kBlocks = 3, kThreads = 64;

struct Results {
    cuda::atomic<int, cuda::thread_scope_device> sum;
    cuda::std::atomic<char> bits;
    int inputs[kThreads];
    float real;
};

__global__ void run(Results *results)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int copies[kThreads];
    const int t = threadIdx.x;
    if (t == 0)
        init(&barrier, kThreads);
    __syncthreads();
    cuda::memcpy_async(copies + t, results->inputs + t, sizeof(int), barrier);
    barrier.arrive_and_wait();
    results->sum.fetch_add(t * copies[kThreads - 1 - t], cuda::memory_order_relaxed);
    results->bits.fetch_or(1 << t % 7);
    const cuda::std::complex<float> z(3, 4);
    if (t == 0 && blockIdx.x == 0)
        results->real = (z * z).real();
}

int main()
{
    Results *results = managed_array<Results>(1);
    int sum = 0;
    for (int t = 0; t < kThreads; t++) {
        results->inputs[t] = t;
        sum += kBlocks * t * (kThreads - 1 - t);
    }
    run<<<kBlocks, kThreads>>>(results);
    CHECK_KERNELS();
    CHECK_EQ(results->sum, sum);
    CHECK_EQ(results->bits, 127);
    CHECK_EQ(results->real, -7);
    return check_status();
}
#else
int main()
{
    return 77;
}
#endif
