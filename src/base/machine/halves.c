#include "base/machine/halves.h"

#include "base/machine/bfloat16.h"
#include "base/machine/machine.h"

#ifdef MACHINE_X86_64

#include <immintrin.h>

/* GCC does not make vectors of these conversions. Both return how many values they have done. */
enum { WIDTH = 8 };

__attribute__((target("f16c"))) static size_t widen_vectors(float *to, const uint16_t *from,
                                                            size_t count)
{
    size_t done = 0;
    for (; done + WIDTH <= count; done += WIDTH)
        _mm256_storeu_ps(to + done, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(from + done))));
    return done;
}

__attribute__((target("f16c"))) static size_t narrow_vectors(uint16_t *to, const float *from,
                                                             size_t count)
{
    size_t done = 0;
    for (; done + WIDTH <= count; done += WIDTH)
        _mm_storeu_si128((void *)(to + done),
                         _mm256_cvtps_ph(_mm256_loadu_ps(from + done), _MM_FROUND_TO_NEAREST_INT));
    return done;
}

#define IN_VECTORS(call) (__builtin_cpu_supports("f16c") ? (call) : 0)

#elif defined(MACHINE_AARCH64)

#include <arm_neon.h>

enum { WIDTH = 8 };

static size_t widen_vectors(float *to, const uint16_t *from, size_t count)
{
    size_t done = 0;
    for (; done + WIDTH <= count; done += WIDTH) {
        float16x8_t halves = vreinterpretq_f16_u16(vld1q_u16(from + done));
        vst1q_f32(to + done, vcvt_f32_f16(vget_low_f16(halves)));
        vst1q_f32(to + done + WIDTH / 2, vcvt_high_f32_f16(halves));
    }
    return done;
}

static size_t narrow_vectors(uint16_t *to, const float *from, size_t count)
{
    size_t done = 0;
    for (; done + WIDTH <= count; done += WIDTH) {
        float16x4_t low = vcvt_f16_f32(vld1q_f32(from + done));
        float16x8_t halves = vcvt_high_f16_f32(low, vld1q_f32(from + done + WIDTH / 2));
        vst1q_u16(to + done, vreinterpretq_u16_f16(halves));
    }
    return done;
}

#define IN_VECTORS(call) (call)

#endif

void floats_from_halves(float *to, const uint16_t *from, size_t count)
{
    for (size_t i = IN_VECTORS(widen_vectors(to, from, count)); i < count; i++) {
        _Float16 value;
        memcpy(&value, &from[i], sizeof value);
        to[i] = value;
    }
}

void halves_from_floats(uint16_t *to, const float *from, size_t count)
{
    for (size_t i = IN_VECTORS(narrow_vectors(to, from, count)); i < count; i++) {
        _Float16 value = (_Float16)from[i];
        memcpy(&to[i], &value, sizeof value);
    }
}

FOR_EACH_VECTOR_WIDTH static void widen_bfloat16s(float *to, const uint16_t *from, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] = float_from_bfloat16(from[i]);
}

FOR_EACH_VECTOR_WIDTH static void narrow_bfloat16s(uint16_t *to, const float *from, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] = bfloat16_from_float(from[i]);
}

/* GCC would export a function with clones, whatever its visibility. */

void floats_from_bfloat16s(float *to, const uint16_t *from, size_t count)
{
    widen_bfloat16s(to, from, count);
}

void bfloat16s_from_floats(uint16_t *to, const float *from, size_t count)
{
    narrow_bfloat16s(to, from, count);
}
