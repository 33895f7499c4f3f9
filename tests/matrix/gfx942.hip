// The matrix instructions that gfx942 adds or changes.
// chips: gfx942
// flags: -std=c++20
#include "instructions.h"

int main()
{
    const Chip chip = GFX942;
    MFMA(f32_16x16x16f16, 16, 16, 1, F16, F16, F32);
    MODIFIED(f64_16x16x4f64, 0, 0, 5, 16, 4, 1, F64, F64, F64);
    MODIFIED(f64_4x4x4f64, 0, 0, 6, 4, 4, 4, F64, F64, F64);

    MFMA(i32_16x16x32_i8, 16, 32, 1, I8, I8, I32);
    MFMA(f32_16x16x8_xf32, .size = 16, .depth = 8, .blocks = 1, .a = F32, .b = F32, .sums = F32,
         .is_xf32 = true);
    MFMA(f32_16x16x32_fp8_fp8, 16, 32, 1, FP8_FNUZ, FP8_FNUZ, F32);
    MFMA(f32_16x16x32_fp8_bf8, 16, 32, 1, FP8_FNUZ, BF8_FNUZ, F32);
    MFMA(f32_16x16x32_bf8_fp8, 16, 32, 1, BF8_FNUZ, FP8_FNUZ, F32);
    MFMA(f32_16x16x32_bf8_bf8, 16, 32, 1, BF8_FNUZ, BF8_FNUZ, F32);
    MFMA(i32_32x32x16_i8, 32, 16, 1, I8, I8, I32);
    MFMA(f32_32x32x4_xf32, .size = 32, .depth = 4, .blocks = 1, .a = F32, .b = F32, .sums = F32,
         .is_xf32 = true);
    MFMA(f32_32x32x16_fp8_fp8, 32, 16, 1, FP8_FNUZ, FP8_FNUZ, F32);
    MFMA(f32_32x32x16_fp8_bf8, 32, 16, 1, FP8_FNUZ, BF8_FNUZ, F32);
    MFMA(f32_32x32x16_bf8_fp8, 32, 16, 1, BF8_FNUZ, FP8_FNUZ, F32);
    MFMA(f32_32x32x16_bf8_bf8, 32, 16, 1, BF8_FNUZ, BF8_FNUZ, F32);

    SMFMAC(f32_16x16x32_f16, 0, 0, 16, 32, F16, F16, F32);
    SMFMAC(f32_16x16x32_bf16, 0, 1, 16, 32, BF16, BF16, F32);
    SMFMAC(i32_16x16x64_i8, 0, 1, 16, 64, I8, I8, I32);
    SMFMAC(f32_16x16x64_fp8_fp8, 0, 0, 16, 64, FP8_FNUZ, FP8_FNUZ, F32);
    SMFMAC(f32_16x16x64_fp8_bf8, 0, 1, 16, 64, FP8_FNUZ, BF8_FNUZ, F32);
    SMFMAC(f32_16x16x64_bf8_fp8, 0, 0, 16, 64, BF8_FNUZ, FP8_FNUZ, F32);
    SMFMAC(f32_16x16x64_bf8_bf8, 0, 1, 16, 64, BF8_FNUZ, BF8_FNUZ, F32);
    SMFMAC(f32_32x32x16_f16, 0, 2, 32, 16, F16, F16, F32);
    SMFMAC(f32_32x32x16_bf16, 0, 3, 32, 16, BF16, BF16, F32);
    SMFMAC(i32_32x32x32_i8, 1, 1, 32, 32, I8, I8, I32);
    SMFMAC(f32_32x32x32_fp8_fp8, 0, 0, 32, 32, FP8_FNUZ, FP8_FNUZ, F32);
    SMFMAC(f32_32x32x32_fp8_bf8, 0, 1, 32, 32, FP8_FNUZ, BF8_FNUZ, F32);
    SMFMAC(f32_32x32x32_bf8_fp8, 0, 0, 32, 32, BF8_FNUZ, FP8_FNUZ, F32);
    SMFMAC(f32_32x32x32_bf8_bf8, 0, 1, 32, 32, BF8_FNUZ, BF8_FNUZ, F32);
    return finish();
}
