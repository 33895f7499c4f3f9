/* Choosing and configuring a device, and the calls about the runtime itself. */
#include "base/text.h"
#include "runtime/api/api.h"
#include "runtime/core/graph/capture_rules.h"
#include "runtime/core/image/array.h"
#include "runtime/core/image/texture.h"
#include "runtime/core/memory/cleanup.h"
#include "runtime/core/skipped.h"

#include <dlfcn.h>
#include <hip/hip_version.h>
#include <stdio.h>
#include <string.h>

hipError_t hipInit(unsigned int flags)
{
    return API(flags == 0 ? hipSuccess : hipErrorInvalidValue, flags);
}

hipError_t hipDriverGetVersion(int *version)
{
    return API(API_STORE(version, HIP_VERSION), version);
}

hipError_t hipRuntimeGetVersion(int *version)
{
    return API(API_STORE(version, HIP_VERSION), version);
}

void *api_find_export(const char *name)
{
    Dl_info self;
    void *library =
        dladdr((void *)&devices, &self) ? dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return NULL;
    void *address = dlsym(library, name);
    dlclose(library);
    return address;
}

static void *find_export(const char *name)
{
    return string_after(name + strspn(name, "_"), "hip") ? api_find_export(name) : NULL;
}

static hipError_t get_address(const char *name, void **out_address, int version,
                              hipDriverProcAddressQueryResult *out_status)
{
    enum { VERSION_OF_NEW_PROPERTIES = 600 };
    if (!name || !*name || !out_address)
        return hipErrorInvalidValue;
    if (version >= VERSION_OF_NEW_PROPERTIES && !strcmp(name, "hipGetDeviceProperties"))
        name = "hipGetDevicePropertiesR0600";
    else if (version >= VERSION_OF_NEW_PROPERTIES && !strcmp(name, "hipChooseDevice"))
        name = "hipChooseDeviceR0600";
    *out_address = find_export(name);
    if (out_status)
        *out_status =
            *out_address ? HIP_GET_PROC_ADDRESS_SUCCESS : HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return *out_address ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipGetProcAddress(const char *name, void **function, int version, uint64_t flags,
                             hipDriverProcAddressQueryResult *status)
{
    return API(get_address(name, function, version, status), name, function, version, flags,
               status);
}

/* `usual` is what hipEnableDefault means. A function with no per-thread form stands for itself. */
static hipError_t get_entry_point(const char *name, void **out_address, unsigned long long flags,
                                  unsigned usual, hipDriverEntryPointQueryResult *out_status)
{
    enum { LONGEST_NAME = 128 };
    if (!name || !*name || !out_address || flags > hipEnablePerThreadDefaultStream)
        return hipErrorInvalidValue;
    char per_thread[LONGEST_NAME];
    snprintf(per_thread, sizeof per_thread, "%s_spt", name);
    if ((flags ? flags : usual) == hipEnablePerThreadDefaultStream && find_export(per_thread))
        name = per_thread;
    hipError_t result = get_address(name, out_address, HIP_VERSION, NULL);
    if (out_status)
        *out_status = *out_address ? hipDriverEntryPointSuccess : hipDriverEntryPointSymbolNotFound;
    return result;
}

hipError_t hipGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                  hipDriverEntryPointQueryResult *status)
{
    return API(get_entry_point(name, function, flags, hipEnableLegacyStream, status), name,
               function, flags, status);
}

hipError_t hipGetDriverEntryPoint_spt(const char *name, void **function, unsigned long long flags,
                                      hipDriverEntryPointQueryResult *status)
{
    return API(get_entry_point(name, function, flags, hipEnablePerThreadDefaultStream, status),
               name, function, flags, status);
}

/* The numbers are those of ROCm's tracing interface, which Rosehip does not have. */
const char *hipApiName(uint32_t id)
{
    (void)id;
    return "unknown";
}

hipError_t hipProfilerStart(void)
{
    return API(hipErrorNotSupported);
}

hipError_t hipProfilerStop(void)
{
    return API(hipErrorNotSupported);
}

/* ---- The current device ---- */

hipError_t hipGetDeviceCount(int *count)
{
    if (count)
        *count = 0; /* the answer if the runtime cannot start */
    return API(API_STORE(count, device_count), count);
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal)
{
    return API(!device || device_find(ordinal) ? API_STORE(device, ordinal) : hipErrorInvalidDevice,
               device, ordinal);
}

hipError_t hipGetDevice(int *device)
{
    return API(API_STORE(device, this_thread.device), device);
}

static hipError_t set_device(int ordinal)
{
    if (!device_find(ordinal))
        return hipErrorInvalidDevice;
    this_thread.device = ordinal;
    return hipSuccess;
}

hipError_t hipSetDevice(int device)
{
    return API(set_device(device), device);
}

