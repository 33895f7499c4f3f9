#include "runtime/core/image/array.h"

#include "base/map.h"
#include "runtime/core/handle.h"
#include "runtime/core/image/texture_backend.h"

#include <stdlib.h>

enum { CUBE_FACES = 6 };

/* Guards the two sets. They hold what the program owns, which a reset has to find. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map arrays, mipmapped_arrays;

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&lock, RANK_MEMORY);
}

static bool set_add(struct map *set, void *object)
{
    pthread_mutex_lock(&lock);
    bool added = map_put(set, object, object);
    pthread_mutex_unlock(&lock);
    return added;
}

static bool set_remove(struct map *set, const void *object)
{
    pthread_mutex_lock(&lock);
    bool removed = map_remove(set, object) != NULL;
    pthread_mutex_unlock(&lock);
    return removed;
}

struct array *array_find(hipArray_const_t handle)
{
    return handle_find(HANDLE_ARRAY, handle);
}

struct mipmapped_array *mipmapped_array_find(hipMipmappedArray_const_t handle)
{
    pthread_mutex_lock(&lock);
    struct mipmapped_array *mipmapped = map_get(&mipmapped_arrays, handle);
    pthread_mutex_unlock(&lock);
    return mipmapped;
}

static bool within(hipExtent extent, int width, int height, int depth)
{
    return extent.width <= (size_t)width && extent.height <= (size_t)height &&
           extent.depth <= (size_t)depth;
}

static bool is_valid_shape(const hipDeviceProp_t *limits, hipExtent extent, unsigned flags)
{
    const unsigned known =
        hipArrayLayered | hipArraySurfaceLoadStore | hipArrayCubemap | hipArrayTextureGather;
    if (flags & ~known || extent.width == 0)
        return false;
    if (flags & hipArrayTextureGather && (extent.height == 0 || extent.depth != 0))
        return false;
    if (flags & hipArrayCubemap &&
        (extent.width != extent.height || extent.depth % CUBE_FACES != 0 ||
         (!(flags & hipArrayLayered) && extent.depth != CUBE_FACES)))
        return false;
    if (flags & (hipArrayLayered | hipArrayCubemap)) {
        const int *most = limits->maxTexture2DLayered;
        if (extent.height == 0)
            return extent.depth && within(extent, limits->maxTexture1DLayered[0], 0,
                                          limits->maxTexture1DLayered[1]);
        return extent.depth && within(extent, most[0], most[1], most[2]);
    }
    if (extent.height == 0)
        return within(extent, limits->maxTexture1D, 0, 0);
    if (extent.depth == 0)
        return within(extent, limits->maxTexture2D[0], limits->maxTexture2D[1], 0);
    return within(extent, limits->maxTexture3D[0], limits->maxTexture3D[1],
                  limits->maxTexture3D[2]);
}

static void array_free_storage(struct array *array)
{
    if (!array)
        return;
    handle_close(HANDLE_ARRAY, array->handle);
    if (array->storage)
        allocation_destroy(array->storage);
    free(array);
}

static hipError_t array_allocate(const struct array *model, struct array **out_array)
{
    if (!is_valid_shape(&current_device()->properties, model->extent, model->flags))
        return hipErrorInvalidValue;
    struct array *array = malloc(sizeof *array);
    if (!array)
        return hipErrorOutOfMemory;
    *array = *model;
    hipExtent size = array_size(array);
    const struct texture_backend *units = backend->textures;
    array->pitch = size.width + (units ? -size.width % units->pitch_alignment : 0);
    struct allocation storage = {.range.size = array->pitch * size.height * size.depth,
                                 .kind = MEMORY_DEVICE,
                                 .device = current_device()};
    hipError_t result =
        allocation_create(&storage, units ? units->alignment : MEMORY_ALIGNMENT, &array->storage);
    if (result == hipSuccess) {
        array->handle = handle_open(HANDLE_ARRAY, array);
        result = array->handle ? hipSuccess : hipErrorOutOfMemory;
    }
    if (result == hipSuccess)
        *out_array = array;
    else
        array_free_storage(array);
    return result;
}

hipError_t array_create(struct format format, hipExtent extent, unsigned flags,
                        hipArray_t *out_handle)
{
    struct array *array;
    TRY(array_allocate(&(struct array){.format = format, .extent = extent, .flags = flags},
                       &array));
    if (!set_add(&arrays, array)) {
        array_free_storage(array);
        return hipErrorOutOfMemory;
    }
    *out_handle = array->handle;
    return hipSuccess;
}

hipError_t array_destroy(hipArray_t handle)
{
    if (!handle)
        return hipErrorInvalidValue;
    struct array *array = array_find(handle);
    if (!array)
        return hipErrorContextIsDestroyed;
    /* On ROCm a level is a view that programs may free; ours goes with its mipmapped array. */
    if (array->is_level)
        return hipSuccess;
    TRY(memory_wait_until_unused(array->storage));
    if (!set_remove(&arrays, array))
        return hipErrorContextIsDestroyed;
    array_free_storage(array);
    return hipSuccess;
}

