/* Arrays are device memory: rows of elements, then slices of rows. A layer, or one face of a
 * cubemap, is a slice. Rows are padded only where texture units need that. */
#ifndef ROSEHIP_RUNTIME_CORE_IMAGE_ARRAY_H
#define ROSEHIP_RUNTIME_CORE_IMAGE_ARRAY_H

#include "runtime/core/image/format.h"
#include "runtime/core/memory/memory.h"

struct array {
    hipArray_t handle;
    struct format format;
    hipExtent extent; /* as the program gave it: in elements, and 0 for an unused dimension */
    unsigned flags;
    size_t pitch;               /* bytes from one row to the next */
    struct allocation *storage; /* not listed */
    bool is_level;              /* of a mipmapped array, which owns it */
};

struct mipmapped_array {
    hipMipmappedArray description; /* the program's handle points here, and may read it */
    unsigned level_count;
    struct array *levels[];
};

/* NULL if the handle is null, stale or foreign. */
struct array *array_find(hipArray_const_t handle);
struct mipmapped_array *mipmapped_array_find(hipMipmappedArray_const_t handle);

/* On the current device. */
hipError_t array_create(struct format format, hipExtent extent, unsigned flags,
                        hipArray_t *out_handle);
hipError_t mipmapped_array_create(struct format format, hipExtent extent, unsigned flags,
                                  unsigned level_count, hipMipmappedArray_t *out_handle);

/* Each waits for the device first. */
hipError_t array_destroy(hipArray_t handle);
hipError_t mipmapped_array_destroy(hipMipmappedArray_t handle);

void arrays_reset_device(struct device *device);

/* Bytes in a row, rows and slices; none is 0. */
static inline hipExtent array_size(const struct array *array)
{
    return (hipExtent){array->extent.width * format_size(array->format),
                       array->extent.height ? array->extent.height : 1,
                       array->extent.depth ? array->extent.depth : 1};
}

#endif
