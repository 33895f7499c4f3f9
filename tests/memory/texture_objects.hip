// A texture object made in the driver's spelling samples as described, and both spellings read the
// description back.
// waves: 32
#include <hip/hip_runtime.h>

#include "support.h"

__global__ void look_up(hipTextureObject_t texture, float x, float y, float level, float *out)
{
    *out = tex2DLod<float>(texture, x, y, level);
}

static float sample(hipTextureObject_t texture, float x, float y, float level = 0)
{
    static auto *out = static_cast<float *>(device_bytes(sizeof(float)));
    float value;
    look_up<<<1, 1>>>(texture, x, y, level, out);
    CHECK_HIP(hipMemcpyDtoH(&value, out, sizeof value));
    return value;
}

static void test_linear_and_pitched_memory()
{
    const float texels[] = {1, 2, 3, 4};
    void *memory = device_bytes(512);
    CHECK_HIP(hipMemcpy2D(memory, 256, texels, 8, 8, 2, hipMemcpyHostToDevice));
    hipTextureObject_t texture;
    hipResourceDesc got;
    HIP_TEXTURE_DESC sampling = {};
    HIP_RESOURCE_DESC resource = {}, driver_got;
    resource.resType = HIP_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {memory, HIP_AD_FORMAT_FLOAT, 1, 8};
    CHECK_HIP(hipTexObjectCreate(&texture, &resource, &sampling, nullptr));
    CHECK(sample(texture, 1, 0) == 2);
    CHECK_HIP(hipGetTextureObjectResourceDesc(&got, texture));
    CHECK(got.resType == hipResourceTypeLinear && got.res.linear.devPtr == memory);
    CHECK(got.res.linear.sizeInBytes == 8 && got.res.linear.desc.x == 32);
    CHECK_HIP(hipTexObjectGetResourceDesc(&driver_got, texture));
    CHECK(driver_got.res.linear.format == HIP_AD_FORMAT_FLOAT &&
          driver_got.res.linear.sizeInBytes == 8);
    CHECK_HIP(hipTexObjectDestroy(texture));
    CHECK_ERROR(hipGetTextureObjectResourceDesc(&got, texture), hipErrorInvalidValue);
    CHECK_ERROR(hipTexObjectDestroy(texture), hipErrorInvalidValue);

    resource.resType = HIP_RESOURCE_TYPE_PITCH2D;
    resource.res.pitch2D = {memory, HIP_AD_FORMAT_FLOAT, 1, 2, 2, 256};
    CHECK_HIP(hipTexObjectCreate(&texture, &resource, &sampling, nullptr));
    CHECK(sample(texture, 0, 1) == 3);
    CHECK_HIP(hipTexObjectDestroy(texture));

    const HIP_RESOURCE_VIEW_DESC view = {};
    CHECK_ERROR(hipTexObjectCreate(&texture, &resource, &sampling, &view), hipErrorInvalidValue);
    CHECK_ERROR(hipTexObjectCreate(&texture, &resource, nullptr, nullptr), hipErrorInvalidValue);
    sampling.maxAnisotropy = 2;
    CHECK_ERROR(hipTexObjectCreate(&texture, &resource, &sampling, nullptr), hipErrorNotSupported);
}