/* Every device can be used, so the first of the list is. */
static hipError_t set_valid_devices(const int *ordinals, int count)
{
    if (count < 0 || count > device_count || (count > 0 && !ordinals))
        return hipErrorInvalidValue;
    for (int i = 0; i < count; i++)
        if (!device_find(ordinals[i]))
            return hipErrorInvalidDevice;
    return count > 0 ? set_device(ordinals[0]) : hipSuccess;
}

hipError_t hipSetValidDevices(int *ordinals, int count)
{
    return API(set_valid_devices(ordinals, count), ordinals, count);
}

static hipError_t synchronize(void)
{
    struct device *device = current_device();
    if (unlikely(capture_count))
        TRY(capture_check_device_wait());
    TRY(device_synchronize(device));
    cleanup_after_wait();
    return any_skipped() ? skipped_tell_device(device) : hipSuccess;
}

hipError_t hipDeviceSynchronize(void)
{
    return API(synchronize());
}

hipError_t hipCtxSynchronize(void)
{
    return API(synchronize());
}

static void disable_peers(struct device *device)
{
    uint64_t peers = atomic_exchange(&device->peers, 0);
    for (int i = 0; backend->device_set_peer && i < device_count; i++)
        if (peers >> i & 1)
            backend->device_set_peer(device, &devices[i], false);
}

/* Events and modules stay, as on ROCm. */
static hipError_t reset(struct device *device)
{
    TRY(device_synchronize(device));
    streams_destroy_published(device);
    /* A failed device has stopped, so an error here does not keep its memory in use. */
    (void)memory_wait_until_unused(&(struct allocation){.device = device});
    textures_reset_device(device);
    arrays_reset_device(device);
    memory_reset_device(device);
    if (backend->device_reset)
        backend->device_reset(device);
    disable_peers(device);
    skipped_forget(device);
    device->flags = 0;
    return hipSuccess;
}

hipError_t hipDeviceReset(void)
{
    return API(reset(current_device()));
}

/* ---- Settings ---- */

hipError_t hipGetDeviceFlags(unsigned int *flags)
{
    return API(API_STORE(flags, current_device()->flags), flags);
}

static hipError_t set_flags(unsigned flags)
{
    unsigned schedule = flags & hipDeviceScheduleMask;
    if ((flags &
         ~(unsigned)(hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax)) ||
        __builtin_popcount(schedule) > 1)
        return hipErrorInvalidValue;
    current_device()->flags = schedule;
    return hipSuccess;
}

hipError_t hipSetDeviceFlags(unsigned int flags)
{
    return API(set_flags(flags), flags);
}

static hipError_t find_limit(hipLimit_t limit, size_t **out_value)
{
    struct device_limits *limits = &current_device()->limits;
    switch (limit) {
    case hipLimitStackSize: *out_value = &limits->stack_size; return hipSuccess;
    case hipLimitMallocHeapSize: *out_value = &limits->malloc_heap_size; return hipSuccess;
    case hipExtLimitScratchMin:
    case hipExtLimitScratchMax:
    case hipExtLimitScratchCurrent: return hipErrorUnsupportedLimit;
    default: return (int)limit < hipLimitRange ? hipErrorUnsupportedLimit : hipErrorInvalidValue;
    }
}

static hipError_t get_limit(size_t *out_value, hipLimit_t limit)
{
    size_t *value;
    TRY(out_value ? find_limit(limit, &value) : hipErrorInvalidValue);
    *out_value = __atomic_load_n(value, __ATOMIC_RELAXED);
    return hipSuccess;
}

hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit)
{
    return API(get_limit(value, limit), value, limit);
}

static hipError_t set_limit(hipLimit_t limit, size_t wanted)
{
    /* A thread's local memory on NVIDIA's chips, and its scratch on AMD's. */
    const size_t max_stack_size = this_thread.in_cuda_call ? 512 << 10 : (128 << 10) - 16;
    struct device *device = current_device();
    size_t *value;
    TRY(find_limit(limit, &value));
    if (wanted > (limit == hipLimitStackSize ? max_stack_size : device->properties.totalGlobalMem))
        return hipErrorInvalidValue;
    if (backend->device_set_limit)
        TRY(backend->device_set_limit(device, limit, wanted));
    __atomic_store_n(value, wanted, __ATOMIC_RELAXED);
    return hipSuccess;
}

hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value)
{
    return API(set_limit(limit, value), limit, value);
}

/* AMD's chips have neither setting, so a valid one is accepted and changes nothing. */

hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *config)
{
    return API(API_STORE(config, hipFuncCachePreferNone), config);
}

hipError_t hipDeviceSetCacheConfig(hipFuncCache_t config)
{
    return API((unsigned)config <= hipFuncCachePreferEqual ? hipSuccess : hipErrorInvalidValue,
               config);
}

hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig *config)
{
    return API(API_STORE(config, hipSharedMemBankSizeFourByte), config);
}

hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig config)
{
    return API((unsigned)config <= hipSharedMemBankSizeEightByte ? hipSuccess
                                                                 : hipErrorInvalidValue,
               config);
}
