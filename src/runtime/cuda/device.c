/* Choosing and configuring a device, peers, and the calls about the runtime itself. */
#include "runtime/cuda/face.h"

#include "runtime/core/module/module.h"

#include <cuda_profiler_api.h>

/* Settings that change nothing here, and are kept for the asking. 0 stands for the default. */
static struct settings {
    _Atomic cudaFuncCache cache;
    _Atomic size_t limits[cudaLimitPersistingL2CacheSize + 1];
} settings[MAX_DEVICES];

cudaError_t cudaDriverGetVersion(int *version)
{
    return CUDA_DESPITE_FAULT(API_STORE(version, CUDART_VERSION), version);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    return CUDA_DESPITE_FAULT(API_STORE(version, CUDART_VERSION), version);
}

/* `rosehip trace` records the whole run. */

cudaError_t cudaProfilerStart(void)
{
    return CUDA(hipSuccess);
}

cudaError_t cudaProfilerStop(void)
{
    return CUDA(hipSuccess);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    if (count)
        *count = 0; /* the answer if the runtime cannot start */
    return CUDA_DESPITE_FAULT(hipGetDeviceCount(count), count);
}

cudaError_t cudaGetDevice(int *device)
{
    return CUDA_DESPITE_FAULT(hipGetDevice(device), device);
}

cudaError_t cudaSetDevice(int device)
{
    return CUDA_DESPITE_FAULT(hipSetDevice(device), device);
}

cudaError_t cudaSetValidDevices(int *ordinals, int count)
{
    return CUDA_DESPITE_FAULT(hipSetValidDevices(ordinals, count), ordinals, count);
}

hipError_t cuda_set_flags_of(int ordinal, unsigned flags)
{
    int current = this_thread.device;
    TRY(hipSetDevice(ordinal));
    hipError_t result = hipSetDeviceFlags(flags & ~(unsigned)cudaDeviceSyncMemops);
    this_thread.device = current;
    return result;
}

static hipError_t init_device(int ordinal, unsigned device_flags, unsigned flags)
{
    if (flags == cudaInitDeviceFlagsAreValid)
        return cuda_set_flags_of(ordinal, device_flags);
    if (flags != 0)
        return hipErrorInvalidValue;
    return device_find(ordinal) ? hipSuccess : hipErrorInvalidDevice;
}

cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags)
{
    return CUDA(init_device(device, deviceFlags, flags), device, deviceFlags, flags);
}

cudaError_t cudaSetDeviceFlags(unsigned int flags)
{
    return CUDA(cuda_set_flags_of(this_thread.device, flags), flags);
}

cudaError_t cudaGetDeviceFlags(unsigned int *flags)
{
    return CUDA(API_STORE(flags, current_device()->flags | cudaDeviceMapHost), flags);
}

cudaError_t cudaDeviceSynchronize(void)
{
    return CUDA(hipDeviceSynchronize());
}

hipError_t cuda_reset_device(void)
{
    struct settings *own = &settings[this_thread.device];
    hipError_t last = this_thread.last_error, result = hipDeviceReset();
    this_thread.last_error = last;
    if (result != hipSuccess) /* a GPU stays unusable after a fault, and the later calls say so */
        return cuda_fault() ? hipSuccess : result;
    cuda_faults[this_thread.device] = hipSuccess;
    programs_reset_device(current_device());
    own->cache = cudaFuncCachePreferNone;
    for (size_t i = 0; i < COUNT_OF(own->limits); i++)
        own->limits[i] = 0;
    return hipSuccess;
}

cudaError_t cudaDeviceReset(void)
{
    return CUDA_DESPITE_FAULT(cuda_reset_device());
}

/* ---- Settings ---- */

static bool is_cores_limit(cudaLimit limit)
{
    return limit == cudaLimitStackSize || limit == cudaLimitMallocHeapSize;
}

hipError_t cuda_get_limit(size_t *out_value, cudaLimit limit)
{
    static const size_t defaults[COUNT_OF(settings->limits)] = {
        [cudaLimitPrintfFifoSize] = 1 << 20,
        [cudaLimitDevRuntimeSyncDepth] = 2,
        [cudaLimitDevRuntimePendingLaunchCount] = 2048,
        [cudaLimitMaxL2FetchGranularity] = 64,
    };
    if (is_cores_limit(limit))
        return hipDeviceGetLimit(out_value, limit);
    if ((unsigned)limit >= COUNT_OF(defaults))
        return hipErrorInvalidValue;
    return API_STORE(out_value, settings[this_thread.device].limits[limit] ?: defaults[limit]);
}

hipError_t cuda_set_limit(cudaLimit limit, size_t value)
{
    if (is_cores_limit(limit))
        return hipDeviceSetLimit(limit, value);
    if ((unsigned)limit >= COUNT_OF(settings->limits))
        return hipErrorInvalidValue;
    settings[this_thread.device].limits[limit] = value;
    return hipSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit)
{
    return CUDA(cuda_get_limit(value, limit), value, limit);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value)
{
    return CUDA(cuda_set_limit(limit, value), limit, value);
}

static hipError_t set_cache(cudaFuncCache config)
{
    TRY(hipDeviceSetCacheConfig(config));
    settings[this_thread.device].cache = config;
    return hipSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config)
{
    return CUDA(API_STORE(config, settings[this_thread.device].cache), config);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config)
{
    return CUDA(set_cache(config), config);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config)
{
    return CUDA(hipDeviceGetSharedMemConfig(TWIN(config)), config);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config)
{
    return CUDA(hipDeviceSetSharedMemConfig(config), config);
}

/* No line of a cache is ever set aside. */
cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return CUDA(hipSuccess);
}

/* ---- The older names of the same ---- */

cudaError_t cudaThreadSynchronize(void)
{
    return CUDA(hipDeviceSynchronize());
}

cudaError_t cudaThreadExit(void)
{
    return CUDA_DESPITE_FAULT(cuda_reset_device());
}

cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit)
{
    return CUDA(cuda_get_limit(value, limit), value, limit);
}

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value)
{
    return CUDA(cuda_set_limit(limit, value), limit, value);
}

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config)
{
    return CUDA(API_STORE(config, settings[this_thread.device].cache), config);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config)
{
    return CUDA(set_cache(config), config);
}

/* ---- Peers ---- */

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    return CUDA_DESPITE_FAULT(hipDeviceCanAccessPeer(can, device, peer), can, device, peer);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags)
{
    return CUDA(hipDeviceEnablePeerAccess(peer, flags), peer, flags);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return CUDA(hipDeviceDisablePeerAccess(peer), peer);
}

/* HIP numbers the same attributes from 0. */
cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int from, int to)
{
    return CUDA_DESPITE_FAULT(
        hipDeviceGetP2PAttribute(value, attribute - cudaDevP2PAttrPerformanceRank, from, to), value,
        attribute, from, to);
}
