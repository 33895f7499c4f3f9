/* Sharing allocations and pools with other processes. */
#include "base/array.h"
#include "runtime/api/api.h"
#include "runtime/core/memory/pool.h"
#include "base/descriptor.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Static_assert(sizeof(hipIpcMemHandle_t) == sizeof(struct memory_export) &&
                   sizeof(hipMemPoolPtrExportData) == sizeof(struct memory_export),
               "both carry an export");

static hipError_t export(void *out_handle, const char *address)
{
    struct allocation allocation;
    if (!out_handle || !memory_find(address, &allocation) || allocation.kind != MEMORY_DEVICE ||
        (allocation.owner && !allocation.owner->take_back))
        return hipErrorInvalidValue;
    if (!backend->memory->export)
        return hipErrorNotSupported;
    return backend->memory->export(&allocation, (size_t)(address - allocation.range.base),
                                   out_handle);
}

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *handle, void *devPtr)
{
    return API(export(handle, devPtr), handle, devPtr);
}

/* CUDA imports a pointer only into the pool that it is from, and programs find that pool by trying.
 * The CPU's exports have room for its identity at their end. */
enum { IDENTITY_OFFSET = sizeof(struct memory_export) - sizeof(uint64_t) };

static hipError_t export_pointer(hipMemPoolPtrExportData *out_export, const void *address)
{
    struct allocation allocation;
    TRY(export(out_export, address));
    if (backend->shares_host_memory && memory_find(address, &allocation))
        memcpy(out_export->reserved + IDENTITY_OFFSET, &(uint64_t){pool_identity_of(&allocation)},
               sizeof(uint64_t));
    return hipSuccess;
}

hipError_t hipMemPoolExportPointer(hipMemPoolPtrExportData *export_data, void *dev_ptr)
{
    return API(export_pointer(export_data, dev_ptr), export_data, dev_ptr);
}

static hipError_t import(const struct memory_export *export, struct allocation model,
                         struct allocation *out_imported)
{
    if (!backend->memory->import)
        return hipErrorNotSupported;
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return hipErrorOutOfMemory;
    *allocation = model;
    allocation->kind = MEMORY_IMPORTED;
    hipError_t result = backend->memory->import(allocation, export);
    if (result != hipSuccess) {
        free(allocation);
        return result;
    }
    result = allocation_list(allocation);
    if (result == hipSuccess)
        *out_imported = *allocation;
    else
        allocation_destroy(allocation);
    return result;
}

/* Opening a handle again gives the same address, which lasts until the last close. */
struct opened {
    struct memory_export export;
    struct allocation allocation; /* a copy; hipDeviceReset may have destroyed the original */
    unsigned references;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct opened) opened;
static const struct allocation_owner closed_by_handle = {0};

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&lock, RANK_MEMORY);
}

static void forget_destroyed(void)
{
    for (size_t i = opened.count; i-- > 0;) {
        struct allocation now;
        const struct allocation *then = &opened.items[i].allocation;
        if (!memory_find(then->range.base, &now) || now.id != then->id)
            array_swap_remove(&opened, i);
    }
}

static hipError_t open_locked(const struct memory_export *export, void **out_address)
{
    forget_destroyed();
    size_t i = 0;
    while (i < opened.count && (opened.items[i].allocation.device != current_device() ||
                                memcmp(&opened.items[i].export, export, sizeof *export) != 0))
        i++;
    if (i == opened.count) {
        if (!array_reserve(&opened, i + 1))
            return hipErrorOutOfMemory;
        opened.items[i] = (struct opened){.export = *export};
        TRY(import(export,
                   (struct allocation){.device = current_device(), .owner = &closed_by_handle},
                   &opened.items[i].allocation));
        opened.count++;
    }
    opened.items[i].references++;
    *out_address = opened.items[i].allocation.range.base;
    return hipSuccess;
}

static hipError_t open_handle(void **out_address, const void *handle, unsigned flags)
{
    if (!out_address || flags != hipIpcMemLazyEnablePeerAccess)
        return hipErrorInvalidValue;
    if (backend->memory->exported_here && backend->memory->exported_here(handle))
        return hipErrorInvalidContext;
    pthread_mutex_lock(&lock);
    hipError_t result = open_locked(handle, out_address);
    pthread_mutex_unlock(&lock);
    return result;
}

hipError_t hipIpcOpenMemHandle(void **devPtr, hipIpcMemHandle_t handle, unsigned flags)
{
    return API(open_handle(devPtr, &handle, flags), devPtr, handle, flags);
}

