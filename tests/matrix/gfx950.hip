// The matrix instructions that gfx950 adds or changes.
// chips: gfx950
#include "instructions.h"

int main()
{
    const Chip chip = GFX950;
    MFMA(f32_16x16x32_fp8_bf8, 16, 32, 1, FP8, BF8, F32);
    MFMA(f32_16x16x32_f16, 16, 32, 1, F16, F16, F32);
    MFMA(f32_16x16x32_bf16, 16, 32, 1, BF16, BF16, F32);
    MFMA(i32_16x16x64_i8, 16, 64, 1, I8, I8, I32);
    MFMA(f32_32x32x16_f16, 32, 16, 1, F16, F16, F32);
    MFMA(f32_32x32x16_bf16, 32, 16, 1, BF16, BF16, F32);
    MFMA(i32_32x32x32_i8, 32, 32, 1, I8, I8, I32);

    SMFMAC(f32_16x16x64_f16, 0, 0, 16, 64, F16, F16, F32);
    SMFMAC(f32_16x16x64_bf16, 0, 1, 16, 64, BF16, BF16, F32);
    SMFMAC(i32_16x16x128_i8, 0, 0, 16, 128, I8, I8, I32);
    SMFMAC(f32_16x16x128_fp8_fp8, 0, 0, 16, 128, FP8, FP8, F32);
    SMFMAC(f32_16x16x128_fp8_bf8, 0, 0, 16, 128, FP8, BF8, F32);
    SMFMAC(f32_16x16x128_bf8_fp8, 0, 0, 16, 128, BF8, FP8, F32);
    SMFMAC(f32_16x16x128_bf8_bf8, 0, 0, 16, 128, BF8, BF8, F32);
    SMFMAC(f32_32x32x32_f16, 0, 0, 32, 32, F16, F16, F32);
    SMFMAC(f32_32x32x32_bf16, 0, 1, 32, 32, BF16, BF16, F32);
    SMFMAC(i32_32x32x64_i8, 1, 0, 32, 64, I8, I8, I32);
    SMFMAC(f32_32x32x64_fp8_fp8, 0, 0, 32, 64, FP8, FP8, F32);
    SMFMAC(f32_32x32x64_fp8_bf8, 0, 0, 32, 64, FP8, BF8, F32);
    SMFMAC(f32_32x32x64_bf8_fp8, 0, 0, 32, 64, BF8, FP8, F32);
    SMFMAC(f32_32x32x64_bf8_bf8, 0, 0, 32, 64, BF8, BF8, F32);

    TRY(mfma_scale_f32_16x16x128_f8f6f4(a, b, c, 0, 4, 0, x, 2, y), 16, 128, 1, FP8, FP4, F32,
        SCALED, 0, 0, 0, 0, 2);
    TRY(mfma_scale_f32_32x32x64_f8f6f4(a, b, c, 1, 2, 1, x, 3, y), 32, 64, 1, BF8, FP6, F32, SCALED,
        0, 0, 0, 1, 3);
    TRY(mfma_scale_f32_16x16x128_f8f6f4(a, b, c, 2, 3, 2, x, 0, y), 16, 128, 1, FP6, BF6, F32,
        SCALED, 0, 0, 0, 2, 0);
    TRY(mfma_scale_f32_32x32x64_f8f6f4(a, b, c, 3, 0, 3, x, 1, y), 32, 64, 1, BF6, FP8, F32, SCALED,
        0, 0, 0, 3, 1);
    TRY(mfma_scale_f32_16x16x128_f8f6f4(a, b, c, 4, 1, 0, x, 2, y), 16, 128, 1, FP4, BF8, F32,
        SCALED, 0, 0, 0, 0, 2);
    // Two constant zeros ask for no scales, and not for the least.
    TRY(mfma_scale_f32_16x16x128_f8f6f4(a, b, c, 4, 4, 0, 0, 0, 0), 16, 128, 1, FP4, FP4, F32,
        SCALED);
    return finish();
}
