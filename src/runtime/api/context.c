/* Contexts, which are devices under another name, and each thread's stack of them. The calls that
 * ROCm does not support are not supported here either. */
#include "runtime/api/api.h"
#include "runtime/core/device.h"

#include <stdlib.h>

struct entry {
    struct device *device;
    struct entry *below;
};

static pthread_key_t top_key;

static void free_stack(void *top)
{
    for (struct entry *entry = top, *below; entry; entry = below) {
        below = entry->below;
        free(entry);
    }
}

__attribute__((constructor)) static void create_key(void)
{
    pthread_key_create(&top_key, free_stack);
}

static hipError_t push(struct device *device)
{
    if (!device)
        return hipErrorInvalidContext;
    struct entry *entry = malloc(sizeof *entry);
    if (entry)
        *entry = (struct entry){device, pthread_getspecific(top_key)};
    if (!entry || pthread_setspecific(top_key, entry) != 0) {
        free(entry);
        return hipErrorOutOfMemory;
    }
    this_thread.device = device->ordinal;
    return hipSuccess;
}

static hipError_t pop(hipCtx_t *out_context)
{
    struct entry *top = pthread_getspecific(top_key);
    if (!top)
        return hipErrorInvalidContext;
    if (out_context)
        *out_context = top->device->context;
    if (top->below)
        this_thread.device = top->below->device->ordinal;
    pthread_setspecific(top_key, top->below);
    free(top);
    return hipSuccess;
}

static hipError_t create(hipCtx_t *out_context, unsigned flags, int ordinal)
{
    struct device *device = device_find(ordinal);
    TRY(out_context && device ? push(device) : hipErrorInvalidValue);
    device->flags = flags;
    *out_context = device->context;
    return hipSuccess;
}

hipError_t hipCtxCreate(hipCtx_t *context, unsigned int flags, hipDevice_t device)
{
    return API(create(context, flags, device), context, flags, device);
}

static hipError_t destroy(hipCtx_t context)
{
    const struct device *device = device_of_context(context);
    const struct entry *top = pthread_getspecific(top_key);
    if (!device)
        return hipErrorInvalidValue;
    return top && top->device == device ? pop(NULL) : hipSuccess;
}

hipError_t hipCtxDestroy(hipCtx_t context)
{
    return API(destroy(context), context);
}

hipError_t hipCtxPushCurrent(hipCtx_t context)
{
    return API(push(device_of_context(context)), context);
}

hipError_t hipCtxPopCurrent(hipCtx_t *context)
{
    return API(pop(context), context);
}

static hipError_t replace_top(hipCtx_t context)
{
    struct device *device = device_of_context(context);
    if (context && !device)
        return hipErrorInvalidContext;
    (void)pop(NULL);
    return device ? push(device) : hipSuccess;
}

hipError_t hipCtxSetCurrent(hipCtx_t context)
{
    return API(replace_top(context), context);
}

hipError_t hipCtxGetCurrent(hipCtx_t *context)
{
    return API(API_STORE(context, current_device()->context), context);
}

hipError_t hipCtxGetDevice(hipDevice_t *device)
{
    return API(API_STORE(device, this_thread.device), device);
}

hipError_t hipCtxGetSharedMemConfig(hipSharedMemConfig *config)
{
    return API(API_STORE(config, hipSharedMemBankSizeFourByte), config);
}

hipError_t hipCtxSetSharedMemConfig(hipSharedMemConfig config)
{
    return API(hipErrorNotSupported, config);
}

hipError_t hipCtxGetFlags(unsigned int *flags)
{
    return API(hipErrorNotSupported, flags);
}

hipError_t hipCtxGetApiVersion(hipCtx_t context, int *version)
{
    return API(hipErrorNotSupported, context, version);
}

hipError_t hipCtxGetCacheConfig(hipFuncCache_t *config)
{
    return API(hipErrorNotSupported, config);
}

hipError_t hipCtxSetCacheConfig(hipFuncCache_t config)
{
    return API((unsigned)config <= hipFuncCachePreferEqual ? hipErrorNotSupported
                                                           : hipErrorInvalidValue,
               config);
}

/* ---- Primary contexts, which are always active ---- */

static hipError_t check_device(int ordinal, hipError_t result)
{
    return device_find(ordinal) ? result : hipErrorInvalidDevice;
}

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t device)
{
    return API(device_find(device) ? API_STORE(context, devices[device].context)
                                   : hipErrorInvalidDevice,
               context, device);
}

hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device)
{
    return API(check_device(device, hipSuccess), device);
}

/* ROCm frees nothing here, so programs go on using what they have. */
hipError_t hipDevicePrimaryCtxReset(hipDevice_t device)
{
    return API(check_device(device, hipSuccess), device);
}

static hipError_t get_state(int ordinal, unsigned *out_flags, int *out_active)
{
    TRY(check_device(ordinal, hipSuccess));
    if (out_flags)
        *out_flags = devices[ordinal].flags;
    if (out_active)
        *out_active = 1;
    return hipSuccess;
}

hipError_t hipDevicePrimaryCtxGetState(hipDevice_t device, unsigned int *flags, int *active)
{
    return API(get_state(device, flags, active), device, flags, active);
}

hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t device, unsigned int flags)
{
    return API(check_device(device, hipErrorContextAlreadyInUse), device, flags);
}