static void test_sampling_of_an_array()
{
    const unsigned char texels[] = {0, 255};
    const HIP_ARRAY_DESCRIPTOR shape = {2, 1, HIP_AD_FORMAT_UNSIGNED_INT8, 1};
    HIP_RESOURCE_DESC resource = {}, got_resource;
    CHECK_HIP(hipArrayCreate(&resource.res.array.hArray, &shape));
    CHECK_HIP(hipMemcpyHtoA(resource.res.array.hArray, 0, texels, 2));
    HIP_TEXTURE_DESC sampling = {}, driver_got;
    sampling.addressMode[0] = HIP_TR_ADDRESS_MODE_BORDER;
    sampling.filterMode = HIP_TR_FILTER_MODE_LINEAR;
    sampling.flags = HIP_TRSF_NORMALIZED_COORDINATES;
    sampling.borderColor[0] = 0.25F;
    hipTextureObject_t texture;
    CHECK_HIP(hipTexObjectCreate(&texture, &resource, &sampling, nullptr));
    CHECK(sample(texture, 0.5F, 0.5F) == 0.5F && sample(texture, 2, 0.5F) == 0.25F);

    hipTextureDesc got;
    CHECK_HIP(hipGetTextureObjectTextureDesc(&got, texture));
    CHECK(got.addressMode[0] == hipAddressModeBorder && got.filterMode == hipFilterModeLinear);
    CHECK(got.normalizedCoords && got.readMode == hipReadModeNormalizedFloat &&
          got.borderColor[0] == 0.25F);
    CHECK_HIP(hipTexObjectGetTextureDesc(&driver_got, texture));
    CHECK(driver_got.addressMode[0] == HIP_TR_ADDRESS_MODE_BORDER &&
          driver_got.filterMode == sampling.filterMode);
    CHECK(driver_got.flags == sampling.flags && driver_got.borderColor[0] == 0.25F);
    CHECK_HIP(hipTexObjectGetResourceDesc(&got_resource, texture));
    CHECK_EQ(got_resource.res.array.hArray, resource.res.array.hArray);
    CHECK_ERROR(hipGetTextureObjectTextureDesc(nullptr, texture), hipErrorInvalidValue);
    CHECK_ERROR(hipTexObjectGetTextureDesc(&driver_got, nullptr), hipErrorInvalidValue);
}

// The view reads integer texels as floats, and starts at the second level.
static void test_a_view_of_a_mipmap()
{
    HIP_ARRAY3D_DESCRIPTOR shape = {4, 1, 0, HIP_AD_FORMAT_SIGNED_INT32, 1, 0};
    HIP_RESOURCE_DESC resource = {};
    resource.resType = HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    CHECK_HIP(hipMipmappedArrayCreate(&resource.res.mipmap.hMipmappedArray, &shape, 3));
    for (unsigned level = 0; level < 3; level++) {
        hipArray_t array;
        const float value = float(10 + level);
        CHECK_HIP(hipMipmappedArrayGetLevel(&array, resource.res.mipmap.hMipmappedArray, level));
        CHECK_HIP(hipMemcpyHtoA(array, 0, &value, sizeof value));
    }
    const HIP_TEXTURE_DESC sampling = {};
    HIP_RESOURCE_VIEW_DESC view = {}, driver_got;
    view.format = HIP_RES_VIEW_FORMAT_FLOAT_1X32;
    view.firstMipmapLevel = 1;
    view.lastMipmapLevel = 2;
    hipTextureObject_t texture;
    CHECK_HIP(hipTexObjectCreate(&texture, &resource, &sampling, &view));
    CHECK(sample(texture, 0, 0, 0) == 11 && sample(texture, 0, 0, 1) == 12);

    hipResourceViewDesc got;
    CHECK_HIP(hipGetTextureObjectResourceViewDesc(&got, texture));
    CHECK(got.format == hipResViewFormatFloat1 && got.firstMipmapLevel == 1 &&
          got.lastMipmapLevel == 2);
    CHECK_HIP(hipTexObjectGetResourceViewDesc(&driver_got, texture));
    CHECK(driver_got.format == view.format && driver_got.firstMipmapLevel == 1);
    CHECK_ERROR(hipTexObjectGetResourceViewDesc(nullptr, texture), hipErrorInvalidValue);

    view.lastMipmapLevel = 3;
    CHECK_ERROR(hipTexObjectCreate(&texture, &resource, &sampling, &view), hipErrorInvalidValue);
    view.lastMipmapLevel = 2;
    view.format = HIP_RES_VIEW_FORMAT_FLOAT_2X32;
    CHECK_ERROR(hipTexObjectCreate(&texture, &resource, &sampling, &view), hipErrorInvalidValue);
}

int main()
{
    test_linear_and_pitched_memory();
    test_sampling_of_an_array();
    test_a_view_of_a_mipmap();
    return check_status();
}
