/* The driver's memory behind the memory table. An allocation's `native` is what the driver gave. */
#include "base/array.h"
#include "base/pages.h"
#include "runtime/nvidia/gpu.h"

#include <string.h>

/* What the driver aligns to, and how many bytes stay readable after an allocation. */
enum { DRIVER_ALIGNMENT = 256, TAIL = 16, USUAL_GRANULARITY = 2 << 20 };

/* The driver's plain free waits for the whole device, host functions included. Pools, graphs and
 * modules free while work is running, and under locks, so theirs is stream-ordered memory. On a
 * card that has none, it is freed when the program next waits for the device or runs short. */
static bool is_freed_in_passing(const struct allocation *allocation)
{
    return allocation->kind == MEMORY_DEVICE && allocation->owner;
}

static bool is_stream_ordered(const struct allocation *allocation)
{
    return is_freed_in_passing(allocation) && gpu_of(allocation->device)->has_pools;
}

hipError_t gpu_set_pool_access(struct device *owner, struct device *device, bool enabled)
{
    if (!gpu_of(owner)->has_pools)
        return hipSuccess;
    struct driver_access access = {CU_MEM_LOCATION_TYPE_DEVICE, gpu_of(device)->id,
                                   enabled ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0};
    void *pool;
    TRY(DRIVER(cuDeviceGetMemPool, &pool, gpu_of(owner)->id));
    return DRIVER(cuMemPoolSetAccess, pool, &access, 1);
}

/* All of a device's pools draw on one pool of the driver's. */
static hipError_t share_pools(struct device *owner, struct device *device)
{
    if (!gpu_of(owner)->has_pools)
        return hipErrorNotSupported;
    TRY(gpu_enter(owner));
    TRY(gpu_set_pool_access(owner, device, true));
    gpu_of(owner)->pool_guests |= UINT64_C(1) << device->index;
    return hipSuccess;
}

static hipError_t allocate_stream_ordered(struct allocation *allocation, size_t size)
{
    struct gpu *gpu = gpu_of(allocation->device);
    if (!gpu->errands) {
        void *none = NULL, *fresh;
        TRY(DRIVER(cuStreamCreateWithPriority, &fresh, CU_STREAM_NON_BLOCKING, 0));
        if (!atomic_compare_exchange_strong(&gpu->errands, &none, fresh))
            driver.cuStreamDestroy(fresh);
    }
    TRY(DRIVER(cuMemAllocAsync, &allocation->native, size, gpu->errands));
    return DRIVER(cuStreamSynchronize, gpu->errands);
}

/* The context of the memory's device is current. */
static int free_stream_ordered(void *address)
{
    void *context = NULL;
    driver.cuCtxGetCurrent(&context);
    for (int i = 0; i < device_count; i++)
        if (gpu_of(&devices[i])->context == context)
            return driver.cuMemFreeAsync(address, gpu_of(&devices[i])->errands);
    return CUDA_ERROR_INVALID_CONTEXT;
}

/* The driver gives freed stream-ordered memory back when its stream is waited for. */
static hipError_t measure(struct device *device, size_t *out_free, size_t *out_total)
{
    gpu_collect();
    TRY(gpu_enter(device));
    if (gpu_of(device)->errands)
        TRY(DRIVER(cuStreamSynchronize, gpu_of(device)->errands));
    return DRIVER(cuMemGetInfo, out_free, out_total);
}

/* More managed memory than the card has free can hang it. The driver counts only the pages that are
 * on the card now, so all that we have handed out counts as taken. */
static hipError_t allocate_managed(struct allocation *allocation, size_t size)
{
    struct gpu *gpu = gpu_of(allocation->device);
    size_t available, total;
    TRY(DRIVER(cuMemGetInfo, &available, &total));
    if (size > available)
        return hipErrorOutOfMemory;
    hipError_t result =
        atomic_fetch_add(&gpu->managed_bytes, allocation->range.size) > available - size
            ? hipErrorOutOfMemory
            : DRIVER(cuMemAllocManaged, &allocation->native, size, CU_MEM_ATTACH_GLOBAL);
    if (result != hipSuccess)
        gpu->managed_bytes -= allocation->range.size;
    return result;
}

static hipError_t register_pages(struct allocation *allocation)
{
    allocation->native = allocation->range.base;
    TRY(DRIVER(cuMemHostRegister, allocation->native, allocation->range.size,
               CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP));
    hipError_t result =
        DRIVER(cuMemHostGetDevicePointer, (void **)&allocation->device_base, allocation->native, 0);
    if (result != hipSuccess)
        driver.cuMemHostUnregister(allocation->native);
    return result;
}

