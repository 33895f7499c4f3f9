// Each way to bind or set a texture reference changes what a kernel samples, and is read back.
// waves: 32
#include <hip/hip_runtime.h>

#include "support.h"

texture<float, hipTextureType2D> picture;

__global__ void look_up(float x, float y, float level, float *out)
{
    *out = tex2DLod(picture, x, y, level);
}

static float sample(float x, float y, float level = 0)
{
    static auto *out = static_cast<float *>(device_bytes(sizeof(float)));
    float value;
    look_up<<<1, 1>>>(x, y, level, out);
    CHECK_HIP(hipMemcpyDtoH(&value, out, sizeof value));
    return value;
}

constexpr size_t kPitch = 256;
static const hipChannelFormatDesc kFloats = hipCreateChannelDesc<float>();
static textureReference *const reference = &picture;
static float *rows; // {1, 2} and {3, 4}

static void test_a_reference_is_found_by_its_symbol()
{
    const textureReference *found;
    CHECK_HIP(hipGetTextureReference(&found, &picture));
    CHECK_EQ(found, reference);
    CHECK_ERROR(hipGetTextureReference(&found, &found), hipErrorInvalidSymbol);
    CHECK_ERROR(hipTexRefGetAddress((void **)&rows, reference), hipErrorInvalidValue);
}

static void test_linear_memory()
{
    size_t offset;
    void *address;
    CHECK_ERROR(hipTexRefSetAddress(nullptr, reference, rows + 1, 4), hipErrorInvalidValue);
    CHECK_HIP(hipTexRefSetAddress(&offset, reference, rows + 1, 4));
    CHECK_EQ(offset, sizeof(float));
    CHECK(sample(1, 0) == 2);
    CHECK_HIP(hipTexRefGetAddress(&address, reference));
    CHECK_EQ(address, rows);

    CHECK_HIP(hipTexRefSetAddress(&offset, reference, rows, 8));
    CHECK_HIP(hipGetTextureAlignmentOffset(&offset, reference));
    CHECK_EQ(offset, 0);
    CHECK_ERROR(hipGetTextureAlignmentOffset(nullptr, reference), hipErrorInvalidValue);

    // As two halves, the float 1 is 0 and 1.875.
    hipArray_Format format;
    int channels;
    CHECK_HIP(hipTexRefSetFormat(reference, HIP_AD_FORMAT_HALF, 1));
    CHECK(sample(1, 0) == 1.875F);
    CHECK_HIP(hipTexRefGetFormat(&format, &channels, reference));
    CHECK(format == HIP_AD_FORMAT_HALF && channels == 1);
    CHECK_ERROR(hipTexRefSetFormat(nullptr, format, 1), hipErrorInvalidValue);
}

static void test_pitched_memory()
{
    const HIP_ARRAY_DESCRIPTOR one_column = {1, 2, HIP_AD_FORMAT_FLOAT, 1};
    CHECK_HIP(hipTexRefSetAddress2D(reference, &one_column, rows, kPitch));
    CHECK(sample(1, 1) == 3);
    CHECK_HIP(hipBindTexture2D(nullptr, reference, rows, &kFloats, 2, 2, kPitch));
    CHECK_ERROR(hipBindTexture2D(nullptr, reference, rows, &kFloats, 2, 3, kPitch),
                hipErrorInvalidValue);
    CHECK_ERROR(hipTexRefSetAddress2D(reference, nullptr, rows, kPitch), hipErrorInvalidValue);
    CHECK(sample(1, 1) == 4);
}