static void mipmapped_free_storage(struct mipmapped_array *mipmapped)
{
    for (unsigned i = 0; i < mipmapped->level_count; i++)
        array_free_storage(mipmapped->levels[i]);
    free(mipmapped);
}

static size_t halve(size_t extent)
{
    return extent > 1 ? extent / 2 : extent;
}

hipError_t mipmapped_array_create(struct format format, hipExtent extent, unsigned flags,
                                  unsigned level_count, hipMipmappedArray_t *out_handle)
{
    bool depth_shrinks = !(flags & (hipArrayLayered | hipArrayCubemap));
    size_t longest_bits = extent.width | extent.height | (depth_shrinks ? extent.depth : 0);
    level_count = level_count ? level_count : 1;
    if (level_count > 64 || longest_bits >> (level_count - 1) == 0)
        return hipErrorInvalidValue;
    struct mipmapped_array *mipmapped =
        calloc(1, sizeof *mipmapped + level_count * sizeof(struct array *));
    if (!mipmapped)
        return hipErrorOutOfMemory;
    mipmapped->level_count = level_count;
    mipmapped->description = (hipMipmappedArray){.desc = format_channels(format),
                                                 .width = (unsigned)extent.width,
                                                 .height = (unsigned)extent.height,
                                                 .depth = (unsigned)extent.depth,
                                                 .max_mipmap_level = level_count - 1,
                                                 .flags = flags,
                                                 .format = format.type,
                                                 .num_channels = format.channels};
    struct array level = {.format = format, .extent = extent, .flags = flags, .is_level = true};
    hipError_t result = hipSuccess;
    for (unsigned i = 0; i < level_count && result == hipSuccess; i++) {
        result = array_allocate(&level, &mipmapped->levels[i]);
        level.extent = (hipExtent){halve(level.extent.width), halve(level.extent.height),
                                   depth_shrinks ? halve(level.extent.depth) : extent.depth};
    }
    if (result == hipSuccess && !set_add(&mipmapped_arrays, mipmapped))
        result = hipErrorOutOfMemory;
    if (result == hipSuccess)
        *out_handle = &mipmapped->description;
    else
        mipmapped_free_storage(mipmapped);
    return result;
}

hipError_t mipmapped_array_destroy(hipMipmappedArray_t handle)
{
    struct mipmapped_array *mipmapped = mipmapped_array_find(handle);
    if (!mipmapped)
        return handle ? hipErrorContextIsDestroyed : hipErrorInvalidValue;
    TRY(memory_wait_until_unused(mipmapped->levels[0]->storage));
    if (!set_remove(&mipmapped_arrays, mipmapped))
        return hipErrorContextIsDestroyed;
    mipmapped_free_storage(mipmapped);
    return hipSuccess;
}

static bool free_array_of(void *array, void *device)
{
    bool found = ((struct array *)array)->storage->device == device;
    if (found)
        array_free_storage(array);
    return found;
}

static bool free_mipmapped_of(void *mipmapped, void *device)
{
    bool found = ((struct mipmapped_array *)mipmapped)->levels[0]->storage->device == device;
    if (found)
        mipmapped_free_storage(mipmapped);
    return found;
}

void arrays_reset_device(struct device *device)
{
    pthread_mutex_lock(&lock);
    map_remove_if(&arrays, free_array_of, device);
    map_remove_if(&mipmapped_arrays, free_mipmapped_of, device);
    pthread_mutex_unlock(&lock);
}
