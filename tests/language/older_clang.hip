/* What ROCm 6.3's Clang accepts and later ones refuse or warn of. */
// flags: -std=c++17 -Wdeprecated -Werror
// waves: 32
#include <hip/hip_runtime.h>

#include "check.h"

#define STEPS 4
#define PORTABLE __host__ __device__ inline

namespace
{

template <class T> struct Box {
    T value;
    PORTABLE Box(T first, T second = 0) : value(first + second) {}
};
template <class T> __host__ __device__ Box(T) -> Box<long>;
#ifndef __clang_analyzer__ /* the linter is Clang without hipcc */
template <class T> __device__ Box(T, T) -> Box<short>;
#endif

/* A macro that names itself is expanded once. */
constexpr int bonus = 1;
#define bonus (bonus + 1)

template <class Body> __global__ void apply(int *out, Body body)
{
#pragma unroll STEPS
    for (int i = 0; i < STEPS; i++)
        *out += body();
}

/* The device takes the first branch, and the host the second. */
template <bool Launches> PORTABLE void add(int *out, int amount)
{
    if constexpr (!Launches)
        *out += amount + sizeof R"(<<<}")" + '{' - 123;
    else
        apply<<<1, 1>>>(out, [=] __device__ { return amount * bonus; });
}

template <class T> struct Launcher {
    T *out;
    int amount;
    PORTABLE Launcher(T *to, Box<int> box = {5}) : out{to}, amount{box.value} { again(); }
    PORTABLE void again();
};

template <class T> PORTABLE void Launcher<T>::again()
{
    const auto body = [copy = amount] __device__ { return copy; };
    hipLaunchKernelGGL(apply, 1, 1, 0, nullptr, out, body);
}

__global__ void on_device(int *out)
{
    add<false>(out, int(sizeof(Box(1).value) + sizeof(Box(1, 2).value)));
    out[1] = __LINE__;
}
constexpr int line_of_store = __LINE__ - 2;

} // namespace

int main()
{
    int *out;
    CHECK_HIP(hipMallocManaged(&out, 2 * sizeof *out));
    out[0] = 0;
    add<true>(out, 100);
    const Launcher<int> launcher(out);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(out[0], 820);
    out[0] = 0;
    on_device<<<1, 1>>>(out);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(out[0], 16);
    CHECK_EQ(out[1], line_of_store);
    CHECK_HIP(hipFree(out));
    return check_status();
}
