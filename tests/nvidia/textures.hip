// The texture units agree with the software sampler. That runs for a copy of an object's
// descriptor, which has no tags in its address and is all that PTX from earlier releases reads.
// devices: nvidia
#include "../../src/abi/texture_descriptor.h"
#include "../memory/support.h"

#include <hip/hip_runtime.h>
#include <vector>

namespace
{

constexpr int kSamples = 128, kTextures = 2, kAlignment = 256, kSmall = 20;

enum Read { kFetch, kLine, kPlane, kGather, kLevel, kVolume, kRow, kLayer, kCube, kCubes, kReads };

template <class T> __device__ T read_texture(hipTextureObject_t texture, Read read, float4 at)
{
    switch (read) {
    case kFetch: return tex1Dfetch<T>(texture, int(at.x));
    case kLine: return tex1D<T>(texture, at.x);
    case kPlane: return tex2D<T>(texture, at.x, at.y);
    case kLevel: return tex2DLod<T>(texture, at.x, at.y, at.w);
    case kVolume: return tex3D<T>(texture, at.x, at.y, at.z);
    case kRow: return tex1DLayered<T>(texture, at.x, int(at.w));
    case kLayer: return tex2DLayered<T>(texture, at.x, at.y, int(at.w));
    case kCube: return texCubemap<T>(texture, at.x, at.y, at.z);
    default: return texCubemapLayered<T>(texture, at.x, at.y, at.z, int(at.w));
    }
}

__device__ uint4 read_bits(hipTextureObject_t texture, Read read, int channels, float4 at)
{
    if (read == kGather) {
        switch (threadIdx.x / kTextures % channels) {
        case 0: return tex2Dgather<uint4>(texture, at.x, at.y, 0);
        case 1: return tex2Dgather<uint4>(texture, at.x, at.y, 1);
        case 2: return tex2Dgather<uint4>(texture, at.x, at.y, 2);
        default: return tex2Dgather<uint4>(texture, at.x, at.y, 3);
        }
    }
    if (channels == 4)
        return read_texture<uint4>(texture, read, at);
    const uint2 two = read_texture<uint2>(texture, read, at);
    return uint4{two.x, two.y, 0, 0};
}

struct Job {
    hipTextureObject_t textures[kTextures]; // the object and the copy
    float4 places[kSamples];
    uint4 results[kSamples][kTextures];
};

// Neighbouring lanes name different objects.
__global__ void sample(Job *job, Read read, int channels)
{
    const unsigned place = threadIdx.x / kTextures, which = threadIdx.x % kTextures;
    job->results[place][which] =
        read_bits(job->textures[which], read, channels, job->places[place]);
}

struct Case {
    Read read;
    hipChannelFormatKind kind;
    int bits, channels, asked_channels;
    int extent[3];
    hipTextureDesc sampling;

