/* The driver reads a copy's pageable source as soon as it is given the copy, in its own graphs too.
 * That is too early for a graph's copy that follows a host function, which may write the source. So
 * another host function moves the bytes to pinned memory when the copy's turn comes. */
#include "runtime/nvidia/operation.h"

#include <string.h>

enum { STAGING_SIZE = 1 << 20 };

static void gather(void *data)
{
    struct copy_command *copy = data;
    char *to = copy->to.address;
    for (size_t slice = 0; slice < copy->depth; slice++)
        for (size_t row = 0; row < copy->height; row++, to += copy->width)
            memcpy(to, copy_side_at(copy->from, slice, row).address, copy->width);
    free(copy);
}

/* What the runtime takes for pageable memory may be that of CUDA code in the process. */
static bool is_on_a_gpu(void *address)
{
    unsigned type = 0;
    return driver.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) ==
               CUDA_SUCCESS &&
           type == CU_MEMORYTYPE_DEVICE;
}

bool copy_needs_staging(const struct command *command)
{
    return (command->flags & COMMAND_READS_IN_TURN) && any_host_function_unfinished() &&
           !is_on_a_gpu(command->copy.from.address);
}

hipError_t submit_staged_copy(struct device *device, uint64_t queue, void *stream, void **staging,
                              struct copy_command copy)
{
    struct sink sink = sink_of_stream(device, stream);
    size_t slice_size = copy.width * copy.height;
    if (slice_size * copy.depth > STAGING_SIZE) {
        TRY(DRIVER(cuStreamSynchronize, stream));
        return put_copy(&sink, &copy);
    }
    if (!*staging)
        TRY(DRIVER(cuMemHostAlloc, staging, STAGING_SIZE, CU_MEMHOSTALLOC_PORTABLE));
    struct copy_command *first_leg = malloc(sizeof *first_leg);
    if (!first_leg)
        return hipErrorOutOfMemory;
    *first_leg = copy;
    first_leg->to = copy.from = (struct copy_side){*staging, copy.width, slice_size};
    hipError_t result =
        submit_host_function(device, queue, stream, (struct host_command){gather, first_leg});
    if (result == hipSuccess)
        return put_copy(&sink, &copy);
    free(first_leg);
    return result;
}
