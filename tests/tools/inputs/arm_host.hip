// Host code that only Arm takes, which the device pass reads too.
#ifdef __aarch64__
#include <arm_neon.h>
#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>
svfloat32_t twice(svfloat32_t x)
{
    return svadd_x(svptrue_b32(), x, x);
}
#endif
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <cstdio>

// glibc's math.h declares such functions, from 2.38 on.
__Float32x4_t vector_cosine(__Float32x4_t) __attribute__((aarch64_vector_pcs));
__SVFloat32_t scalable_cosine(__SVFloat32_t, __SVBool_t);

__global__ void nothing() {}

__fp16 sum(float32x4_t values)
{
    asm("fadd %0.4s, %0.4s, %0.4s" : "+w"(values));
    return vaddvq_f32(values);
}

int main()
{
    nothing<<<1, 1>>>();
    printf("%g\n", double(sum(float32x4_t{1, 2, 3, 4})));
}
#endif
