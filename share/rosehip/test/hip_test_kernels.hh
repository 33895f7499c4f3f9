// Element-wise kernels that HIP's tests expect in namespace HipTest. Any grid covers the array.
#pragma once

#include <hip/hip_runtime.h>

namespace HipTest
{

template <typename Body> __device__ void forEachElement(size_t count, bool backwards, Body body)
{
    size_t step = size_t(gridDim.x) * blockDim.x;
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += step)
        body(backwards ? count - 1 - i : i);
}

template <typename T> __global__ void vectorADD(const T *a, const T *b, T *out, size_t count)
{
    forEachElement(count, false, [&](size_t i) { out[i] = a[i] + b[i]; });
}

template <typename T> __global__ void vectorSUB(const T *a, const T *b, T *out, size_t count)
{
    forEachElement(count, false, [&](size_t i) { out[i] = a[i] - b[i]; });
}

template <typename T> __global__ void vectorADDReverse(const T *a, const T *b, T *out, size_t count)
{
    forEachElement(count, true, [&](size_t i) { out[i] = a[i] + b[i]; });
}

// Tests use the two that follow as a delay, so they take time in proportion to `amount`.
template <typename T> __global__ void addCount(const T *in, T *out, size_t count, int amount)
{
    for (int pass = 0; pass < amount; pass++)
        forEachElement(count, false, [&](size_t i) { out[i] = in[i] + T(amount); });
}

template <typename T>
__global__ void addCountReverse(const T *in, T *out, int64_t count, int amount)
{
    for (int pass = 0; pass < amount; pass++)
        forEachElement(count, true, [&](size_t i) { out[i] = in[i] + T(amount); });
}

template <typename T> __global__ void memsetReverse(T *out, T value, int64_t count)
{
    forEachElement(count, true, [&](size_t i) { out[i] = value; });
}

template <typename T> __global__ void vector_square(const T *in, T *out, size_t count)
{
    forEachElement(count, false, [&](size_t i) { out[i] = in[i] * in[i]; });
}

template <typename T> __global__ void vector_cubic(const T *in, T *out, size_t count)
{
    forEachElement(count, false, [&](size_t i) { out[i] = in[i] * in[i] * in[i]; });
}

} // namespace HipTest
