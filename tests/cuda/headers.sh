#!/usr/bin/env bash
# The device language's headers under each compiler and standard, and beside what programs define.
set -euo pipefail

strict=(-Wall -Wextra -Werror -fsyntax-only -I"$CUDA_PATH/include")

printf '#include <%s.h>\n' cuda_fp8 cuComplex math_constants math_functions crt/host_defines \
    device_launch_parameters > all.h

cat > plain.c << 'END'
#include "all.h"
_Static_assert(_Alignof(float4) == 16 && sizeof(__half2_raw) == 4, "C and C++ agree on layouts");
float magnitude(void) { return cuCabsf(make_cuComplex(3, CUDART_PI_F)) + make_int2(1, 2).y; }
END
cc -std=c11 -pedantic "${strict[@]}" plain.c

cat > host.cpp << 'END'
#include "all.h"
__host__ __device__ __forceinline__ float sum(half h, nv_bfloat162 b)
{
    return float(h + h) + __low2float(b * b) + float(__nv_fp8_e4m3(h)) + __half2int_rz(half(b.x));
}
END
c++ -std=c++11 -pedantic "${strict[@]}" host.cpp

# As PyTorch's extensions build.
cat > bare.cpp << 'END'
#include "all.h"
#include <type_traits>
static_assert(!std::is_constructible<half, float>::value, "");
static_assert(!std::is_constructible<float, nv_bfloat16>::value, "");
int operator+(const half &, const half &);
int operator*(const half2 &, const half2 &);
float through(float x) { return __bfloat162float(__float2bfloat16(__half2float(__float2half(x)))); }
END
c++ "${strict[@]}" -D__CUDA_NO_{HALF,HALF2,BFLOAT16}_{OPERATORS,CONVERSIONS}__ bare.cpp

# Programs bring stand-ins for what older chips lack, and name their sizes with single letters.
cat > own.cu << 'END'
#define T 16
#define U 2
typedef unsigned long long uint64_t;
#include "host.cpp"
#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double) { return 1; }
__device__ half atomicAdd(half *, half) { return 1; }
__device__ half operator+(const half &a, const half &) { return a; }
__device__ int __dp4a(int a, int, int) { return a; }
#endif
__device__ inline double __shfl_down(double value, unsigned, int = 32) { return value; }
__global__ void kernel(double *d, half *h, float *f)
{
    atomicAdd(d, __shfl_down(d[1], 1U) + __dp4a(1, 2, 3));
    atomicAdd(h, h[1] + h[2]);
    f[0] = expf(f[1]) + sin(f[2]);
}
END
"$NVCC" -std=c++11 -arch=sm_52 -use_fast_math -Xcompiler -Wall,-Wold-style-cast,-Werror \
    -D{{A..G},{I..S},{W..Z}}=1 -c own.cu
grep -q __ocml_native_sin_f32 own.o
