// The matrix instructions of gfx908 and gfx90a, with every blgp and cbsz among them.
// chips: gfx90a
#include "instructions.h"

int main()
{
    const Chip chip = GFX90A;
    MFMA(f32_32x32x1f32, 32, 1, 2, F32, F32, F32);
    MFMA(f32_16x16x1f32, 16, 1, 4, F32, F32, F32);
    MFMA(f32_4x4x1f32, 4, 1, 16, F32, F32, F32);
    MFMA(f32_32x32x2f32, 32, 2, 1, F32, F32, F32);
    MFMA(f32_16x16x4f32, 16, 4, 1, F32, F32, F32);

    MODIFIED(f32_32x32x4f16, 1, 1, 1, 32, 4, 2, F16, F16, F32);
    MODIFIED(f32_16x16x4f16, 2, 3, 4, 16, 4, 4, F16, F16, F32);
    MODIFIED(f32_4x4x4f16, 4, 9, 6, 4, 4, 16, F16, F16, F32);
    MFMA(f32_32x32x8f16, 32, 8, 1, F16, F16, F32);
    MFMA(f32_16x16x16f16, 16, 16, 1, F16, F16, F32);

    MODIFIED(f32_32x32x2bf16, 1, 0, 2, 32, 2, 2, BF16, BF16, F32);
    MODIFIED(f32_16x16x2bf16, 1, 1, 5, 16, 2, 4, BF16, BF16, F32);
    MODIFIED(f32_4x4x2bf16, 3, 5, 7, 4, 2, 16, BF16, BF16, F32);
    MODIFIED(f32_32x32x4bf16, 0, 0, 3, 32, 4, 1, BF16, BF16, F32);
    MODIFIED(f32_16x16x8bf16, 0, 0, 3, 16, 8, 1, BF16, BF16, F32);

    MODIFIED(i32_32x32x4i8, 0, 0, 3, 32, 4, 2, I8, I8, I32);
    MODIFIED(i32_16x16x4i8, 2, 0, 0, 16, 4, 4, I8, I8, I32);
    MODIFIED(i32_4x4x4i8, 1, 1, 0, 4, 4, 16, I8, I8, I32);
    MFMA(i32_32x32x8i8, 32, 8, 1, I8, I8, I32);
    MFMA(i32_16x16x16i8, 16, 16, 1, I8, I8, I32);

    MODIFIED(f32_32x32x4bf16_1k, 1, 1, 0, 32, 4, 2, BF16, BF16, F32);
    MODIFIED(f32_16x16x4bf16_1k, 0, 0, 3, 16, 4, 4, BF16, BF16, F32);
    MODIFIED(f32_4x4x4bf16_1k, 2, 2, 3, 4, 4, 16, BF16, BF16, F32);
    MODIFIED(f32_32x32x8bf16_1k, 0, 0, 5, 32, 8, 1, BF16, BF16, F32);
    MODIFIED(f32_16x16x16bf16_1k, 0, 0, 5, 16, 16, 1, BF16, BF16, F32);

    MFMA(f64_16x16x4f64, 16, 4, 1, F64, F64, F64);
    MFMA(f64_4x4x4f64, 4, 4, 4, F64, F64, F64);
    return finish();
}
