/* Stream-ordered allocation, and its pools. */
#include "runtime/api/api.h"
#include "runtime/core/graph/capture_rules.h"
#include "runtime/core/memory/pool.h"

/* These calls have a code of their own for a bad stream. */
static hipError_t find_stream(hipStream_t handle, struct stream **out_stream)
{
    hipError_t result = stream_find(handle, out_stream);
    return result == hipErrorContextIsDestroyed ? hipErrorInvalidHandle : result;
}

/* From the current pool of the stream's device if `handle` is NULL. */
static hipError_t allocate(void **out_address, size_t size, hipMemPool_t handle,
                           hipStream_t stream_handle)
{
    if (!out_address)
        return hipErrorInvalidValue;
    struct stream *stream;
    TRY(find_stream(stream_handle, &stream));
    if (!handle)
        TRY(pool_current(stream->device, &handle));
    struct pool *pool = pool_find(handle);
    if (!pool)
        return hipErrorInvalidValue;
    *out_address = NULL;
    if (size == 0)
        return hipSuccess;
    if (!stream->capture)
        return pool_allocate(pool, stream, size, out_address);
    struct pool_settings settings = pool_settings(pool);
    return capture_allocate(stream, &settings.properties, size, out_address);
}

hipError_t hipMallocAsync(void **dev_ptr, size_t size, hipStream_t stream)
{
    return API(allocate(dev_ptr, size, NULL, stream), dev_ptr, size, stream);
}

hipError_t hipMallocFromPoolAsync(void **dev_ptr, size_t size, hipMemPool_t mem_pool,
                                  hipStream_t stream)
{
    return API(mem_pool ? allocate(dev_ptr, size, mem_pool, stream) : hipErrorInvalidValue, dev_ptr,
               size, mem_pool, stream);
}

static hipError_t free_in_order(void *address, hipStream_t handle)
{
    if (!address)
        return hipErrorInvalidValue;
    struct stream *stream;
    TRY(find_stream(handle, &stream));
    return stream->capture ? capture_free(stream, address) : memory_free(address, stream);
}

hipError_t hipFreeAsync(void *dev_ptr, hipStream_t stream)
{
    return API(free_in_order(dev_ptr, stream), dev_ptr, stream);
}

static hipError_t get_default(hipMemPool_t *out_pool, int ordinal)
{
    if (!out_pool)
        return hipErrorInvalidValue;
    struct device *device = device_find(ordinal);
    return device ? pool_default(device, out_pool) : hipErrorInvalidDevice;
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *mem_pool, int device)
{
    return API(get_default(mem_pool, device), mem_pool, device);
}

static hipError_t get_current(hipMemPool_t *out_pool, int ordinal)
{
    struct device *device = device_find(ordinal);
    return out_pool && device ? pool_current(device, out_pool) : hipErrorInvalidValue;
}

hipError_t hipDeviceGetMemPool(hipMemPool_t *mem_pool, int device)
{
    return API(get_current(mem_pool, device), mem_pool, device);
}

static hipError_t set_current(int ordinal, hipMemPool_t handle)
{
    struct device *device = device_find(ordinal);
    struct pool *pool = pool_find(handle);
    return device && pool ? pool_make_current(device, pool) : hipErrorInvalidValue;
}

hipError_t hipDeviceSetMemPool(int device, hipMemPool_t mem_pool)
{
    return API(set_current(device, mem_pool), device, mem_pool);
}

static hipError_t create(hipMemPool_t *out_pool, const hipMemPoolProps *properties)
{
    if (!out_pool || !properties || properties->allocType != hipMemAllocationTypePinned ||
        !device_at(properties->location))
        return hipErrorInvalidValue;
    struct pool_settings settings = pool_default_settings(properties);
    return pool_create(&settings, out_pool);
}

hipError_t hipMemPoolCreate(hipMemPool_t *mem_pool, const hipMemPoolProps *pool_props)
{
    return API(create(mem_pool, pool_props), mem_pool, pool_props);
}

hipError_t hipMemPoolDestroy(hipMemPool_t mem_pool)
{
    return API(pool_destroy(mem_pool), mem_pool);
}

static hipError_t trim(hipMemPool_t handle, size_t bytes)
{
    struct pool *pool = pool_find(handle);
    if (!pool)
        return hipErrorInvalidValue;
    pool_trim(pool, bytes);
    return hipSuccess;
}

hipError_t hipMemPoolTrimTo(hipMemPool_t mem_pool, size_t min_bytes_to_hold)
{
    return API(trim(mem_pool, min_bytes_to_hold), mem_pool, min_bytes_to_hold);
}

static hipError_t get_attribute(hipMemPool_t handle, hipMemPoolAttr attribute, void *out_value)
{
    struct pool *pool = pool_find(handle);
    return pool && out_value ? pool_get_attribute(pool, attribute, out_value)
                             : hipErrorInvalidValue;
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t mem_pool, hipMemPoolAttr attr, void *value)
{
    return API(get_attribute(mem_pool, attr, value), mem_pool, attr, value);
}

static hipError_t set_attribute(hipMemPool_t handle, hipMemPoolAttr attribute, const void *value)
{
    struct pool *pool = pool_find(handle);
    return pool && value ? pool_set_attribute(pool, attribute, value) : hipErrorInvalidValue;
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t mem_pool, hipMemPoolAttr attr, void *value)
{
    return API(set_attribute(mem_pool, attr, value), mem_pool, attr, value);
}

static hipError_t set_access(hipMemPool_t handle, const hipMemAccessDesc *grants, size_t count)
{
    struct pool *pool = pool_find(handle);
    if (!pool || !grants)
        return hipErrorInvalidValue;
    if (count > (size_t)device_count)
        return hipErrorInvalidDevice;
    for (size_t i = 0; i < count; i++) {
        if (grants[i].location.type != hipMemLocationTypeDevice)
            return hipErrorInvalidValue;
        /* ROCm cannot take access away. */
        bool takes_away = grants[i].flags == hipMemAccessFlagsProtNone;
        if (!device_at(grants[i].location) || (takes_away && !this_thread.in_cuda_call))
            return hipErrorInvalidDevice;
        if ((unsigned)grants[i].flags > hipMemAccessFlagsProtReadWrite)
            return hipErrorInvalidValue;
    }
    for (size_t i = 0; i < count; i++)
        TRY(pool_set_access(pool, device_at(grants[i].location), grants[i].flags));
    return hipSuccess;
}

hipError_t hipMemPoolSetAccess(hipMemPool_t mem_pool, const hipMemAccessDesc *desc_list,
                               size_t count)
{
    return API(set_access(mem_pool, desc_list, count), mem_pool, desc_list, count);
}

static hipError_t get_access(hipMemAccessFlags *out_access, hipMemPool_t handle,
                             const hipMemLocation *location)
{
    struct pool *pool = pool_find(handle);
    if (!out_access || !pool || !location || !device_at(*location))
        return hipErrorInvalidValue;
    *out_access = pool_settings(pool).access[location->id];
    return hipSuccess;
}

hipError_t hipMemPoolGetAccess(hipMemAccessFlags *flags, hipMemPool_t mem_pool,
                               hipMemLocation *location)
{
    return API(get_access(flags, mem_pool, location), flags, mem_pool, location);
}
