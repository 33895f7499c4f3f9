/* What nvcc accepts and Clang would not. */
// flags: --extended-lambda --expt-relaxed-constexpr -Wno-unused-variable
#include "cuda_check.h"

#include <type_traits>

#if !defined(__NVCC__) || !defined(__CUDACC_EXTENDED_LAMBDA__) || __CUDA_ARCH_LIST__ != 800 ||     \
    defined(__HIP__)
#error "this should look like nvcc"
#endif

#pragma nv_diagnostic push
#pragma nv_diag_suppress 177

struct Counter {
    int count = 1;
    __host__ __device__ Counter &operator+=(int more);
    __device__ int thread() const;
    template <int n> static __device__ int times(int x) { return n * x; }
};

Counter &Counter::operator+=(int more)
{
    count += more;
    return *this;
}

int Counter::thread() const
{
    return threadIdx.x;
}

template <class T> __device__ T twice(T x);
template <> int twice<int>(int x)
{
    return 2 * x;
}

int host_only()
{
    return 5;
}

#pragma nv_exec_check_disable
template <class F> __host__ __device__ int call(F function)
{
    return function();
}

__host__ __device__ int never_on_device()
{
    return call(host_only) + host_only();
}

__host__ __device__ int never_on_host()
{
    return blockDim.x;
}

template <class T> __global__ void mix(int *out, size_t wide)
{
    __shared__ T first[4], second;
    __device__ __shared__ int third;
    const int narrow[] = {wide};
#pragma unroll
    const int id = first->thread();
    first[id].count = T::times<1>(id) + first->times<0>(id);
    if (id == 0)
        second.count = third = narrow[0];
    [=] { first[id] += 10; }();
    __syncthreads();
    out[id] = twice(first[3 - id].count) + second.count + third + never_on_host();
}

/* The stores must stay in order, though their types differ. */
__global__ void pun(int *number, float *same)
{
    *number = 1;
    *same = 0;
    number[1] = *number;
}

template <class F> __global__ void tabulate(int *out, F function)
{
    out[threadIdx.x] = function(threadIdx.x);
}

template <class F> __host__ __device__ void launch(int *out, F function)
{
    static_assert(std::is_same<std::invoke_result_t<F, int>, int>::value, "");
    // clang-format off
    tabulate<F> << <dim3(1), 4 >> > (out, function);
    // clang-format on
}

int main(int argc, char **)
{
    int *out = managed_array<int>(4);
    mix<Counter><<<1, 4>>>(out, 100);
    CHECK_KERNELS();
    for (int i = 0; i < 4; i++)
        CHECK_EQ(out[i], 2 * (13 - i) + 200 + 4);
    CHECK_EQ(never_on_device(), 10);

    pun<<<1, 1>>>(out, (float *)out);
    CHECK_KERNELS();
    CHECK_EQ(out[1], 0);

    launch(out, [] __device__(int i) -> int { return __popc(i); });
    CHECK_KERNELS();
    CHECK_EQ(out[3], 2);

    int zeros[argc + 2] = {0};
    CHECK_EQ(zeros[2], 0);
    return check_status();
}

#pragma nv_diagnostic pop
