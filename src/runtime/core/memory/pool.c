#include "runtime/core/memory/pool.h"

#include "runtime/core/handle.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    BUCKETS = 4 * 64, /* four to each doubling of size */
    /* How many unsuitable blocks a call looks at, so that its cost does not grow with the pool. */
    PATIENCE = 16,
};

struct block {
    struct pool *pool;
    struct allocation *allocation;
    size_t capacity;
    struct event *freed; /* NULL if no work can be using the block */
    uint64_t stream_id;  /* where `freed` was recorded */
    uint64_t free_number;
    LIST_ENTRY(block) in_bucket;
    TAILQ_ENTRY(block) by_age;
};

struct pool {
    struct pool_settings settings;
    struct device *device;
    hipMemPool_t handle; /* NULL once destroyed: the pool goes with its last block */
    uint64_t reserved, reserved_high, used, used_high;
    size_t blocks; /* in use or not */
    uint64_t spare_bytes;
    LIST_HEAD(, block) buckets[BUCKETS]; /* spare blocks, newest first */
    TAILQ_HEAD(, block) spare;           /* the same, oldest first */
    LIST_ENTRY(pool) in_process;
};

/* Guards every pool and the variables below. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, pool) pools;
static struct pool *default_pools[MAX_DEVICES], *current_pools[MAX_DEVICES];
/* Some pool may hold more than its threshold. Read without the lock. */
static atomic_bool trim_wanted;
static _Atomic uint64_t free_count;

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&lock, RANK_MEMORY);
}

struct pool_settings pool_default_settings(const hipMemPoolProps *properties)
{
    static atomic_uint count;
    struct pool_settings settings = {.properties = *properties,
                                     .identity = (uint64_t)getpid() << 32 | count++,
                                     .follow_event_dependencies = 1,
                                     .allow_opportunistic = 1,
                                     .allow_internal_dependencies = 1};
    settings.access[properties->location.id] = hipMemAccessFlagsProtReadWrite;
    return settings;
}

static struct pool *pool_new(const struct pool_settings *settings)
{
    struct pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return NULL;
    pool->settings = *settings;
    pool->device = device_find(settings->properties.location.id);
    TAILQ_INIT(&pool->spare);
    pool->handle = handle_open(HANDLE_POOL, pool);
    if (!pool->handle) {
        free(pool);
        return NULL;
    }
    LIST_INSERT_HEAD(&pools, pool, in_process);
    return pool;
}

hipError_t pool_create(const struct pool_settings *settings, hipMemPool_t *out_handle)
{
    pthread_mutex_lock(&lock);
    struct pool *pool = pool_new(settings);
    if (pool)
        *out_handle = pool->handle;
    pthread_mutex_unlock(&lock);
    return pool ? hipSuccess : hipErrorOutOfMemory;
}

struct pool *pool_find(hipMemPool_t handle)
{
    return handle_find(HANDLE_POOL, handle);
}

struct pool_settings pool_settings(struct pool *pool)
{
    pthread_mutex_lock(&lock);
    struct pool_settings settings = pool->settings;
    pthread_mutex_unlock(&lock);
    return settings;
}

static struct pool_settings settings_of_default_pool(const struct device *device)
{
    return pool_default_settings(&(hipMemPoolProps){
        .allocType = hipMemAllocationTypePinned,
        .location = {hipMemLocationTypeDevice, device->ordinal},
    });
}

