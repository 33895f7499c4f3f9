#include "runtime/nvidia/backend.h"

#include "base/hash.h"
#include "runtime/core/chip.h"
#include "runtime/nvidia/gpu.h"

#include <string.h>

static struct gpu gpus[MAX_DEVICES];

static hipError_t read_chip(struct gpu *gpu, int ordinal)
{
    int major, minor;
    TRY(DRIVER(cuDeviceGet, &gpu->id, ordinal));
    TRY(DRIVER(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
               gpu->id));
    TRY(DRIVER(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
               gpu->id));
    gpu->chip = 10 * major + minor;
    return hipSuccess;
}

/* A card that is too old is passed over, so that it does not hide a newer one. */
static hipError_t start(int *out_device_count, struct text *reason)
{
    int present = 0, usable = 0;
    TRY(driver_open(reason));
    driver.cuDeviceGetCount(&present);
    for (int i = 0; i < present && usable < MAX_DEVICES; i++)
        if (read_chip(&gpus[usable], i) == hipSuccess && gpus[usable].chip >= NVIDIA_OLDEST_CHIP)
            usable++;
    *out_device_count = usable;
    if (usable)
        return hipSuccess;
    text_printf(reason, "the NVIDIA driver (" DRIVER_LIBRARY ") shows no GPU of sm_%d or later",
                NVIDIA_OLDEST_CHIP);
    return hipErrorNoDevice;
}

/* A block's shared memory stays the AMD chip's, so that a program behaves alike on each device. */
static hipError_t describe_shared_memory(struct gpu *gpu, hipDeviceProp_t *properties)
{
    int all;
    TRY(DRIVER(cuDeviceGetAttribute, &all, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
               gpu->id));
    properties->sharedMemPerMultiprocessor = (size_t)all;
    properties->maxSharedMemoryPerMultiProcessor = (size_t)all;
    return DRIVER(cuDeviceGetAttribute, &gpu->shared_limit,
                  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, gpu->id);
}

/* A CUDA program sees the card's own shared memory. */
static void describe_card(const struct gpu *gpu, hipDeviceProp_t *properties)
{
    int version = chip_version_to_show(gpu->chip);
    properties->major = version / 10;
    properties->minor = version % 10;
    properties->sharedMemPerBlockOptin = (size_t)gpu->shared_limit;
    properties->reservedSharedMemPerBlock =
        properties->sharedMemPerMultiprocessor - properties->sharedMemPerBlockOptin;
}

static hipError_t device_open(struct device *device)
{
    static const struct {
        int attribute;
        size_t offset;
    } fields[] = {
#define FIELD(name, value, field) {name, offsetof(hipDeviceProp_t, field)},
        DRIVER_PROPERTIES(FIELD)
#undef FIELD
    };
    struct gpu *gpu = device->native = &gpus[device->index];
    hipDeviceProp_t *properties = &device->properties;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        TRY(DRIVER(cuDeviceGetAttribute, (int *)((char *)properties + fields[i].offset),
                   fields[i].attribute, gpu->id));
    properties->isLargeBar = 0;
    TRY(describe_shared_memory(gpu, properties));
    TRY(DRIVER(cuDeviceGetAttribute, &gpu->has_pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED,
               gpu->id));

    char digits[HASH_HEX_SIZE];
    TRY(DRIVER(cuDeviceGetUuid, properties->uuid.bytes, gpu->id));
    hash_hex(hash_of(properties->uuid.bytes, sizeof properties->uuid.bytes), digits);
    if (chip_current()->is_cuda)
        describe_card(gpu, properties);
    else
        memcpy(properties->uuid.bytes, digits, sizeof properties->uuid.bytes);
    TRY(DRIVER(cuDeviceGetName, properties->name, sizeof properties->name, gpu->id));
    return DRIVER(cuDeviceTotalMem, &properties->totalGlobalMem, gpu->id);
}

static hipError_t wait_for_context(void *unused)
{
    (void)unused;
    return DRIVER(cuCtxSynchronize);
}