    size_t texel_size() const { return size_t(bits) / 8 * channels; }
    bool is_cube() const { return read == kCube || read == kCubes; }
    bool gives_floats() const
    {
        return kind == hipChannelFormatKindFloat ||
               (sampling.readMode == hipReadModeNormalizedFloat && bits < 32);
    }
    bool blends() const
    {
        return gives_floats() && read != kFetch && read != kGather &&
               (sampling.filterMode == hipFilterModeLinear ||
                (read == kLevel && sampling.mipmapFilterMode == hipFilterModeLinear));
    }
    hipChannelFormatDesc format() const
    {
        const int rest = channels == 4 ? bits : 0;
        return {bits, channels > 1 ? bits : 0, rest, rest, kind};
    }
};

float between(float lowest, float highest)
{
    constexpr size_t kSteps = 1 << 24;
    return lowest + (highest - lowest) * float(pick(kSteps)) / kSteps;
}

// Floats that are blended lie between -1 and 1, as normalized integers do. Others have any bits.
std::vector<char> random_texels(const Case &c, size_t count)
{
    std::vector<char> bytes(count * c.texel_size());
    for (size_t at = 0; at < bytes.size(); at += c.bits / 8) {
        const float single = between(-1, 1);
        const _Float16 half = _Float16(single);
        const uint32_t extremes[] = {0, 1, ~0U, 1U << (c.bits - 1), (1U << (c.bits - 1)) - 1};
        const uint32_t whole = pick(4) ? uint32_t(pick(size_t(1) << 32)) : extremes[pick(5)];
        const void *real = c.bits == 32 ? static_cast<const void *>(&single) : &half;
        memcpy(&bytes[at], c.kind == hipChannelFormatKindFloat && c.blends() ? real : &whole,
               c.bits / 8);
    }
    return bytes;
}

void fill(const Case &c, hipArray_t array)
{
    hipMemcpy3DParms copy = {};
    hipExtent &size = copy.extent;
    CHECK_HIP(hipArrayGetInfo(nullptr, &size, nullptr, array));
    size = {size.width, std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
    std::vector<char> texels = random_texels(c, size.width * size.height * size.depth);
    copy.dstArray = array;
    copy.srcPtr = {texels.data(), size.width * c.texel_size(), 0, size.height};
    copy.kind = hipMemcpyHostToDevice;
    CHECK_HIP(hipMemcpy3D(&copy));
}

hipResourceDesc make_memory(const Case &c)
{
    hipResourceDesc resource = {};
    const size_t width = c.extent[0], height = std::max(c.extent[1], 1);
    const size_t pitch = (width * c.texel_size() + kAlignment - 1) / kAlignment * kAlignment;
    // The units need twice the alignment that the device asks for. A few textures lack it.
    static char *const room = static_cast<char *>(device_bytes(8 * MIB));
    void *memory = room + -uintptr_t(room) % (2 * kAlignment) + (pick(8) ? 0 : kAlignment);
    const std::vector<char> texels = random_texels(c, pitch * height / c.texel_size());
    CHECK_HIP(hipMemcpy(memory, texels.data(), texels.size(), hipMemcpyHostToDevice));
    resource.resType = c.read == kFetch ? hipResourceTypeLinear : hipResourceTypePitch2D;
    if (c.read == kFetch)
        resource.res.linear = {memory, c.format(), width * c.texel_size()};
    else
        resource.res.pitch2D = {memory, c.format(), width, height, pitch};
    return resource;
}

hipResourceDesc make_resource(const Case &c)
{
    if (c.read == kFetch || (c.read == kPlane && pick(2)))
        return make_memory(c);
    hipResourceDesc resource = {};
    const hipChannelFormatDesc format = c.format();
    const hipExtent extent = {size_t(c.extent[0]), size_t(c.extent[1]), size_t(c.extent[2])};
    if (c.read == kLevel) {
        const unsigned levels = 32 - __builtin_clz(std::max(c.extent[0], c.extent[1]));
        resource.resType = hipResourceTypeMipmappedArray;
        CHECK_HIP(hipMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, levels));
        for (unsigned level = 0; level < levels; level++) {
            hipArray_t array;
            CHECK_HIP(hipGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
            fill(c, array);
        }
        return resource;
    }
    const bool layered = c.read == kRow || c.read == kLayer || c.read == kCubes;
    resource.resType = hipResourceTypeArray;
    CHECK_HIP(
        hipMalloc3DArray(&resource.res.array.array, &format, extent,
                         (layered ? hipArrayLayered : 0) | (c.is_cube() ? hipArrayCubemap : 0)));
    fill(c, resource.res.array.array);
    return resource;
}

void free_resource(const hipResourceDesc &resource)
{
    if (resource.resType == hipResourceTypeArray)
        CHECK_HIP(hipFreeArray(resource.res.array.array));
    else if (resource.resType == hipResourceTypeMipmappedArray)
        CHECK_HIP(hipFreeMipmappedArray(resource.res.mipmap.mipmap));
}

Case random_case(Read read)
{
    const hipChannelFormatKind kinds[] = {hipChannelFormatKindFloat, hipChannelFormatKindSigned,
                                          hipChannelFormatKindUnsigned};
    Case c = {};
    c.read = read;
    c.kind = kinds[pick(3)];
    c.bits = 32 >> pick(c.kind == hipChannelFormatKindFloat ? 2 : 3);
    c.channels = 1 << pick(3);
    c.asked_channels = c.channels == 4 || !pick(8) ? 4 : 2;
    for (int &extent : c.extent)
        extent = pick(2) ? 1 << pick(5) : 1 + int(pick(kSmall));
    if (!c.is_cube() && !pick(8)) { // long, which for rows means several sheets
        const size_t axis = pick(2);
        c.extent[axis] = pick(2) ? 1 << (11 + pick(4)) : 2000 + int(pick(14000));
        c.extent[1 - axis] = 1 + int(pick(2));
    }
    if (c.is_cube()) {
        c.extent[1] = c.extent[0];
        c.extent[2] = read == kCube ? 6 : 18;
    }
    if (read <= kLine || read == kRow)
        c.extent[1] = 0;
    if (read < kVolume)
        c.extent[2] = 0;
    hipTextureDesc &sampling = c.sampling;
    sampling.readMode = pick(3) ? hipReadModeNormalizedFloat : hipReadModeElementType;
    sampling.normalizedCoords = read != kFetch && (read == kLevel || pick(2));
    sampling.filterMode = hipTextureFilterMode(pick(2));
    sampling.mipmapFilterMode = hipTextureFilterMode(pick(2));
    sampling.mipmapLevelBias = pick(4) ? 0 : between(-1, 1);
    sampling.sRGB = !pick(8);
    for (hipTextureAddressMode &mode : sampling.addressMode)
        mode = hipTextureAddressMode(pick(4));
    for (int i = 0, coloured = pick(3) ? 0 : c.channels; i < coloured; i++)
        sampling.borderColor[i] = c.gives_floats() ? between(0, 1) : float(pick(100));
    return c;
}

enum Place { kAnywhere, kEdge, kCentre, kFar, kNotFinite, kPlaces };

float random_coordinate(const Case &c, int axis, Place place)
{
    const float count = float(std::max(c.extent[axis], 1));
    float at = pick(2) ? between(0, count) : between(-2 * count, 3 * count);
    if (place == kEdge || place == kCentre)
        at = std::floor(at) + (place == kCentre ? 0.5F : 0);
    else if (place == kFar && pick(2))
        at = std::ldexp(at, int(pick(40)));
    else if (place == kNotFinite && pick(2))
        at = pick(2) ? NAN : at * INFINITY;
    if (c.is_cube())
        return at / count * 2 - 1;
    return c.sampling.normalizedCoords ? at / count : at;
}

bool agree(const Case &c, Place place, uint32_t got, uint32_t wanted)
{
    if (place == kNotFinite)
        return true; // any value, but no fault
    if (c.bits == 16 && c.gives_floats() && std::isnan(__builtin_bit_cast(float, wanted)))
        return std::isnan(__builtin_bit_cast(float, got));
    if (got == wanted || !c.blends())
        return got == wanted;
    // The units round the weights, which are exact on the grid of a small texture, and the result.
    const bool on_grid = (place == kEdge || place == kCentre) && !c.is_cube() && c.read != kLevel &&
                         std::max(c.extent[0], c.extent[1]) <= kSmall;
    const float error =
        std::fabs(__builtin_bit_cast(float, got) - __builtin_bit_cast(float, wanted));
    return error < (on_grid ? 0.0003F : 0.012F);
}

// Returns whether the units served the texture.
bool check_case(const Case &c, Job *device_job, void *copy)
{
    const hipResourceDesc resource = make_resource(c);
    Job job;
    hipTextureObject_t &texture = job.textures[0];
    CHECK_HIP(hipCreateTextureObject(&texture, &resource, &c.sampling, nullptr));
    CHECK_HIP(hipMemcpy(copy, texture, sizeof(texture_descriptor), hipMemcpyDeviceToDevice));
    job.textures[1] = hipTextureObject_t(copy);
    for (int i = 0; i < kSamples; i++) {
        for (int axis = 0; axis < 3; axis++)
            job.places[i].data[axis] = random_coordinate(c, axis, Place(i % kPlaces));
        job.places[i].w = between(-2, float(c.read == kCubes ? 5 : c.extent[2] + 5));
    }
    CHECK_HIP(hipMemcpy(device_job, &job, sizeof job, hipMemcpyHostToDevice));
    sample<<<1, kSamples * kTextures>>>(device_job, c.read, c.asked_channels);
    CHECK_HIP(hipMemcpy(&job, device_job, sizeof job, hipMemcpyDeviceToHost));
    for (int i = 0; i < kSamples; i++) {
        for (int channel = 0; channel < 4; channel++) {
            const uint32_t got = job.results[i][0].data[channel];
            const uint32_t wanted = job.results[i][1].data[channel];
            const float4 at = job.places[i];
            CHECK_MSG(agree(c, Place(i % kPlaces), got, wanted),
                      "read %d of kind %d, %d bits, at %g %g %g %g: %#x, not %#x", c.read, c.kind,
                      c.bits, at.x, at.y, at.z, at.w, got, wanted);
        }
    }
    const bool served = uintptr_t(texture) % kAlignment != 0;
    CHECK_HIP(hipDestroyTextureObject(texture));
    free_resource(resource);
    return served;
}

__global__ void fetch_ends(hipTextureObject_t texture, int count, int *out)
{
    out[threadIdx.x] = tex1Dfetch<unsigned char>(texture, count - 1 + int(threadIdx.x));
}

// The units reach 2^28 texels on the latest chips, and 2^27 on others.
void long_memory_is_read_to_its_end()
{
    constexpr int kLongest = (1 << 30) + 8, kMark = 7;
    auto *memory = static_cast<char *>(device_bytes(kLongest + 1));
    auto *out = static_cast<int *>(device_bytes(2 * sizeof(int)));
    for (int count : {1 << 27, (1 << 27) + 8, 1 << 28, (1 << 28) + 8, kLongest}) {
        hipResourceDesc resource = {};
        resource.resType = hipResourceTypeLinear;
        resource.res.linear = {memory, hipCreateChannelDesc<unsigned char>(), size_t(count)};
        const hipTextureDesc sampling = {};
        hipTextureObject_t texture;
        CHECK_HIP(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
        CHECK_HIP(hipMemset(memory + count - 1, kMark, 2));
        fetch_ends<<<1, 2>>>(texture, count, out);
        CHECK_EQ(read_word(out), kMark);
        CHECK_EQ(read_word(out + 1), 0);
        CHECK_HIP(hipDestroyTextureObject(texture));
    }
    CHECK_HIP(hipFree(memory));
}

} // namespace

int main()
{
    const int rounds = on_simulator() ? 24 : 100;
    auto *job = static_cast<Job *>(device_bytes(sizeof(Job)));
    void *copy = device_bytes(sizeof(texture_descriptor));
    for (int read = 0; read < kReads; read++) {
        int served = 0;
        for (int round = 0; round < rounds; round++)
            served += check_case(random_case(Read(read)), job, copy);
        CHECK_MSG(served > rounds / 4, "the units served %d textures for read %d", served, read);
    }
    long_memory_is_read_to_its_end();
    return check_status();
}