static hipError_t device_pool(struct device *device, struct pool **choice, hipMemPool_t *out_handle)
{
    struct pool **fallback = &default_pools[device->ordinal];
    pthread_mutex_lock(&lock);
    if (!*fallback) {
        struct pool_settings settings = settings_of_default_pool(device);
        *fallback = pool_new(&settings);
    }
    const struct pool *pool = choice[device->ordinal] ? choice[device->ordinal] : *fallback;
    if (pool)
        *out_handle = pool->handle;
    pthread_mutex_unlock(&lock);
    return pool ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t pool_default(struct device *device, hipMemPool_t *out_handle)
{
    return device_pool(device, default_pools, out_handle);
}

hipError_t pool_current(struct device *device, hipMemPool_t *out_handle)
{
    return device_pool(device, current_pools, out_handle);
}

hipError_t pool_make_current(struct device *device, struct pool *pool)
{
    if (pool->device != device)
        return hipErrorInvalidDevice;
    pthread_mutex_lock(&lock);
    current_pools[device->ordinal] = pool;
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

static size_t bucket_of(size_t size)
{
    unsigned doublings = 61 - (unsigned)__builtin_clzll(size | 4);
    return 4 * (size_t)doublings + (size >> doublings);
}

static bool is_finished(const struct block *block)
{
    return !block->freed || event_wait(block->freed, WAIT_POLL) != hipErrorNotReady;
}

static void remove_spare(struct block *block)
{
    LIST_REMOVE(block, in_bucket);
    TAILQ_REMOVE(&block->pool->spare, block, by_age);
    block->pool->spare_bytes -= block->capacity;
}

static void add_spare(struct block *block)
{
    struct pool *pool = block->pool;
    LIST_INSERT_HEAD(&pool->buckets[bucket_of(block->capacity)], block, in_bucket);
    TAILQ_INSERT_TAIL(&pool->spare, block, by_age);
    pool->spare_bytes += block->capacity;
    if (pool->spare_bytes > pool->settings.release_threshold)
        trim_wanted = true;
}

static void release_block(struct block *block)
{
    remove_spare(block);
    block->pool->reserved -= block->capacity;
    block->pool->blocks--;
    block->allocation->range.size = block->capacity;
    allocation_destroy(block->allocation);
    if (block->freed)
        event_release(block->freed);
    free(block);
}

static void trim(struct pool *pool, uint64_t bytes, size_t patience)
{
    struct block *next;
    for (struct block *block = TAILQ_FIRST(&pool->spare);
         block && pool->spare_bytes > bytes && patience; block = next) {
        next = TAILQ_NEXT(block, by_age);
        if (is_finished(block))
            release_block(block);
        else
            patience--;
    }
}

/* Shrinks a pool to its threshold, and frees it if it has been destroyed and is empty. */
static void settle(struct pool *pool, size_t patience)
{
    trim(pool, pool->settings.release_threshold, patience);
    if (pool->spare_bytes > pool->settings.release_threshold)
        trim_wanted = true;
    if (!pool->handle && pool->blocks == 0) {
        LIST_REMOVE(pool, in_process);
        free(pool);
    }
}

void pool_trim(struct pool *pool, size_t bytes)
{
    pthread_mutex_lock(&lock);
    trim(pool, bytes, SIZE_MAX);
    pthread_mutex_unlock(&lock);
}

void pools_trim_after_wait(void)
{
    if (likely(!atomic_load_explicit(&trim_wanted, memory_order_relaxed)))
        return;
    pthread_mutex_lock(&lock);
    trim_wanted = false;
    struct pool *next;
    for (struct pool *pool = LIST_FIRST(&pools); pool; pool = next) {
        next = LIST_NEXT(pool, in_process);
        settle(pool, PATIENCE);
    }
    pthread_mutex_unlock(&lock);
}

static void retire(struct pool *pool)
{
    handle_close(HANDLE_POOL, pool->handle);
    pool->handle = NULL;
    pool->settings.release_threshold = 0;
    if (current_pools[pool->device->ordinal] == pool)
        current_pools[pool->device->ordinal] = NULL;
    settle(pool, SIZE_MAX);
}

hipError_t pool_destroy(hipMemPool_t handle)
{
    pthread_mutex_lock(&lock);
    struct pool *pool = pool_find(handle);
    bool valid = pool && pool != default_pools[pool->device->ordinal];
    if (valid)
        retire(pool);
    pthread_mutex_unlock(&lock);
    return valid ? hipSuccess : hipErrorInvalidValue;
}

void pools_reset_device(struct device *device)
{
    pthread_mutex_lock(&lock);
    struct pool *next;
    for (struct pool *pool = LIST_FIRST(&pools); pool; pool = next) {
        next = LIST_NEXT(pool, in_process);
        if (pool == default_pools[device->ordinal]) {
            pool->settings = settings_of_default_pool(device);
            pool->reserved_high = pool->used_high = 0;
            trim(pool, 0, SIZE_MAX);
        } else if (pool->device == device) {
            retire(pool);
        }
    }
    pthread_mutex_unlock(&lock);
}

static hipError_t note_free(struct block *block, struct stream *stream)
{
    if (block->freed && (!stream || block->freed->device != stream->device)) {
        event_release(block->freed);
        block->freed = NULL;
    }
    if (!stream)
        return hipSuccess;
    if (!block->freed)
        TRY(event_create(stream->device, hipEventDisableTiming, &block->freed));
    block->stream_id = stream->id;
    block->free_number = ++free_count;
    return event_record(block->freed, stream);
}

static hipError_t take_back(struct allocation *allocation, struct stream *stream)
{
    struct block *block = allocation->owner_data;
    struct pool *pool = block->pool;
    TRY(note_free(block, stream));
    pthread_mutex_lock(&lock);
    pool->used -= allocation->range.size;
    add_spare(block);
    if (!stream || !pool->handle)
        settle(pool, PATIENCE);
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

static const struct allocation_owner owned_by_pool = {.take_back = take_back};

uint64_t pool_identity_of(const struct allocation *allocation)
{
    const struct block *block = allocation->owner_data;
    return allocation->owner == &owned_by_pool ? block->pool->settings.identity : 0;
}

static void move_point(struct free_point *point, uint64_t stream_id, uint64_t frees)
{
    atomic_store_explicit(&point->stream_id, stream_id, memory_order_relaxed);
    atomic_store_explicit(&point->frees, frees, memory_order_relaxed);
}

void pools_note_record(struct event *event, const struct stream *stream)
{
    move_point(&event->position, stream->id, free_count);
}

void pools_note_wait(struct stream *stream, const struct event *event)
{
    move_point(&stream->followed, event->position.stream_id, event->position.frees);
}

/* Whether the stream can have the block without being held up. */
static bool is_ready_for(const struct block *block, const struct stream *stream)
{
    const struct pool_settings *settings = &block->pool->settings;
    return !block->freed || block->stream_id == stream->id ||
           (settings->follow_event_dependencies && block->stream_id == stream->followed.stream_id &&
            block->free_number <= stream->followed.frees) ||
           (settings->allow_opportunistic && is_finished(block));
}

/* Looks in `buckets` buckets from that of `size` up. With no stream, a busy block will do. */
static struct block *find_spare(struct pool *pool, const struct stream *stream, size_t size,
                                size_t buckets)
{
    for (size_t bucket = bucket_of(size); buckets && bucket < BUCKETS; bucket++, buckets--) {
        size_t patience = PATIENCE;
        for (struct block *block = LIST_FIRST(&pool->buckets[bucket]); block && patience--;
             block = LIST_NEXT(block, in_bucket)) {
            if (block->capacity >= size && (!stream || is_ready_for(block, stream)))
                return block;
        }
    }
    return NULL;
}

/* Adds a spare block. */
static hipError_t grow(struct pool *pool, size_t size, struct block **out_block)
{
    size_t limit = pool->settings.properties.maxSize;
    if (limit && (size > limit || pool->reserved > limit - size))
        return hipErrorOutOfMemory;
    struct block *block = malloc(sizeof *block);
    if (!block)
        return hipErrorOutOfMemory;
    *block = (struct block){.pool = pool, .capacity = size};
    struct allocation model = {.range.size = size,
                               .kind = MEMORY_DEVICE,
                               .device = pool->device,
                               .owner = &owned_by_pool,
                               .owner_data = block};
    hipError_t result = allocation_create(&model, MEMORY_ALIGNMENT, &block->allocation);
    if (result != hipSuccess) {
        free(block);
        return result;
    }
    pool->blocks++;
    pool->reserved += size;
    add_spare(block);
    *out_block = block;
    return hipSuccess;
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static hipError_t choose_block(struct pool *pool, const struct stream *stream, size_t size,
                               struct block **out_block)
{
    bool shuns_reuse = pool->spare_bytes < backend->memory->pool_quarantine;
    *out_block = shuns_reuse ? NULL : find_spare(pool, stream, size, 2);
    if (*out_block || grow(pool, size, out_block) == hipSuccess)
        return hipSuccess;
    trim(pool, 0, SIZE_MAX);
    hipError_t result = grow(pool, size, out_block);
    /* Short of memory, a block that is far too large or still busy is better than none. */
    if (!*out_block)
        *out_block = find_spare(pool, stream, size, BUCKETS);
    if (!*out_block && pool->settings.allow_internal_dependencies)
        *out_block = find_spare(pool, NULL, size, BUCKETS);
    return *out_block ? hipSuccess : result;
}

static hipError_t take_block(struct pool *pool, const struct stream *stream, size_t size,
                             struct block **out_block)
{
    TRY(choose_block(pool, stream, size, out_block));
    struct allocation *allocation = (*out_block)->allocation;
    allocation->range.size = size;
    allocation->sync_memory_operations = false;
    TRY(allocation_list(allocation));
    remove_spare(*out_block);
    pool->used += size;
    pool->used_high = greater(pool->used_high, pool->used);
    pool->reserved_high = greater(pool->reserved_high, pool->reserved);
    /* A program that never waits must not pile up blocks of sizes that it no longer asks for. */
    trim(pool, greater(pool->settings.release_threshold, pool->used_high), 1);
    return hipSuccess;
}

hipError_t pool_allocate(struct pool *pool, struct stream *stream, size_t size, void **out_address)
{
    if (stream->device != pool->device)
        memory_note_use_across_devices();
    struct block *block;
    pthread_mutex_lock(&lock);
    hipError_t result = take_block(pool, stream, size, &block);
    pthread_mutex_unlock(&lock);
    TRY(result);
    void *address = block->allocation->range.base;
    if (block->freed && block->stream_id != stream->id && !is_finished(block))
        result = stream_wait_event(stream, block->freed);
    if (result == hipSuccess)
        *out_address = address;
    else
        (void)memory_free(address, NULL);
    return result;
}

/* Where an attribute is kept. */
struct field {
    void *address;
    size_t size;
};

static struct field field_of(struct pool *pool, hipMemPoolAttr attribute)
{
    switch (attribute) {
    case hipMemPoolReuseFollowEventDependencies:
        return (struct field){&pool->settings.follow_event_dependencies, sizeof(int)};
    case hipMemPoolReuseAllowOpportunistic:
        return (struct field){&pool->settings.allow_opportunistic, sizeof(int)};
    case hipMemPoolReuseAllowInternalDependencies:
        return (struct field){&pool->settings.allow_internal_dependencies, sizeof(int)};
    case hipMemPoolAttrReleaseThreshold:
        return (struct field){&pool->settings.release_threshold, sizeof(uint64_t)};
    case hipMemPoolAttrReservedMemCurrent: return (struct field){&pool->reserved, sizeof(uint64_t)};
    case hipMemPoolAttrReservedMemHigh:
        return (struct field){&pool->reserved_high, sizeof(uint64_t)};
    case hipMemPoolAttrUsedMemCurrent: return (struct field){&pool->used, sizeof(uint64_t)};
    case hipMemPoolAttrUsedMemHigh: return (struct field){&pool->used_high, sizeof(uint64_t)};
    default: return (struct field){0};
    }
}

hipError_t pool_get_attribute(struct pool *pool, hipMemPoolAttr attribute, void *out_value)
{
    struct field field = field_of(pool, attribute);
    if (!field.address)
        return hipErrorInvalidValue;
    pthread_mutex_lock(&lock);
    memcpy(out_value, field.address, field.size);
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

hipError_t pool_set_attribute(struct pool *pool, hipMemPoolAttr attribute, const void *value)
{
    struct field field = field_of(pool, attribute);
    if (!field.address || field.address == &pool->reserved || field.address == &pool->used)
        return hipErrorInvalidValue;
    /* A high-water mark can only be reset. */
    if ((field.address == &pool->reserved_high || field.address == &pool->used_high) &&
        memcmp(value, &(uint64_t){0}, field.size) != 0)
        return hipErrorInvalidValue;
    pthread_mutex_lock(&lock);
    memcpy(field.address, value, field.size);
    trim_wanted = true;
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

hipError_t pool_set_access(struct pool *pool, struct device *device, hipMemAccessFlags access)
{
    if (device == pool->device)
        return hipSuccess;
    if (backend->memory->share_pools)
        TRY(backend->memory->share_pools(pool->device, device));
    pthread_mutex_lock(&lock);
    pool->settings.access[device->ordinal] = (unsigned char)access;
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}
