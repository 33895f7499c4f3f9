// What programs define for themselves beside CUDA's headers, and the types that calls have.
#include "cuda_check.h"

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include <algorithm>
#include <complex>
#include <memory>
#include <type_traits>

#define HAS_TYPE(T, ...) static_assert(std::is_same<decltype(__VA_ARGS__), T>::value, #__VA_ARGS__)

static_assert(alignof(char2) == 2 && alignof(short4) == 8 && alignof(float4) == 16, "");
static_assert(alignof(double4) == 16 && sizeof(int3) == 12 && alignof(half2) == 4, "");

inline __host__ __device__ float4 operator+(float4 a, float4 b)
{
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}
inline __host__ __device__ float2 fminf(float2 a, float2 b)
{
    return make_float2(fminf(a.x, b.x), fminf(a.y, b.y));
}
inline __host__ __device__ int2 max(int2 a, int2 b)
{
    return {max(a.x, b.x), max(a.y, b.y)};
}
inline __host__ __device__ int3 make_int3(uint3 v)
{
    return make_int3(v.x, v.y, v.z);
}
template <class T> __host__ __device__ T min(T a, T b)
{
    return a < b ? a : b;
}
template <class T> __device__ T __ldg(const T *address)
{
    return *address;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double);
#endif

struct Pair {
    short low, high;
};

__noinline__ __device__ unsigned volume(dim3 size)
{
    return size.x * size.y * size.z;
}

struct Seen {
    float sum, least, power, half_sum, complex_part;
    unsigned volume, place, mixed, loaded;
};

__global__ void __launch_bounds__(64, 2)
    use(const __grid_constant__ Pair pair, Pair *stored, Seen *seen)
{
    HAS_TYPE(unsigned, min(1, 2U));
    HAS_TYPE(double, max(1.0F, 2.0));
    HAS_TYPE(int, min(1, short(2)));
    HAS_TYPE(int, __popc(1));
    HAS_TYPE(float, sqrt(1.0F));
    HAS_TYPE(float, rsqrt(1.0F));
    HAS_TYPE(float, std::erf(1.0F));
    HAS_TYPE(double, sqrt(1));
    HAS_TYPE(double, pow(1.0F, 2));
    HAS_TYPE(double, pow(2, 1.0F));
    HAS_TYPE(double, fmax(1.0F, 0));
    HAS_TYPE(float, abs(1.0F));
    HAS_TYPE(bool, isnan(1.0F));
    HAS_TYPE(int, __shfl_sync(1, short(1), 0));
    HAS_TYPE(half, __shfl_sync(1, half(1), 0));
    HAS_TYPE(int, __hisinf(half(1)));

    __shared__ volatile half cell;
    cell = half(pair.low);
    half read = cell;
    read += 2;
    nv_bfloat16 other(read);
    seen->half_sum = other++ * nv_bfloat16(2);

    const float4 one = make_float4(1, 1, 1, 1);
    seen->sum = (one + one).w + std::min(pair.low, pair.high);
    seen->least = fminf(make_float2(1, 2), make_float2(CUDART_INF_F, -1)).y + min(NAN, 0.5F);
    seen->power = pow(float(pair.low), -2) + pow(pair.low, 3) + std::pow(2.0, pair.high);
    seen->volume = volume(blockDim) * dim3(gridDim).y;
    seen->place = make_int3(blockIdx).y;
    seen->mixed = max(-1, 2U) - min<short>(1, 2);
    seen->loaded = __ldg(stored).high + __ldg(&stored->low);
    seen->complex_part = cuCabsf(cuCmulf(make_cuComplex(3, 4), make_cuComplex(0, pair.low)));
}

namespace with_std
{
using namespace std;
__host__ __device__ double bounds(int n, float x)
{
    return ::min(n, 3) + abs(x) + exp(x + 2) + floor(n);
}
} // namespace with_std

int main()
{
    Seen *seen = managed_array<Seen>(1);
    Pair *stored = managed_array<Pair>(1);
    *stored = {1, 20};
    const dim3 blockDim(1), gridDim(1, 1);
    use<<<gridDim, blockDim>>>({4, 7}, stored, seen);
    CHECK_KERNELS();
    CHECK(seen->sum == 6 && seen->least == -0.5F && seen->power == 192.0625F);
    CHECK(seen->half_sum == 12 && seen->complex_part == 20);
    CHECK_EQ(seen->volume, 1);
    CHECK_EQ(seen->place, 0);
    CHECK_EQ(seen->mixed, 0xfffffffe);
    CHECK_EQ(seen->loaded, 21);
    CHECK(with_std::bounds(5, -2) == 11);
    CHECK_EQ(__vimax3_s16x2_relu(0xffff0001, 0x80000005, 0xfffe0002), 5);
    return check_status();
}
