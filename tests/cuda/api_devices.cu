/* Devices, their properties and settings, kernels' attributes, and the limits of launches. */
// env: ROSEHIP_CPU_DEVICES=2
#include "cuda_check.h"

#include <cuda_profiler_api.h>

constexpr int KIB = 1024;

__device__ int counter = 7;
__constant__ int factor = 1;

__global__ void count()
{
    atomicAdd(&counter, factor);
}

__global__ void __launch_bounds__(64) bounded(char, double) {}

__global__ void use_shared(int *out, int words)
{
    __shared__ int fixed[256];
    extern __shared__ int cells[];
    fixed[threadIdx.x] = threadIdx.x;
    for (int i = threadIdx.x; i < words; i += blockDim.x)
        cells[i] = i;
    __syncthreads();
    *out = cells[words - 1] + fixed[1];
}

static int attribute(cudaDeviceAttr which)
{
    int value = -7;
    CHECK_EQ(cudaDeviceGetAttribute(&value, which, 0), cudaSuccess);
    return value;
}

static int read_counter()
{
    int value;
    CHECK_CUDA(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    return value;
}

static void test_errors()
{
    int devices, device;
    CHECK_CUDA(cudaGetDeviceCount(&devices));
    CHECK_EQ(cudaSetDevice(devices), cudaErrorInvalidDevice);
    CHECK_CUDA(cudaGetDevice(&device));
    CHECK_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
    CHECK_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
    CHECK_EQ(cudaGetLastError(), cudaSuccess);
    CHECK_STR(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady");
    CHECK_STR(cudaGetErrorString(cudaErrorNoDevice), "no CUDA-capable device is detected");
    CHECK_STR(cudaGetErrorString((cudaError_t)10), "unrecognized error code");
}

static void test_properties()
{
    cudaDeviceProp chip;
    int version, device = -1;
    char bus[32];
    CHECK_CUDA(cudaRuntimeGetVersion(&version));
    CHECK_EQ(version, CUDART_VERSION);
    CHECK_CUDA(cudaDriverGetVersion(&version));
    CHECK(version >= CUDART_VERSION);
    CHECK_CUDA(cudaGetDeviceProperties(&chip, 0));
    CHECK(chip.major >= 7);
    CHECK_EQ(attribute(cudaDevAttrComputeCapabilityMajor), chip.major);
    CHECK_EQ(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), chip.sharedMemPerBlockOptin);
    CHECK_EQ(attribute(cudaDevAttrWarpSize), 32);
    CHECK_EQ(attribute(cudaDevAttrMaxSharedMemoryPerBlock), 48 * KIB);
    CHECK_EQ(attribute(cudaDevAttrTotalConstantMemory), 64 * KIB);
    CHECK_EQ(attribute(cudaDevAttrMaxBlockDimZ), 64);
    CHECK_EQ(attribute(cudaDevAttrMaxGridDimY), 65535);
    CHECK_EQ(attribute(cudaDevAttrMaxTexture2DWidth), 128 * KIB);
    CHECK_EQ(attribute(cudaDevAttrTexturePitchAlignment), 32);
    CHECK_FAILS(cudaDeviceGetAttribute(&version, (cudaDeviceAttr)1000, 0), cudaErrorInvalidValue);
    CHECK_FAILS(cudaGetDeviceProperties(&chip, -1), cudaErrorInvalidDevice);
    CHECK_CUDA(cudaChooseDevice(&device, &chip));
    CHECK_EQ(device, 0);
    CHECK_CUDA(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    CHECK_CUDA(cudaDeviceGetByPCIBusId(&device, bus));
    CHECK_EQ(device, 0);
    CHECK_CUDA(cudaSetValidDevices(&device, 1));
}

static void test_settings()
{
    unsigned flags;
    size_t limit;
    cudaFuncCache cache;
    cudaSharedMemConfig banks;
    CHECK_CUDA(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    CHECK_CUDA(cudaGetDeviceFlags(&flags));
    CHECK_EQ(flags, cudaDeviceScheduleYield | cudaDeviceMapHost);
    CHECK_CUDA(cudaSetDeviceFlags(cudaDeviceScheduleAuto));
    CHECK_CUDA(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 * KIB * KIB));
    CHECK_CUDA(cudaDeviceGetLimit(&limit, cudaLimitPrintfFifoSize));
    CHECK_EQ(limit, 16 * KIB * KIB);
    CHECK_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, 2 * KIB));
    CHECK_CUDA(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
    CHECK_EQ(limit, 2 * KIB);
    CHECK_FAILS(cudaDeviceGetLimit(&limit, (cudaLimit)99), cudaErrorInvalidValue);
    CHECK_CUDA(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    CHECK_CUDA(cudaDeviceGetCacheConfig(&cache));
    CHECK_EQ(cache, cudaFuncCachePreferL1);
    CHECK_CUDA(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
    CHECK_CUDA(cudaDeviceGetSharedMemConfig(&banks));
    CHECK_EQ(banks, cudaSharedMemBankSizeFourByte);
    CHECK_CUDA(cudaCtxResetPersistingL2Cache());
    CHECK_CUDA(cudaProfilerStart());
    CHECK_CUDA(cudaProfilerStop());
#if CUDART_VERSION < 13000
    CHECK_CUDA(cudaThreadSetLimit(cudaLimitMaxL2FetchGranularity, 32));
    CHECK_CUDA(cudaThreadGetLimit(&limit, cudaLimitMaxL2FetchGranularity));
    CHECK_EQ(limit, 32);
    CHECK_CUDA(cudaThreadSetCacheConfig(cudaFuncCachePreferShared));
    CHECK_CUDA(cudaThreadGetCacheConfig(&cache));
    CHECK_EQ(cache, cudaFuncCachePreferShared);
    CHECK_CUDA(cudaThreadSynchronize());
    CHECK_CUDA(cudaThreadExit());
#endif
}

static void test_peers()
{
    int devices, can = -1;
    CHECK_CUDA(cudaDeviceCanAccessPeer(&can, 0, 0));
    CHECK_EQ(can, 0);
    CHECK_CUDA(cudaGetDeviceCount(&devices));
    if (devices < 2 || on_nvidia())
        return;
    CHECK_CUDA(cudaDeviceGetP2PAttribute(&can, cudaDevP2PAttrAccessSupported, 0, 1));
    CHECK_EQ(can, 1);
    CHECK_CUDA(cudaDeviceEnablePeerAccess(1, 0));
    CHECK_FAILS(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
    CHECK_CUDA(cudaDeviceDisablePeerAccess(1));
}

static cudaError_t launch_error(dim3 grid, dim3 block)
{
    count<<<grid, block>>>();
    return cudaGetLastError();
}

/* CUDA 13 gives cudaErrorInvalidValue for all of these. */
static void test_shapes()
{
    CHECK_EQ(launch_error(0, 1), cudaErrorInvalidConfiguration);
    CHECK_EQ(launch_error(1, 0), cudaErrorInvalidConfiguration);
    CHECK_EQ(launch_error(1, 1025), cudaErrorInvalidConfiguration);
    CHECK_EQ(launch_error(1, dim3(64, 32)), cudaErrorInvalidConfiguration);
    CHECK_EQ(launch_error(1, dim3(1, 1, 65)), cudaErrorInvalidConfiguration);
    CHECK_EQ(launch_error(dim3(1, 65536), 1), cudaErrorInvalidConfiguration);
    CHECK_EQ(launch_error(1U << 31, 1), cudaErrorInvalidConfiguration);
    bounded<<<1, 65>>>(0, 0);
    CHECK_EQ(cudaGetLastError(), cudaErrorInvalidValue);
    CHECK_CUDA(cudaDeviceSynchronize());
    CHECK_EQ(read_counter(), 7);

    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
    cudaLaunchConfig_t config = {2, 3, 0, nullptr, &overlap, 1};
    CHECK_CUDA(cudaLaunchKernelEx(&config, count));
    CHECK_CUDA(cudaLaunchKernel(count, 2, 3, nullptr));
    CHECK_CUDA(cudaLaunchCooperativeKernel(count, 2, 3, nullptr));
    CHECK_FAILS(cudaLaunchCooperativeKernel(count, 1 << 20, 3, nullptr),
                cudaErrorCooperativeLaunchTooLarge);
    CHECK_EQ(read_counter(), 7 + 3 * 6);
#if CUDART_VERSION < 13000
    overlap = {cudaLaunchAttributeClusterDimension};
    overlap.val.clusterDim = {2, 1, 1};
    CHECK_FAILS(cudaLaunchKernelEx(&config, count), cudaErrorNotSupported);
    CHECK_FAILS(cudaLaunchCooperativeKernelMultiDevice(nullptr, 0), cudaErrorInvalidValue);
#endif
}

static void test_kernels()
{
    cudaFuncAttributes found;
    const char *name;
    size_t offset, size;
    cudaFunction_t function;
    cudaKernel_t kernel;
    int blocks, grid, block;
    CHECK_CUDA(cudaFuncGetAttributes(&found, bounded));
    CHECK_EQ(found.maxThreadsPerBlock, 64);
    CHECK_EQ(found.preferredShmemCarveout, cudaSharedmemCarveoutDefault);
    CHECK_EQ(found.ptxVersion, 80);
    CHECK(found.numRegs > 0);
    CHECK_CUDA(cudaFuncGetName(&name, bounded));
    CHECK_STR(name, "_Z7boundedcd");
    CHECK_CUDA(cudaFuncGetParamInfo((void *)bounded, 1, &offset, &size));
    CHECK(offset == 8 && size == 8);
    CHECK_FAILS(cudaFuncGetParamInfo((void *)bounded, 2, &offset, &size), cudaErrorInvalidValue);
    CHECK_CUDA(cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferL1));
    CHECK_CUDA(cudaFuncSetSharedMemConfig(bounded, cudaSharedMemBankSizeFourByte));
    CHECK_CUDA(cudaGetFuncBySymbol(&function, (void *)count));
    CHECK_CUDA(cudaGetKernel(&kernel, count));
    CHECK_CUDA(cudaLaunchKernel((const void *)kernel, 1, 1, nullptr, 0, nullptr));
    CHECK_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
    CHECK_EQ(block, 64);
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 64, 0));
    CHECK_EQ(grid, blocks * attribute(cudaDevAttrMultiProcessorCount));
}

static void test_shared_memory()
{
    int *out = managed_array<int>(1), blocks;
    size_t available;
    const int usual = 47 * KIB, most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - KIB;
    const cudaFuncAttribute opt_in = cudaFuncAttributeMaxDynamicSharedMemorySize;
    CHECK_CUDA(cudaOccupancyAvailableDynamicSMemPerBlock(&available, use_shared, 1, 64));
    CHECK_EQ(available, usual);
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, 64, usual + 4));
    CHECK_EQ(blocks, 0);
    use_shared<<<1, 64, usual + 4>>>(out, 1);
    CHECK_EQ(cudaGetLastError(), cudaErrorInvalidValue);
    CHECK_FAILS(cudaFuncSetAttribute(use_shared, opt_in, most + 4), cudaErrorInvalidValue);
    CHECK_CUDA(cudaFuncSetAttribute(use_shared, opt_in, most));
    use_shared<<<1, 64, most>>>(out, most / 4);
    CHECK_KERNELS();
    CHECK_EQ(*out, most / 4);
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, 64, most));
    CHECK(blocks >= 1);
}

static void test_reset()
{
    int constant = 0;
    CHECK_CUDA(cudaMemcpyToSymbol(factor, &constant, sizeof constant));
    CHECK_CUDA(cudaDeviceReset());
    CHECK_EQ(read_counter(), 7);
    count<<<1, 2>>>();
    CHECK_EQ(read_counter(), 9);
}

int main()
{
    test_errors();
    test_properties();
    test_settings();
    test_peers();
    test_shapes();
    test_kernels();
    test_shared_memory();
    test_reset();
    return check_status();
}