/* A library may wait for the context, as cuBLAS does when a handle is destroyed. */
static hipError_t call_in_context(struct device *device, hipError_t (*function)(void *data),
                                  void *data)
{
    TRY(gpu_enter(device));
    return gpu_outside_captures(function, data);
}

static hipError_t device_wait(struct device *device)
{
    if (!gpu_of(device)->context)
        return hipSuccess;
    TRY(gpu_enter(device));
    hipError_t result = gpu_after_wait(device, gpu_outside_captures(wait_for_context, NULL));
    gpu_collect();
    return result;
}

/* printf has no buffer to size: a kernel waits while the mailbox is full. */
static hipError_t device_set_limit(struct device *device, enum hipLimit_t limit, size_t value)
{
    if (limit != hipLimitStackSize && limit != hipLimitMallocHeapSize)
        return hipSuccess;
    TRY(gpu_enter(device));
    return DRIVER(cuCtxSetLimit,
                  limit == hipLimitStackSize ? CU_LIMIT_STACK_SIZE : CU_LIMIT_MALLOC_HEAP_SIZE,
                  value);
}

static bool device_reaches(const struct device *device, const struct device *peer)
{
    int can = 0;
    driver.cuDeviceCanAccessPeer(&can, gpu_of(device)->id, gpu_of(peer)->id);
    return can;
}

static hipError_t device_set_peer(struct device *device, struct device *peer, bool enabled)
{
    TRY(gpu_enter(peer));
    TRY(gpu_enter(device));
    void *context = gpu_of(peer)->context;
    TRY(enabled ? DRIVER(cuCtxEnablePeerAccess, context, 0)
                : DRIVER(cuCtxDisablePeerAccess, context));
    /* That leaves out stream-ordered memory. */
    bool is_guest = gpu_of(peer)->pool_guests >> device->index & 1;
    return gpu_set_pool_access(peer, device, enabled || is_guest);
}

static hipError_t event_open(struct event *event)
{
    unsigned flags = (event->flags & hipEventBlockingSync ? CU_EVENT_BLOCKING_SYNC : 0) |
                     (event->flags & hipEventDisableTiming ? CU_EVENT_DISABLE_TIMING : 0);
    TRY(gpu_enter(event->device));
    return DRIVER(cuEventCreate, &event->native, flags);
}

static void event_close(struct event *event)
{
    gpu_dispose(event->device, driver.cuEventDestroy, event->native);
}

static hipError_t wait_for_event(struct event *event, enum wait_mode mode)
{
    TRY(gpu_enter(event->device));
    return gpu_after_wait(event->device, mode == WAIT_BLOCK
                                             ? DRIVER(cuEventSynchronize, event->native)
                                             : DRIVER(cuEventQuery, event->native));
}

static hipError_t event_elapsed(struct event *start_event, struct event *stop_event, float *out_ms)
{
    TRY(gpu_enter(start_event->device));
    return DRIVER(cuEventElapsedTime, out_ms, start_event->native, stop_event->native);
}

const struct backend nvidia_backend = {
    .name = "nvidia",
    .memory = &nvidia_memory,
    .sections = &nvidia_sections,
    .textures = &nvidia_textures,
    .obeys_cuda_visible_devices = true,
    .start = start,
    .device_open = device_open,
    .device_describe = device_open,
    .device_wait = device_wait,
    .call_in_context = call_in_context,
    .device_set_limit = device_set_limit,
    .device_reaches = device_reaches,
    .device_set_peer = device_set_peer,
    .stream_open = gpu_queue_open,
    .stream_close = gpu_queue_close,
    .submit = gpu_queue_submit,
    .kernel_prepare = code_prepare,
    .stream_wait = gpu_queue_wait,
    .cleanup_after = gpu_cleanup_after,
    .cleanup_finished = gpu_cleanup_finished,
    .event_open = event_open,
    .event_close = event_close,
    .event_wait = wait_for_event,
    .event_elapsed = event_elapsed,
    .module_open = code_open,
    .module_place_bank = code_place_bank,
    .module_close = code_close,
    .function_describe = code_describe,
    .function_set_carveout = code_set_carveout,
    .occupancy = code_occupancy,
};
