/* Advice about managed memory, and prefetching. The runtime remembers both page by page, to answer
 * queries; whether pages then move is up to the back end. */
#include "base/pages.h"
#include "runtime/api/api.h"
#include "runtime/core/chip.h"
#include "runtime/core/memory/memory.h"

#include <stdlib.h>

/* All zero is a page with no advice. A location is stored as its id less hipInvalidDeviceId. */
struct page_advice {
    uint64_t accessed_by_devices;
    bool accessed_by_host, read_mostly, coarse_grain;
    uint8_t preferred, last_prefetch;
};

/* Not a value of hipMemoryAdvise. */
enum { ADVICE_PREFETCHED };

struct pages_request {
    const char *address;
    size_t size;
    int advice;                /* to store: a hipMemoryAdvise, or ADVICE_PREFETCHED */
    int location;              /* of the advice */
    struct page_advice common; /* the answer of a query: what holds for every page */
    bool mixed_grain;
};

static size_t page_of(const struct allocation *allocation, const char *address)
{
    return (uintptr_t)address / page_size() - (uintptr_t)allocation->range.base / page_size();
}

static bool apply(struct page_advice *page, int advice, int location)
{
    uint8_t stored = (uint8_t)(location - hipInvalidDeviceId);
    uint64_t device = location >= 0 && location < MAX_DEVICES ? UINT64_C(1) << location : 0;
    switch (advice) {
    case hipMemAdviseSetReadMostly:
    case hipMemAdviseUnsetReadMostly:
        page->read_mostly = advice == hipMemAdviseSetReadMostly;
        return true;
    case hipMemAdviseSetPreferredLocation:
    case hipMemAdviseUnsetPreferredLocation:
        page->preferred = advice == hipMemAdviseSetPreferredLocation ? stored : 0;
        return true;
    case hipMemAdviseSetAccessedBy:
        page->accessed_by_devices |= device;
        page->accessed_by_host |= !device;
        return true;
    case hipMemAdviseUnsetAccessedBy:
        page->accessed_by_devices &= ~device;
        page->accessed_by_host &= device != 0;
        return true;
    case hipMemAdviseSetCoarseGrain:
    case hipMemAdviseUnsetCoarseGrain:
        page->coarse_grain = advice == hipMemAdviseSetCoarseGrain;
        return true;
    case ADVICE_PREFETCHED: page->last_prefetch = stored; return true;
    default: return false;
    }
}

static bool takes_advice(const struct allocation *allocation)
{
    return allocation->kind == MEMORY_MANAGED || memory_is_on_host(allocation->kind);
}

static bool starts_coarse(const struct allocation *allocation)
{
    return takes_advice(allocation) ? allocation->flags & hipHostMallocNonCoherent
                                    : allocation->flags == hipDeviceMallocDefault;
}

static hipError_t store_advice(struct allocation *allocation, void *context)
{
    const struct pages_request *request = context;
    if (!allocation->advice) {
        size_t pages = page_of(allocation, allocation->range.base + allocation->range.size - 1) + 1;
        allocation->advice = calloc(pages, sizeof *allocation->advice);
        if (!allocation->advice)
            return hipErrorOutOfMemory;
        for (size_t i = 0; starts_coarse(allocation) && i < pages; i++)
            allocation->advice[i].coarse_grain = true;
    }
    size_t last = page_of(allocation, request->address + request->size - 1);
    for (size_t i = page_of(allocation, request->address); i <= last; i++) {
        if (!apply(&allocation->advice[i], request->advice, request->location))
            return hipErrorInvalidValue;
    }
    return hipSuccess;
}

static hipError_t find_range(const void *address, size_t size, struct allocation *out_allocation)
{
    if (size == 0 || !memory_find(address, out_allocation) ||
        size > range_left(&out_allocation->range, address))
        return hipErrorInvalidValue;
    return hipSuccess;
}

/* Such memory never moves, so a valid hint about it has nothing to do. */
static bool is_usable_pageable(const void *address, size_t size)
{
    struct allocation allocation;
    return chip_reaches_pageable_memory() && address && size && !memory_find(address, &allocation);
}

static bool is_location(int location)
{
    return location == hipCpuDeviceId || device_find(location);
}

