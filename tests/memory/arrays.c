/* Making arrays and mipmapped arrays, and reading their shapes back in either of HIP's spellings.
 */
#include "support.h"

static void check_extent(hipArray_t array, size_t width, size_t height, size_t depth)
{
    hipExtent extent;
    CHECK_HIP(hipArrayGetInfo(NULL, &extent, NULL, array));
    CHECK_MSG(extent.width == width && extent.height == height && extent.depth == depth,
              "the extent is %zu x %zu x %zu, not %zu x %zu x %zu", extent.width, extent.height,
              extent.depth, width, height, depth);
}

static void both_spellings_name_the_same_formats(void)
{
    static const struct {
        hipArray_Format format;
        int bits;
        hipChannelFormatKind kind;
    } formats[] = {
        {HIP_AD_FORMAT_UNSIGNED_INT8, 8, hipChannelFormatKindUnsigned},
        {HIP_AD_FORMAT_UNSIGNED_INT16, 16, hipChannelFormatKindUnsigned},
        {HIP_AD_FORMAT_UNSIGNED_INT32, 32, hipChannelFormatKindUnsigned},
        {HIP_AD_FORMAT_SIGNED_INT8, 8, hipChannelFormatKindSigned},
        {HIP_AD_FORMAT_SIGNED_INT16, 16, hipChannelFormatKindSigned},
        {HIP_AD_FORMAT_SIGNED_INT32, 32, hipChannelFormatKindSigned},
        {HIP_AD_FORMAT_HALF, 16, hipChannelFormatKindFloat},
        {HIP_AD_FORMAT_FLOAT, 32, hipChannelFormatKindFloat},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        hipArray_t array;
        hipChannelFormatDesc channels;
        HIP_ARRAY_DESCRIPTOR shape;
        int bits = formats[i].bits;
        CHECK_HIP(hipArrayCreate(&array, &(HIP_ARRAY_DESCRIPTOR){5, 3, formats[i].format, 2}));
        CHECK_HIP(hipGetChannelDesc(&channels, array));
        CHECK(channels.x == bits && channels.y == bits && channels.z == 0 && channels.w == 0);
        CHECK_EQ(channels.f, formats[i].kind);
        check_extent(array, 5, 3, 0);
        CHECK_HIP(hipArrayDestroy(array));

        channels = hipCreateChannelDesc(bits, bits, bits, bits, formats[i].kind);
        CHECK_HIP(hipMallocArray(&array, &channels, 7, 2, 0));
        CHECK_HIP(hipArrayGetDescriptor(&shape, array));
        CHECK(shape.Width == 7 && shape.Height == 2 && shape.NumChannels == 4);
        CHECK_EQ(shape.Format, formats[i].format);
        CHECK_HIP(hipFreeArray(array));
    }
}

static void a_layered_array_keeps_its_shape_until_destroyed(void)
{
    hipArray_t array;
    hipChannelFormatDesc channels;
    unsigned flags;
    HIP_ARRAY3D_DESCRIPTOR shape = {4, 3, 2, HIP_AD_FORMAT_HALF, 4, hipArrayLayered}, got;
    CHECK_HIP(hipArray3DCreate(&array, &shape));
    CHECK_HIP(hipArray3DGetDescriptor(&got, array));
    CHECK(got.Width == 4 && got.Height == 3 && got.Depth == 2);
    CHECK(got.Format == HIP_AD_FORMAT_HALF && got.NumChannels == 4 && got.Flags == hipArrayLayered);
    CHECK_HIP(hipArrayGetInfo(&channels, NULL, &flags, array));
    CHECK(channels.w == 16 && flags == hipArrayLayered);
    CHECK_ERROR(hipArray3DGetDescriptor(NULL, array), hipErrorInvalidValue);
    CHECK_ERROR(hipGetChannelDesc(NULL, array), hipErrorInvalidValue);

    CHECK_HIP(hipArrayDestroy(array));
    CHECK_ERROR(hipArray3DGetDescriptor(&got, array), hipErrorInvalidHandle);
    CHECK_ERROR(hipGetChannelDesc(&channels, array), hipErrorInvalidHandle);
    CHECK_ERROR(hipArrayDestroy(array), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipArrayDestroy(NULL), hipErrorInvalidValue);
}

