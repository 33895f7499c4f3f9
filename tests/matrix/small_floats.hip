// Each code of the 8-bit floats has its value in a product. On NVIDIA they become halves first.
// chips: gfx942 gfx1201
#include "instructions.h"

constexpr int codes = 256;

// All of A is the block's code, and B has a 1 in each byte.
template <bool is_bf8> __global__ void multiply(float *means)
{
    long a = long(blockIdx.x * 0x0101010101010101UL);
#ifdef __GFX12__
    using Words = int __attribute__((ext_vector_type(2)));
    Words row = __builtin_bit_cast(Words, a), ones = 0x38383838;
    float sum = is_bf8 ? __builtin_amdgcn_wmma_f32_16x16x16_bf8_fp8_w32_gfx12(row, ones, {})[0]
                       : __builtin_amdgcn_wmma_f32_16x16x16_fp8_fp8_w32_gfx12(row, ones, {})[0];
    means[blockIdx.x] = sum / 16;
#else
    long ones = 0x4040404040404040;
    float sum = is_bf8 ? __builtin_amdgcn_mfma_f32_16x16x32_bf8_fp8(a, ones, {}, 0, 0, 0)[0]
                       : __builtin_amdgcn_mfma_f32_16x16x32_fp8_fp8(a, ones, {}, 0, 0, 0)[0];
    means[blockIdx.x] = sum / 32;
#endif
}

static void try_codes(void (*kernel)(float *), int wave_size, Type type)
{
    float *means;
    CHECK_HIP(hipMallocManaged(&means, codes * sizeof *means));
    kernel<<<codes, wave_size>>>(means);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
    for (int code = 0; code < codes; code++) {
        double wanted = value_of(type, code);
        CHECK_MSG(means[code] == wanted || (std::isnan(means[code]) && std::isnan(wanted)),
                  "code %#x is %g, not %g", code, means[code], wanted);
    }
    CHECK_HIP(hipFree(means));
}

int main()
{
    int wave_size;
    CHECK_HIP(hipDeviceGetAttribute(&wave_size, hipDeviceAttributeWarpSize, 0));
    try_codes(multiply<false>, wave_size, wave_size == 64 ? FP8_FNUZ : FP8);
    try_codes(multiply<true>, wave_size, wave_size == 64 ? BF8_FNUZ : BF8);
    return check_status();
}