static hipError_t try_to_allocate(struct allocation *allocation, size_t alignment)
{
    TRY(gpu_enter(allocation->device));
    if (!allocation->owner)
        code_preload(allocation->device);
    if (allocation->kind == MEMORY_REGISTERED)
        return register_pages(allocation);
    size_t page = allocation->range.size >= page_size() ? page_size() : PAGE_SMALLEST;
    if (allocation->kind == MEMORY_PINNED && allocation->range.size >= page && alignment < page)
        alignment = page; /* as on ROCm, whose pinned buffers suit direct I/O */
    size_t size, slack = alignment > DRIVER_ALIGNMENT ? alignment - DRIVER_ALIGNMENT : 0;
    if (__builtin_add_overflow(allocation->range.size, slack + TAIL, &size) || size > PTRDIFF_MAX)
        return hipErrorOutOfMemory;
    if (allocation->kind == MEMORY_MANAGED)
        TRY(allocate_managed(allocation, size));
    else if (allocation->kind == MEMORY_PINNED)
        TRY(DRIVER(cuMemHostAlloc, &allocation->native, size,
                   CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
    else if (is_stream_ordered(allocation))
        TRY(allocate_stream_ordered(allocation, size));
    else
        TRY(DRIVER(cuMemAlloc, &allocation->native, size));
    size_t gap = slack ? -(uintptr_t)allocation->native % alignment : 0;
    allocation->range.base = (char *)allocation->native + gap;
    return hipSuccess;
}

static hipError_t allocate(struct allocation *allocation, size_t alignment)
{
    if (gpu_of(allocation->device)->has_pools || allocation->kind == MEMORY_REGISTERED)
        gpu_collect();
    hipError_t result = try_to_allocate(allocation, alignment);
    if (result != hipErrorOutOfMemory)
        return result;
    gpu_collect();
    return try_to_allocate(allocation, alignment);
}

/* ---- Other processes ---- */

struct exported {
    const void *address;
    struct memory_export handle;
};

static pthread_mutex_t exports_lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct exported) exports;

static void forget_export(const void *address)
{
    pthread_mutex_lock(&exports_lock);
    for (size_t i = exports.count; i-- > 0;)
        if (exports.items[i].address == address)
            array_swap_remove(&exports, i);
    pthread_mutex_unlock(&exports_lock);
}

/* The driver's handle fills HIP's, which leaves no room for an offset. */
static hipError_t export(const struct allocation *allocation, size_t offset,
                         struct memory_export *out_export)
{
    if (offset || is_freed_in_passing(allocation) || allocation->range.base != allocation->native)
        return hipErrorNotSupported;
    struct driver_export handle;
    TRY(gpu_enter(allocation->device));
    TRY(DRIVER(cuIpcGetMemHandle, &handle, allocation->native));
    memcpy(out_export, &handle, sizeof handle);
    forget_export(allocation->native);
    pthread_mutex_lock(&exports_lock);
    bool kept = array_push(&exports, (struct exported){allocation->native, *out_export});
    pthread_mutex_unlock(&exports_lock);
    return kept ? hipSuccess : hipErrorOutOfMemory;
}

static bool exported_here(const struct memory_export *handle)
{
    bool found = false;
    pthread_mutex_lock(&exports_lock);
    for (size_t i = 0; i < exports.count; i++)
        found |= !memcmp(&exports.items[i].handle, handle, sizeof *handle);
    pthread_mutex_unlock(&exports_lock);
    return found;
}

static hipError_t import(struct allocation *allocation, const struct memory_export *given)
{
    struct driver_export handle;
    memcpy(&handle, given, sizeof handle);
    TRY(gpu_enter(allocation->device));
    TRY(DRIVER(cuIpcOpenMemHandle, &allocation->native, handle,
               CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    allocation->range.base = allocation->native;
    hipError_t result =
        DRIVER(cuMemGetAddressRange, NULL, &allocation->range.size, allocation->native);
    if (result == hipSuccess)
        allocation->range.size -= TAIL;
    else
        driver.cuIpcCloseMemHandle(allocation->native);
    return result;
}

static void release(struct allocation *allocation)
{
    int (*destroy)(void *) = is_stream_ordered(allocation) ? free_stream_ordered : driver.cuMemFree;
    switch (allocation->kind) {
    case MEMORY_DEVICE: forget_export(allocation->native); break;
    case MEMORY_MANAGED: gpu_of(allocation->device)->managed_bytes -= allocation->range.size; break;
    case MEMORY_PINNED: destroy = driver.cuMemFreeHost; break;
    case MEMORY_REGISTERED: destroy = driver.cuMemHostUnregister; break;
    case MEMORY_IMPORTED: destroy = driver.cuIpcCloseMemHandle; break;
    case MEMORY_MAPPED: driver.cuMemUnmap(allocation->range.base, allocation->range.size); return;
    }
    if (is_freed_in_passing(allocation) && !is_stream_ordered(allocation))
        gpu_dispose_later(allocation->device, destroy, allocation->native);
    else
        gpu_dispose(allocation->device, destroy, allocation->native);
}

/* ---- Hints about managed memory ---- */

static int location_of(const struct device *target)
{
    return target ? gpu_of(target)->id : CU_DEVICE_CPU;
}

/* The two APIs number their advice alike, but for AMD's own. */
static hipError_t advise(const void *address, size_t size, hipMemoryAdvise advice,
                         struct device *target)
{
    if ((int)advice > CU_MEM_ADVISE_UNSET_ACCESSED_BY)
        return hipSuccess;
    TRY(gpu_enter(current_device()));
    return DRIVER(cuMemAdvise, address, size, (int)advice, location_of(target));
}

static hipError_t prefetch(struct stream *stream, const void *address, size_t size,
                           struct device *target)
{
    struct allocation allocation;
    if (!memory_find(address, &allocation) || allocation.kind != MEMORY_MANAGED)
        return hipSuccess;
    TRY(gpu_enter(stream->device));
    return DRIVER(cuMemPrefetchAsync, address, size, location_of(target), gpu_queue_handle(stream));
}

/* ---- Virtual memory ---- */

static struct driver_physical physical_kind(const struct device *device, unsigned handle_types)
{
    return (struct driver_physical){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                    .handle_types = handle_types,
                                    .location_type = CU_MEM_LOCATION_TYPE_DEVICE,
                                    .device = gpu_of(device)->id};
}

static size_t granularity(struct device *device)
{
    struct driver_physical kind = physical_kind(device, 0);
    size_t size = 0;
    driver.cuMemGetAllocationGranularity(&size, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    return size ? size : USUAL_GRANULARITY;
}

static hipError_t reserve(void *hint, size_t size, size_t alignment, void **out_base)
{
    TRY(gpu_enter(current_device()));
    return DRIVER(cuMemAddressReserve, out_base, size, alignment, hint, 0);
}

static void unreserve(void *base, size_t size)
{
    driver.cuMemAddressFree(base, size);
}

static hipError_t physical_create(struct physical_memory *physical)
{
    bool shareable = physical->properties.requestedHandleType != hipMemHandleTypeNone;
    struct driver_physical kind =
        physical_kind(physical->device, shareable ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR : 0);
    TRY(gpu_enter(physical->device));
    return DRIVER(cuMemCreate, &physical->native, physical->size, &kind, 0);
}

/* The driver does not tell the size, and checks it itself when the memory is mapped. */
static hipError_t physical_import(struct physical_memory *physical, int descriptor)
{
    physical->size = physical->device->properties.totalGlobalMem;
    TRY(gpu_enter(physical->device));
    hipError_t result = DRIVER(cuMemImportFromShareableHandle, &physical->native, descriptor,
                               CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    return result == hipErrorUnknown ? hipErrorInvalidValue : result; /* for a bad descriptor */
}

static hipError_t physical_export(struct physical_memory *physical, int *out_descriptor)
{
    TRY(gpu_enter(physical->device));
    return DRIVER(cuMemExportToShareableHandle, out_descriptor, physical->native,
                  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
}

static void physical_destroy(struct physical_memory *physical)
{
    gpu_dispose(physical->device, driver.cuMemRelease, physical->native);
}

static hipError_t map(struct allocation *allocation, struct physical_memory *physical)
{
    TRY(gpu_enter(physical->device));
    return DRIVER(cuMemMap, allocation->range.base, allocation->range.size, 0, physical->native, 0);
}

static hipError_t protect(const struct allocation *allocation)
{
    struct driver_access access[MAX_DEVICES];
    for (int i = 0; i < device_count; i++) {
        unsigned flags = 0;
        if (allocation->writers >> i & 1)
            flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        else if (allocation->readers >> i & 1)
            flags = CU_MEM_ACCESS_FLAGS_PROT_READ;
        access[i] =
            (struct driver_access){CU_MEM_LOCATION_TYPE_DEVICE, location_of(&devices[i]), flags};
    }
    TRY(gpu_enter(allocation->device));
    return DRIVER(cuMemSetAccess, allocation->range.base, allocation->range.size, access,
                  (size_t)device_count);
}

const struct memory_backend nvidia_memory = {
    .allocate = allocate,
    .release = release,
    .measure = measure,
    .share_pools = share_pools,
    .advise = advise,
    .prefetch = prefetch,
    .export = export,
    .exported_here = exported_here,
    .import = import,
    .granularity = granularity,
    .reserve = reserve,
    .unreserve = unreserve,
    .physical_create = physical_create,
    .physical_import = physical_import,
    .physical_export = physical_export,
    .physical_destroy = physical_destroy,
    .map = map,
    .protect = protect,
};