static hipError_t close_handle(void *address)
{
    struct allocation found;
    if (!memory_find(address, &found) || found.owner != &closed_by_handle ||
        found.range.base != address)
        return hipErrorInvalidValue;
    TRY(memory_wait_until_unused(&found));
    struct allocation *last = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < opened.count; i++) {
        if (opened.items[i].allocation.id == found.id && --opened.items[i].references == 0) {
            last = memory_claim(&found);
            array_swap_remove(&opened, i);
        }
    }
    pthread_mutex_unlock(&lock);
    if (last)
        allocation_destroy(last);
    return hipSuccess;
}

hipError_t hipIpcCloseMemHandle(void *devPtr)
{
    return API(close_handle(devPtr), devPtr);
}

static hipError_t import_pointer(void **out_address, hipMemPool_t handle, const void *export)
{
    struct pool *pool = pool_find(handle);
    if (!out_address || !pool || !export)
        return hipErrorInvalidValue;
    struct pool_settings settings = pool_settings(pool);
    if (this_thread.in_cuda_call &&
        memcmp((const char *)export + IDENTITY_OFFSET, &settings.identity, sizeof(uint64_t)) != 0)
        return hipErrorInvalidValue;
    struct device *device = device_at(settings.properties.location);
    struct allocation imported;
    TRY(import(export, (struct allocation){.device = device}, &imported));
    *out_address = imported.range.base;
    return hipSuccess;
}

hipError_t hipMemPoolImportPointer(void **dev_ptr, hipMemPool_t mem_pool,
                                   hipMemPoolPtrExportData *export_data)
{
    return API(import_pointer(dev_ptr, mem_pool, export_data), dev_ptr, mem_pool, export_data);
}

/* What the descriptor of an exported pool holds. Its allocations are exported one by one. */
struct pool_file {
    uint32_t magic;
    int32_t device;
    uint64_t identity;
    unsigned char access[MAX_DEVICES];
};

enum { POOL_MAGIC = 0x316c6f70 };

static hipError_t export_pool(void *out_descriptor, hipMemPool_t handle,
                              hipMemAllocationHandleType type, unsigned flags)
{
    struct pool *pool = pool_find(handle);
    if (!out_descriptor || !pool || flags != 0 || type != hipMemHandleTypePosixFileDescriptor)
        return hipErrorInvalidValue;
    struct pool_settings settings = pool_settings(pool);
    if (settings.properties.handleTypes != type)
        return hipErrorInvalidValue;
    struct pool_file contents = {.magic = POOL_MAGIC,
                                 .device = settings.properties.location.id,
                                 .identity = settings.identity};
    memcpy(contents.access, settings.access, sizeof contents.access);
    int file = DESCRIPTOR(memfd_create("rosehip-pool", MFD_CLOEXEC));
    if (file < 0)
        return hipErrorOperatingSystem;
    if (write(file, &contents, sizeof contents) != sizeof contents) {
        close(file);
        return hipErrorOperatingSystem;
    }
    *(int *)out_descriptor = file;
    return hipSuccess;
}

hipError_t hipMemPoolExportToShareableHandle(void *shared_handle, hipMemPool_t mem_pool,
                                             hipMemAllocationHandleType handle_type, unsigned flags)
{
    return API(export_pool(shared_handle, mem_pool, handle_type, flags), shared_handle, mem_pool,
               handle_type, flags);
}

static hipError_t import_pool(hipMemPool_t *out_pool, const void *descriptor,
                              hipMemAllocationHandleType type, unsigned flags)
{
    struct pool_file contents;
    if (!out_pool || !descriptor || flags != 0 || type != hipMemHandleTypePosixFileDescriptor ||
        pread((int)(intptr_t)descriptor, &contents, sizeof contents, 0) != sizeof contents ||
        contents.magic != POOL_MAGIC || !device_find(contents.device))
        return hipErrorInvalidValue;
    struct pool_settings settings = pool_default_settings(&(hipMemPoolProps){
        .allocType = hipMemAllocationTypePinned,
        .handleTypes = type,
        .location = {hipMemLocationTypeDevice, contents.device},
    });
    settings.identity = contents.identity;
    memcpy(settings.access, contents.access, sizeof settings.access);
    return pool_create(&settings, out_pool);
}

hipError_t hipMemPoolImportFromShareableHandle(hipMemPool_t *mem_pool, void *shared_handle,
                                               hipMemAllocationHandleType handle_type,
                                               unsigned flags)
{
    return API(import_pool(mem_pool, shared_handle, handle_type, flags), mem_pool, shared_handle,
               handle_type, flags);
}
