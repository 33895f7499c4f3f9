/* The driver's functions for memory, which keep a list of what kernels may reach. */
#include "machine.h"

#include <search.h>
#include <string.h>

/* A vector load may take in the rest of its 16 bytes. */
enum { ALIGNMENT = 256, GRAIN = 16 };
#define MEMORY_SIZE ((size_t)2 << 30)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *ranges;
static size_t used;

/* Ranges that overlap are equal. */
static int compare_ranges(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static bool add_range(void *start, size_t size)
{
    struct range *range = allocate(sizeof *range);
    *range = (struct range){(uintptr_t)start, (uintptr_t)start + size};
    pthread_mutex_lock(&lock);
    struct range **node = tsearch(range, &ranges, compare_ranges);
    MUST(node);
    bool is_new = *node == range;
    used += is_new ? size : 0;
    pthread_mutex_unlock(&lock);
    if (!is_new)
        free(range);
    return is_new;
}

bool find_range(uintptr_t address, struct range *out_range)
{
    pthread_mutex_lock(&lock);
    struct range **node = tfind(&(struct range){address, address + 1}, &ranges, compare_ranges);
    if (node)
        *out_range = **node;
    pthread_mutex_unlock(&lock);
    return node;
}

static bool remove_range(void *start)
{
    struct range key = {(uintptr_t)start, (uintptr_t)start + 1};
    pthread_mutex_lock(&lock);
    struct range **node = tfind(&key, &ranges, compare_ranges), *range = node ? *node : NULL;
    if (range) {
        used -= range->end - range->start;
        tdelete(&key, &ranges, compare_ranges);
    }
    pthread_mutex_unlock(&lock);
    free(range);
    return node;
}

void *allocate_on_device(size_t size)
{
    void *memory;
    if (size > MEMORY_SIZE)
        return NULL;
    size = round_up(size ? size : 1, GRAIN);
    return !posix_memalign(&memory, ALIGNMENT, size) && add_range(memory, size) ? memory : NULL;
}

void free_on_device(void *address)
{
    if (remove_range(address))
        free(address);
}

int cuDeviceTotalMem_v2(size_t *size)
{
    *size = MEMORY_SIZE;
    return CUDA_SUCCESS;
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    pthread_mutex_lock(&lock);
    *available = used < MEMORY_SIZE ? MEMORY_SIZE - used : 0;
    pthread_mutex_unlock(&lock);
    return cuDeviceTotalMem_v2(total);
}

/* The mock's other allocators call this one. */
int cuMemAlloc_v2(void **address, size_t size)
{
    return (*address = allocate_on_device(size)) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

int cuMemFree_v2(void *address)
{
    free_on_device(address);
    return CUDA_SUCCESS;
}

int cuMemFreeAsync(void *address) __attribute__((alias("cuMemFree_v2")));
int cuMemFreeHost(void *address) __attribute__((alias("cuMemFree_v2")));

int cuMemHostRegister_v2(void *address, size_t size)
{
    return add_range(address, size) ? CUDA_SUCCESS : CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
}

int cuMemHostUnregister(void *address)
{
    return remove_range(address) ? CUDA_SUCCESS : CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
}

static char *row_of(const struct driver_copy_side *side, size_t slice, size_t row)
{
    return (char *)side->address + ((side->z + slice) * side->rows + side->y + row) * side->pitch +
           side->x;
}

int cuMemcpy3DAsync_v2(const struct driver_copy *copy)
{
    if (copy->from.array || copy->to.array)
        return CUDA_ERROR_NOT_SUPPORTED;
    for (size_t slice = 0; slice < copy->depth; slice++)
        for (size_t row = 0; row < copy->height; row++)
            memmove(row_of(&copy->to, slice, row), row_of(&copy->from, slice, row), copy->width);
    return CUDA_SUCCESS;
}

#define DEFINE_FILLS(bits)                                                                         \
    int cuMemsetD2D##bits##Async(char *to, size_t pitch, uint##bits##_t value, size_t count,       \
                                 size_t rows)                                                      \
    {                                                                                              \
        for (size_t row = 0; row < rows; row++)                                                    \
            for (size_t i = 0; i < count; i++)                                                     \
                memcpy(to + row * pitch + i * sizeof value, &value, sizeof value);                 \
        return CUDA_SUCCESS;                                                                       \
    }                                                                                              \
    int cuMemsetD##bits##Async(char *to, uint##bits##_t value, size_t count)                       \
    {                                                                                              \
        return cuMemsetD2D##bits##Async(to, 0, value, count, 1);                                   \
    }
DEFINE_FILLS(8)
DEFINE_FILLS(16)
DEFINE_FILLS(32)