static void bad_shapes_are_refused(void)
{
    static const HIP_ARRAY3D_DESCRIPTOR shapes[] = {
        {0, 0, 0, HIP_AD_FORMAT_FLOAT, 1, 0},
        {4, 0, 4, HIP_AD_FORMAT_FLOAT, 1, 0},
        {4, 4, 4, HIP_AD_FORMAT_FLOAT, 3, 0},
        {4, 4, 4, (hipArray_Format)0x77, 1, 0},
        {4, 4, 4, HIP_AD_FORMAT_FLOAT, 1, 0x100},
        {4, 4, 4, HIP_AD_FORMAT_FLOAT, 1, hipArrayTextureGather},
        {4, 4, 0, HIP_AD_FORMAT_FLOAT, 1, hipArrayLayered},
        {4, 2, 6, HIP_AD_FORMAT_FLOAT, 1, hipArrayCubemap},
        {4, 4, 12, HIP_AD_FORMAT_FLOAT, 1, hipArrayCubemap},
        {4, 4, SIZE_MAX, HIP_AD_FORMAT_FLOAT, 1, 0},
    };
    hipArray_t array;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        CHECK_MSG(hipArray3DCreate(&array, &shapes[i]) == hipErrorInvalidValue, "shape %zu", i);
    CHECK_ERROR(hipArray3DCreate(&array, NULL), hipErrorInvalidValue);
    CHECK_ERROR(hipArrayCreate(&array, NULL), hipErrorInvalidValue);
    hipChannelFormatDesc uneven = hipCreateChannelDesc(8, 16, 0, 0, hipChannelFormatKindSigned);
    CHECK_ERROR(hipMallocArray(&array, &uneven, 4, 4, 0), hipErrorInvalidValue);
}

static hipArray_t level_of(hipMipmappedArray_t mipmap, unsigned level)
{
    hipArray_t array;
    CHECK_HIP(hipMipmappedArrayGetLevel(&array, mipmap, level));
    return array;
}

static void levels_halve_all_but_the_layers(void)
{
    hipMipmappedArray_t solid, layered;
    hipArray_t level;
    HIP_ARRAY3D_DESCRIPTOR shape = {9, 2, 4, HIP_AD_FORMAT_SIGNED_INT32, 1, 0};
    CHECK_ERROR(hipMipmappedArrayCreate(&solid, &shape, 5), hipErrorInvalidValue);
    CHECK_HIP(hipMipmappedArrayCreate(&solid, &shape, 3));
    check_extent(level_of(solid, 0), 9, 2, 4);
    check_extent(level_of(solid, 1), 4, 1, 2);
    check_extent(level_of(solid, 2), 2, 1, 1);
    CHECK_ERROR(hipMipmappedArrayGetLevel(&level, solid, 3), hipErrorInvalidValue);
    CHECK_ERROR(hipMipmappedArrayGetLevel(NULL, solid, 0), hipErrorInvalidValue);
    shape.Flags = hipArrayLayered;
    CHECK_HIP(hipMipmappedArrayCreate(&layered, &shape, 3));
    check_extent(level_of(layered, 2), 2, 1, 4);

    level = level_of(solid, 1);
    CHECK_HIP(hipMipmappedArrayDestroy(solid));
    CHECK_ERROR(hipArrayGetInfo(NULL, NULL, NULL, level), hipErrorInvalidHandle);
    CHECK_ERROR(hipMipmappedArrayGetLevel(&level, solid, 0), hipErrorInvalidHandle);
    CHECK_ERROR(hipMipmappedArrayDestroy(NULL), hipErrorInvalidValue);

    CHECK_HIP(hipDeviceReset());
    CHECK_ERROR(hipMipmappedArrayGetLevel(&level, layered, 0), hipErrorInvalidHandle);
}

int main(void)
{
    both_spellings_name_the_same_formats();
    a_layered_array_keeps_its_shape_until_destroyed();
    bad_shapes_are_refused();
    levels_halve_all_but_the_layers();
    return check_status();
}