static void test_sampling_settings()
{
    hipTextureAddressMode mode;
    CHECK_HIP(hipTexRefSetAddressMode(reference, 1, hipAddressModeBorder));
    CHECK(sample(0, 5) == 0 && sample(5, 0) == 2);
    CHECK_HIP(hipTexRefGetAddressMode(&mode, reference, 1));
    CHECK_EQ(mode, hipAddressModeBorder);
    CHECK_ERROR(hipTexRefGetAddressMode(&mode, reference, 3), hipErrorInvalidValue);

    unsigned flags;
    CHECK_HIP(hipTexRefSetFlags(reference, HIP_TRSF_NORMALIZED_COORDINATES));
    CHECK(sample(0.75F, 0.75F) == 4);
    CHECK_HIP(hipTexRefGetFlags(&flags, reference));
    CHECK_EQ(flags, HIP_TRSF_NORMALIZED_COORDINATES);

    hipTextureFilterMode filter;
    CHECK_HIP(hipTexRefSetFilterMode(reference, hipFilterModeLinear));
    CHECK(sample(0.5F, 0.5F) == 2.5F);
    CHECK_HIP(hipTexRefGetFilterMode(&filter, reference));
    CHECK_EQ(filter, hipFilterModeLinear);
    CHECK_ERROR(hipTexRefGetFilterMode(&filter, nullptr), hipErrorInvalidValue);

    int anisotropy;
    CHECK_HIP(hipTexRefSetMaxAnisotropy(reference, 1));
    CHECK_HIP(hipTexRefGetMaxAnisotropy(&anisotropy, reference));
    CHECK_EQ(anisotropy, 1);

    // A setting that is refused must not stay, or it would fail every later call.
    CHECK_ERROR(hipTexRefSetMaxAnisotropy(reference, 4), hipErrorNotSupported);
    CHECK_HIP(hipTexRefGetMaxAnisotropy(&anisotropy, reference));
    CHECK_EQ(anisotropy, 1);
    CHECK_HIP(hipTexRefSetFilterMode(reference, hipFilterModePoint));
}

// The first texel of each level holds ten times the level, plus `base`.
static hipMipmappedArray_t make_mipmap(float base)
{
    hipMipmappedArray_t mipmap;
    CHECK_HIP(hipMallocMipmappedArray(&mipmap, &kFloats, {8, 8, 0}, 4));
    for (unsigned level = 0; level < 4; level++) {
        hipArray_t array;
        const float value = base + float(10 * level);
        CHECK_HIP(hipGetMipmappedArrayLevel(&array, mipmap, level));
        CHECK_HIP(hipMemcpyHtoA(array, 0, &value, sizeof value));
    }
    return mipmap;
}

static void test_mipmaps()
{
    hipMipmappedArray_t mipmap = make_mipmap(0), bound;
    CHECK_ERROR(hipTexRefGetMipMappedArray(&bound, reference), hipErrorInvalidValue);
    CHECK_HIP(hipBindTextureToMipmappedArray(reference, make_mipmap(5), &kFloats));
    CHECK(sample(0, 0, 2) == 25);
    CHECK_ERROR(hipTexRefSetMipmappedArray(reference, mipmap, 0), hipErrorInvalidValue);
    CHECK_HIP(hipTexRefSetMipmappedArray(reference, mipmap, HIP_TRSA_OVERRIDE_FORMAT));
    CHECK(sample(0, 0, 1.25F) == 10);
    CHECK_HIP(hipTexRefGetMipMappedArray(&bound, reference));
    CHECK_EQ(bound, mipmap);

    hipTextureFilterMode filter;
    CHECK_HIP(hipTexRefSetMipmapFilterMode(reference, hipFilterModeLinear));
    CHECK(sample(0, 0, 1.25F) == 12.5F);
    CHECK_HIP(hipTexRefGetMipmapFilterMode(&filter, reference));
    CHECK_EQ(filter, hipFilterModeLinear);

    float bias, lowest, highest;
    CHECK_HIP(hipTexRefSetMipmapLevelBias(reference, 0.5F));
    CHECK(sample(0, 0, 1.25F) == 17.5F);
    CHECK_HIP(hipTexRefSetMipmapLevelClamp(reference, 1, 2));
    CHECK(sample(0, 0, 0) == 10 && sample(0, 0, 3) == 20);
    CHECK_HIP(hipTexRefGetMipmapLevelBias(&bias, reference));
    CHECK_HIP(hipTexRefGetMipmapLevelClamp(&lowest, &highest, reference));
    CHECK(bias == 0.5F && lowest == 1 && highest == 2);
    CHECK_ERROR(hipTexRefSetMipmapLevelBias(nullptr, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipTexRefGetMipmapLevelClamp(&lowest, nullptr, reference), hipErrorInvalidValue);

    CHECK_HIP(hipUnbindTexture(reference));
    CHECK_ERROR(hipTexRefGetMipMappedArray(&bound, reference), hipErrorInvalidValue);
}

int main()
{
    const float texels[] = {1, 2, 3, 4};
    rows = static_cast<float *>(device_bytes(2 * kPitch));
    CHECK_HIP(hipMemcpy2D(rows, kPitch, texels, 8, 8, 2, hipMemcpyHostToDevice));
    test_a_reference_is_found_by_its_symbol();
    test_linear_memory();
    test_pitched_memory();
    test_sampling_settings();
    test_mipmaps();
    return check_status();
}
