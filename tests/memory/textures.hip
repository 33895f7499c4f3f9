// Textures and surfaces in kernels, against a model of the sampler in double precision.
#include <hip/hip_runtime.h>

#include "support.h"

#include <vector>

namespace
{

constexpr int kSamples = 256, kWidth = 7, kHeight = 5, kDepth = 3;

enum class Read { line, plane, volume, layer, level, gradient, cube };

__global__ void sample(hipTextureObject_t texture, Read how, float4 *values)
{
    float4 at = values[threadIdx.x];
    float2 value;
    if (how == Read::line)
        value = tex1D<float2>(texture, at.x);
    else if (how == Read::volume)
        tex3D(&value, texture, at.x, at.y, at.z);
    else if (how == Read::gradient)
        value = tex2DGrad<float2>(texture, at.x, at.y, float2{0, at.z}, float2{at.z / 2, 0});
    else if (how == Read::cube)
        value = texCubemap<float2>(texture, at.x, at.y, at.z);
    else
        value =
            tex2DLayeredLod<float2>(texture, at.x, at.y, how == Read::layer ? int(at.z) : 0, at.w);
    values[threadIdx.x] = float4{value.x, value.y, 0, 0};
}

std::vector<float4> run(hipResourceDesc resource, const hipTextureDesc &sampling, Read how,
                        std::vector<float4> values)
{
    hipTextureObject_t texture;
    size_t size = values.size() * sizeof(float4);
    auto *device = static_cast<float4 *>(device_bytes(size));
    CHECK_HIP(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    CHECK_HIP(hipMemcpy(device, values.data(), size, hipMemcpyHostToDevice));
    sample<<<1, unsigned(values.size())>>>(texture, how, device);
    CHECK_HIP(hipMemcpy(values.data(), device, size, hipMemcpyDeviceToHost));
    CHECK_HIP(hipDestroyTextureObject(texture));
    CHECK_HIP(hipFree(device));
    return values;
}

template <class T> void upload(hipArray_t array, const std::vector<T> &texels)
{
    hipMemcpy3DParms copy = {};
    CHECK_HIP(hipArrayGetInfo(nullptr, &copy.extent, nullptr, array));
    copy.extent.height = std::max<size_t>(copy.extent.height, 1);
    copy.extent.depth = std::max<size_t>(copy.extent.depth, 1);
    copy.dstArray = array;
    copy.srcPtr = {const_cast<T *>(texels.data()), copy.extent.width * sizeof(T), 0,
                   copy.extent.height};
    copy.kind = hipMemcpyHostToDevice;
    CHECK_HIP(hipMemcpy3D(&copy));
}

template <class T>
hipResourceDesc make_array(const std::vector<T> &texels, hipExtent extent, unsigned flags,
                           hipChannelFormatDesc format = hipCreateChannelDesc<T>())
{
    hipResourceDesc resource = {};
    resource.resType = hipResourceTypeArray;
    CHECK_HIP(hipMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    upload(resource.res.array.array, texels);
    return resource;
}

// -1 for the border.
int resolve(int index, int count, hipTextureAddressMode mode, bool normalized)
{
    if (mode == hipAddressModeBorder)
        return index >= 0 && index < count ? index : -1;
    if (mode == hipAddressModeClamp || !normalized)
        return std::min(std::max(index, 0), count - 1);
    int phase = (index % (2 * count) + 2 * count) % (2 * count);
    return mode == hipAddressModeWrap || phase < count ? phase % count : 2 * count - 1 - phase;
}

// `at` is in texels, or holds the layer on the first axis that is not sampled.
double model(const std::vector<double> &texels, const hipTextureDesc &sampling, int axes,
             const double at[3])
{
    const int counts[3] = {kWidth, kHeight, kDepth};
    bool linear = sampling.filterMode == hipFilterModeLinear;
    double sum = 0;
    for (int corner = 0; corner < (linear ? 1 << axes : 1); corner++) {
        double weight = 1;
        int index[3] = {0, 0, int(at[2])};
        for (int axis = 0; axis < axes; axis++) {
            double from = at[axis] - (linear ? 0.5 : 0), part = from - std::floor(from);
            int step = corner >> axis & 1;
            if (linear)
                weight *= step ? part : 1 - part;
            index[axis] = resolve(int(std::floor(from)) + step, counts[axis],
                                  sampling.addressMode[axis], sampling.normalizedCoords);
        }
        bool outside = (index[0] | index[1] | index[2]) < 0;
        sum += weight * (outside ? sampling.borderColor[1]
                                 : texels[(index[2] * kHeight + index[1]) * kWidth + index[0]]);
    }
    return sum;
}

void check_modes(hipResourceDesc resource, const std::vector<double> &second_channel, Read how,
                 int axes)
{
    hipTextureDesc sampling = {};
    sampling.readMode = hipReadModeNormalizedFloat;
    sampling.borderColor[1] = 0.25F;
    for (int round = 0; round < 24; round++) {
        sampling.normalizedCoords = round & 1;
        sampling.filterMode = round & 2 ? hipFilterModeLinear : hipFilterModePoint;
        for (hipTextureAddressMode &mode : sampling.addressMode)
            mode = hipTextureAddressMode(pick(4));
        std::vector<float4> places;
        std::vector<double> wanted;
        for (int i = 0; i < kSamples; i++) {
            // Odd sixteenths never lie on a texel's edge, where rounding could pick either side.
            const int counts[3] = {kWidth, kHeight, kDepth};
            double at[3] = {0, 0, how == Read::layer ? double(pick(kDepth)) : 0};
            float4 place = {0, 0, float(at[2]), 0};
            for (int axis = 0; axis < axes; axis++) {
                at[axis] = (double(pick(size_t(40) * counts[axis])) + 0.5) / 8 - 2 * counts[axis];
                place.data[axis] =
                    float(sampling.normalizedCoords ? at[axis] / counts[axis] : at[axis]);
            }
            places.push_back(place);
            wanted.push_back(model(second_channel, sampling, axes, at));
        }
        std::vector<float4> got = run(resource, sampling, how, places);
        for (int i = 0; i < kSamples; i++)
            CHECK_NEAR(got[i].y, wanted[i], 1e-5);
    }
    CHECK_HIP(hipFreeArray(resource.res.array.array));
}

template <class T> void check_format(double lowest, double highest, double scale)
{
    std::vector<HIP_vector_type<T, 2>> texels;
    std::vector<double> values;
    for (int i = 0; i < kWidth * kHeight * kDepth; i++) {
        T value = T(i == 0 ? lowest : lowest + (highest - lowest) * double(pick(101)) / 100);
        texels.emplace_back(T(1), value);
        values.push_back(std::max(-1.0, double(value) / scale));
    }
    check_modes(make_array(texels, {kWidth, 0, 0}, 0), values, Read::line, 1);
    check_modes(make_array(texels, {kWidth, kHeight, 0}, 0), values, Read::plane, 2);
    check_modes(make_array(texels, {kWidth, kHeight, kDepth}, 0), values, Read::volume, 3);
    check_modes(make_array(texels, {kWidth, kHeight, kDepth}, hipArrayLayered), values, Read::layer,
                2);
}

void half_and_srgb_are_decoded()
{
    hipTextureDesc sampling = {};
    sampling.readMode = hipReadModeNormalizedFloat;
    sampling.sRGB = 1;
    hipResourceDesc half =
        make_array<ushort2>({{0x3c00, 0xc100}}, {1, 0, 0}, 0, hipCreateChannelDescHalf2());
    float4 got = run(half, sampling, Read::line, {float4{}})[0];
    CHECK(got.x == 1 && got.y == -2.5F);
    got = run(make_array<uchar4>({{5, 128, 0, 0}}, {1, 0, 0}, 0), sampling, Read::line,
              {float4{}})[0];
    CHECK_NEAR(got.x, 5 / 255.0 / 12.92, 1e-8);
    CHECK_NEAR(got.y, std::pow((128 / 255.0 + 0.055) / 1.055, 2.4), 1e-7);
}

void levels_are_chosen_and_blended()
{
    hipResourceDesc resource = {};
    resource.resType = hipResourceTypeMipmappedArray;
    hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    hipMipmappedArray_t &mipmap = resource.res.mipmap.mipmap;
    CHECK_ERROR(hipMallocMipmappedArray(&mipmap, &format, {8, 8, 0}, 5), hipErrorInvalidValue);
    CHECK_HIP(hipMallocMipmappedArray(&mipmap, &format, {8, 8, 0}, 4));
    for (unsigned level = 0; level < 4; level++) {
        hipArray_t array;
        CHECK_HIP(hipGetMipmappedArrayLevel(&array, mipmap, level));
        upload(array, std::vector<float>(64, float(10 * level)));
    }
    hipTextureDesc sampling = {};
    sampling.normalizedCoords = 1;
    std::vector<float4> places = {
        {0.9, 0.9, 0, -1}, {0.9, 0.9, 0.25, 1.25}, {0.9, 0.9, 0.5, 1.75}, {0.9, 0.9, 9, 9}};
    std::vector<float4> got = run(resource, sampling, Read::level, places);
    CHECK(got[0].x == 0 && got[1].x == 10 && got[2].x == 20 && got[3].x == 30);
    got = run(resource, sampling, Read::gradient, places);
    CHECK(got[0].x == 0 && got[1].x == 10 && got[2].x == 20 && got[3].x == 30);
    sampling.mipmapFilterMode = hipFilterModeLinear;
    sampling.maxMipmapLevelClamp = 2.5;
    got = run(resource, sampling, Read::level, places);
    CHECK(got[0].x == 0 && got[1].x == 12.5 && got[2].x == 17.5 && got[3].x == 25);
    CHECK_HIP(hipFreeMipmappedArray(mipmap));
}

void directions_pick_a_face()
{
    std::vector<float> texels(24);
    for (size_t i = 0; i < texels.size(); i++)
        texels[i] = float(i);
    // Each points at the top right texel of its face.
    std::vector<float4> got = run(
        make_array(texels, {2, 2, 6}, hipArrayCubemap), {}, Read::cube,
        {{2, 1, -1, 0}, {-2, 1, 1, 0}, {1, 2, -1, 0}, {1, -2, 1, 0}, {1, 1, 2, 0}, {-1, 1, -2, 0}});
    for (int face = 0; face < 6; face++)
        CHECK_EQ(got[face].x, 4 * face + 1);

    // On the right edge of the last face's top row, a filter has one texel beyond it.
    const hipResourceDesc cube = make_array(texels, {2, 2, 6}, hipArrayCubemap);
    const std::pair<hipTextureAddressMode, float> edges[] = {
        {hipAddressModeClamp, 21}, {hipAddressModeWrap, 20.5}, {hipAddressModeBorder, 10.5}};
    for (const auto &edge : edges) {
        hipTextureDesc sampling = {};
        sampling.addressMode[0] = sampling.addressMode[1] = edge.first;
        sampling.filterMode = hipFilterModeLinear;
        sampling.normalizedCoords = true;
        CHECK(run(cube, sampling, Read::cube, {{-2, 1, -2, 0}})[0].x == edge.second);
    }
}

texture<short, hipTextureType1D> line;
texture<uchar2, hipTextureType2D> plane;

__global__ void read_references(int *out)
{
    out[threadIdx.x] = tex1Dfetch(line, int(threadIdx.x) - 1);
    uchar4 corners = tex2Dgather(plane, 1, 1, 1);
    out[4 + threadIdx.x] = corners.data[threadIdx.x];
}

void references_follow_their_binding()
{
    int *out;
    CHECK_HIP(hipMallocManaged(&out, 8 * sizeof(int)));
    hipResourceDesc array = make_array<uchar2>({{0, 1}, {0, 2}, {0, 3}, {0, 4}}, {2, 2, 0}, 0);
    CHECK_HIP(hipBindTextureToArray(plane, array.res.array.array));
    for (short value : {short(-5), short(300)}) {
        void *memory = device_bytes(4);
        CHECK_HIP(hipMemsetD16(memory, value, 2));
        CHECK_HIP(hipBindTexture(nullptr, line, memory));
        read_references<<<1, 4>>>(out);
        CHECK_HIP(hipUnbindTexture(line));
        CHECK_HIP(hipFree(memory));
        const int wanted[8] = {0, value, value, 0, 3, 4, 2, 1};
        CHECK(memcmp(out, wanted, sizeof wanted) == 0);
    }
}

// Moves each texel one to the right, from layer 0 to layer 1.
__global__ void shift(hipSurfaceObject_t surface, int boundary)
{
    int x = int(threadIdx.x * sizeof(ushort2));
    ushort2 value;
    surf1DLayeredread(&value, surface, x - int(sizeof value), 0, boundary);
    surf1DLayeredwrite(value, surface, x, 1);
}

void surfaces_keep_to_their_edges()
{
    hipResourceDesc resource =
        make_array<ushort2>({{1, 1}, {2, 2}, {}, {}, {9, 9}, {9, 9}}, {2, 0, 3},
                            hipArrayLayered | hipArraySurfaceLoadStore);
    hipSurfaceObject_t surface;
    CHECK_HIP(hipCreateSurfaceObject(&surface, &resource));
    for (int boundary : {hipBoundaryModeZero, hipBoundaryModeClamp}) {
        ushort2 got[6];
        shift<<<1, 4>>>(surface, boundary);
        CHECK_HIP(hipMemcpy2DFromArray(got, 8, resource.res.array.array, 0, 0, 8, 3,
                                       hipMemcpyDeviceToHost));
        CHECK(got[2].y == (boundary == hipBoundaryModeClamp) && got[3].y == 1 && got[4].y == 9);
    }
    CHECK_HIP(hipDestroySurfaceObject(surface));
    CHECK_ERROR(hipDestroySurfaceObject(surface), hipErrorInvalidValue);
}

void bad_resources_are_refused()
{
    hipTextureObject_t texture;
    hipTextureDesc sampling = {};
    hipResourceDesc resource = {};
    CHECK_ERROR(hipCreateTextureObject(&texture, &resource, &sampling, nullptr),
                hipErrorInvalidValue);
    resource.resType = hipResourceTypePitch2D;
    resource.res.pitch2D = {device_bytes(512), hipCreateChannelDesc<float>(), 64, 3, 256};
    CHECK_ERROR(hipCreateTextureObject(&texture, &resource, &sampling, nullptr),
                hipErrorInvalidValue);
    resource.res.pitch2D.height = 2;
    CHECK_HIP(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    CHECK_ERROR(hipFree(texture), hipErrorInvalidValue);
    HIP_RESOURCE_DESC described;
    CHECK_HIP(hipTexObjectGetResourceDesc(&described, texture));
    CHECK_EQ(described.res.pitch2D.format, HIP_AD_FORMAT_FLOAT);
    CHECK_HIP(hipDestroyTextureObject(texture));
    CHECK_ERROR(hipTexObjectGetResourceDesc(&described, texture), hipErrorInvalidValue);
}

} // namespace

int main()
{
    check_format<float>(-1, 1, 1);
    check_format<char>(-128, 127, 127);
    check_format<unsigned short>(0, 65535, 65535);
    half_and_srgb_are_decoded();
    levels_are_chosen_and_blended();
    directions_pick_a_face();
    references_follow_their_binding();
    surfaces_keep_to_their_edges();
    bad_resources_are_refused();
    return check_status();
}