static hipError_t advise(const void *address, size_t size, hipMemoryAdvise advice, int location)
{
    if (advice != hipMemAdviseSetReadMostly && advice != hipMemAdviseUnsetReadMostly &&
        !is_location(location))
        return hipErrorInvalidDevice;
    if (is_usable_pageable(address, size))
        return apply(&(struct page_advice){0}, advice, location) ? hipSuccess
                                                                 : hipErrorInvalidValue;
    struct allocation allocation;
    TRY(find_range(address, size, &allocation));
    if (!takes_advice(&allocation) || (int)advice == ADVICE_PREFETCHED)
        return hipErrorInvalidValue;
    struct pages_request request = {address, size, .advice = advice, .location = location};
    TRY(memory_visit(address, store_advice, &request, hipErrorInvalidValue));
    if (allocation.kind != MEMORY_MANAGED || !backend->memory->advise)
        return hipSuccess;
    return backend->memory->advise(address, size, advice, device_find(location));
}

hipError_t hipMemAdvise(const void *dev_ptr, size_t count, hipMemoryAdvise advice, int device)
{
    return API(advise(dev_ptr, count, advice, device), dev_ptr, count, advice, device);
}

static hipError_t prefetch(const void *address, size_t size, int location, hipStream_t handle)
{
    if (!address || size == 0)
        return hipErrorInvalidValue;
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    if (!is_location(location))
        return hipErrorInvalidDevice;
    struct allocation allocation;
    if (!memory_find(address, &allocation)) /* pageable memory is on the host, and stays there */
        return location == hipCpuDeviceId || chip_reaches_pageable_memory() ? hipSuccess
                                                                            : hipErrorNotSupported;
    TRY(find_range(address, size, &allocation));
    if (allocation.kind != MEMORY_MANAGED)
        return hipSuccess;
    struct pages_request request = {address, size, .advice = ADVICE_PREFETCHED,
                                    .location = location};
    TRY(memory_visit(address, store_advice, &request, hipErrorInvalidValue));
    if (!backend->memory->prefetch || stream->capture)
        return hipSuccess;
    return backend->memory->prefetch(stream, address, size, device_find(location));
}

hipError_t hipMemPrefetchAsync(const void *dev_ptr, size_t count, int device, hipStream_t stream)
{
    return API(prefetch(dev_ptr, count, device, stream), dev_ptr, count, device, stream);
}

/* The id of a device, or hipCpuDeviceId: the host's NUMA nodes are not told apart. */
static hipError_t id_of_location(hipMemLocation location, int *out_id)
{
    if (location.type < hipMemLocationTypeDevice ||
        location.type > hipMemLocationTypeHostNumaCurrent)
        return hipErrorInvalidValue;
    if (location.type == hipMemLocationTypeDevice)
        *out_id = device_at(location) ? location.id : hipInvalidDeviceId;
    else
        *out_id = hipCpuDeviceId;
    return hipSuccess;
}

static hipError_t advise_at(const void *address, size_t size, hipMemoryAdvise advice,
                            hipMemLocation location)
{
    int id;
    TRY(id_of_location(location, &id));
    return advise(address, size, advice, id);
}

hipError_t hipMemAdvise_v2(const void *dev_ptr, size_t count, hipMemoryAdvise advice,
                           hipMemLocation location)
{
    return API(advise_at(dev_ptr, count, advice, location), dev_ptr, count, advice, location);
}

static hipError_t prefetch_to(const void *address, size_t size, hipMemLocation location,
                              unsigned flags, hipStream_t stream)
{
    int id;
    TRY(flags == 0 ? id_of_location(location, &id) : hipErrorInvalidValue);
    return prefetch(address, size, id, stream);
}

hipError_t hipMemPrefetchAsync_v2(const void *dev_ptr, size_t count, hipMemLocation location,
                                  unsigned int flags, hipStream_t stream)
{
    return API(prefetch_to(dev_ptr, count, location, flags, stream), dev_ptr, count, location,
               flags, stream);
}

static hipError_t summarise(struct allocation *allocation, void *context)
{
    struct pages_request *request = context;
    struct page_advice *common = &request->common;
    if (!allocation->advice) {
        common->coarse_grain = starts_coarse(allocation);
        return hipSuccess;
    }
    size_t first = page_of(allocation, request->address);
    size_t last = page_of(allocation, request->address + request->size - 1);
    *common = allocation->advice[first];
    for (const struct page_advice *page = &allocation->advice[first];
         page <= &allocation->advice[last]; page++) {
        common->accessed_by_devices &= page->accessed_by_devices;
        common->accessed_by_host &= page->accessed_by_host;
        common->read_mostly &= page->read_mostly;
        common->preferred = common->preferred == page->preferred ? page->preferred : 0;
        common->last_prefetch =
            common->last_prefetch == page->last_prefetch ? page->last_prefetch : 0;
        request->mixed_grain |= common->coarse_grain != page->coarse_grain;
    }
    return hipSuccess;
}

static void list_accessors(const struct page_advice *common, int *out_locations, size_t capacity)
{
    size_t count = 0;
    for (int i = 0; i < device_count && count < capacity; i++) {
        if (common->accessed_by_devices >> i & 1)
            out_locations[count++] = i;
    }
    if (common->accessed_by_host && count < capacity)
        out_locations[count++] = hipCpuDeviceId;
    while (count < capacity)
        out_locations[count++] = hipInvalidDeviceId;
}

static hipError_t answer(const struct pages_request *request, hipMemRangeAttribute attribute,
                         int *out_value, size_t size)
{
    const struct page_advice *common = &request->common;
    bool is_list = attribute == hipMemRangeAttributeAccessedBy;
    if (!out_value || size == 0 || (is_list ? size % sizeof(int) != 0 : size != sizeof(int)))
        return hipErrorInvalidValue;
    switch (attribute) {
    case hipMemRangeAttributeReadMostly: *out_value = common->read_mostly; return hipSuccess;
    case hipMemRangeAttributePreferredLocation:
        *out_value = common->preferred + hipInvalidDeviceId;
        return hipSuccess;
    case hipMemRangeAttributeLastPrefetchLocation:
        *out_value = common->last_prefetch + hipInvalidDeviceId;
        return hipSuccess;
    case hipMemRangeAttributeAccessedBy:
        list_accessors(common, out_value, size / sizeof(int));
        return hipSuccess;
    case hipMemRangeAttributeCoherencyMode:
        *out_value = common->coarse_grain ? hipMemRangeCoherencyModeCoarseGrain
                                          : hipMemRangeCoherencyModeFineGrain;
        if (request->mixed_grain)
            *out_value = hipMemRangeCoherencyModeIndeterminate;
        return hipSuccess;
    default: return hipErrorInvalidValue;
    }
}

static hipError_t query(void **out_values, const size_t *sizes,
                        const hipMemRangeAttribute *attributes, size_t count, const void *address,
                        size_t size)
{
    if (!out_values || !sizes || !attributes || count == 0)
        return hipErrorInvalidValue;
    struct allocation allocation;
    TRY(find_range(address, size, &allocation));
    struct pages_request request = {.address = address, .size = size};
    TRY(memory_visit(address, summarise, &request, hipErrorInvalidValue));
    bool answers = allocation.kind == MEMORY_MANAGED || allocation.kind == MEMORY_REGISTERED;
    for (size_t i = 0; i < count; i++) {
        if (!answers && attributes[i] != hipMemRangeAttributeCoherencyMode)
            return hipErrorInvalidValue;
        TRY(answer(&request, attributes[i], out_values[i], sizes[i]));
    }
    return hipSuccess;
}

hipError_t hipMemRangeGetAttribute(void *data, size_t data_size, hipMemRangeAttribute attribute,
                                   const void *dev_ptr, size_t count)
{
    return API(query(&data, &data_size, &attribute, 1, dev_ptr, count), data, data_size, attribute,
               dev_ptr, count);
}

hipError_t hipMemRangeGetAttributes(void **data, size_t *data_sizes,
                                    hipMemRangeAttribute *attributes, size_t num_attributes,
                                    const void *dev_ptr, size_t count)
{
    return API(query(data, data_sizes, attributes, num_attributes, dev_ptr, count), data,
               data_sizes, attributes, num_attributes, dev_ptr, count);
}

/* The host and every stream can use managed memory at any time, so a valid call has nothing to do.
 */
static hipError_t attach(hipStream_t handle, const void *address, size_t size, unsigned flags)
{
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    struct allocation allocation;
    if (!is_usable_pageable(address, size) &&
        (!memory_find(address, &allocation) || (size != 0 && size != allocation.range.size)))
        return hipErrorInvalidValue;
    bool valid = flags == hipMemAttachGlobal || flags == hipMemAttachHost ||
                 (flags == hipMemAttachSingle && handle);
    return valid ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipStreamAttachMemAsync(hipStream_t stream, void *dev_ptr, size_t length, unsigned flags)
{
    return API(attach(stream, dev_ptr, length, flags), stream, dev_ptr, length, flags);
}
