#include "runtime/core/module/launch.h"

#include "base/invariant.h"
#include "runtime/core/memory/memory.h"
#include "runtime/core/skipped.h"

#include <stdlib.h>
#include <string.h>

static __attribute__((noinline)) hipError_t check_residency(struct function *function,
                                                            uint64_t blocks, uint32_t block_size,
                                                            size_t dynamic_shared)
{
    int per_multiprocessor;
    hipError_t result =
        backend->occupancy(function, block_size, dynamic_shared, &per_multiprocessor);
    if (result != hipSuccess) /* a back end may compile to answer */
        return skipped_note(function->module->device->null_stream, function, result);
    uint64_t room = (uint64_t)per_multiprocessor *
                    (uint64_t)function->module->device->properties.multiProcessorCount;
    return blocks <= room ? hipSuccess : hipErrorCooperativeLaunchTooLarge;
}

hipError_t launch_find_function(const void *stub, struct stream *stream,
                                struct function **out_function)
{
    hipError_t result = function_of_stub(stub, stream->device, out_function);
    /* An address that is no kernel's is the program's own mistake. */
    if (unlikely(result != hipSuccess) && name_of_stub(stub))
        skipped_note(stream, NULL, result);
    return result;
}

hipError_t launch_prepare(struct stream *stream, const struct kernel_command *kernel)
{
    hipError_t result = backend->kernel_prepare(kernel);
    return result == hipSuccess ? result : skipped_note(stream, kernel->function, result);
}

hipError_t launch_check_cooperative(const struct kernel_command *kernel)
{
    return check_residency(kernel->function, block_count(kernel), (uint32_t)block_size_of(kernel),
                           kernel->dynamic_shared);
}

static hipError_t check_hip_shape(const struct function *function, dim3 grid, dim3 block,
                                  size_t dynamic_shared, uint32_t flags)
{
    const hipDeviceProp_t *device = &function->module->device->properties;
    uint64_t x = (uint64_t)grid.x * block.x, y = (uint64_t)grid.y * block.y;
    uint64_t z = (uint64_t)grid.z * block.z, items;
    if (unlikely((x | y | z) > UINT32_MAX || __builtin_mul_overflow(x * y, z, &items)))
        return hipErrorInvalidConfiguration;
    if (unlikely(items == 0))
        return hipErrorInvalidValue;
    uint64_t block_size = (uint64_t)block.x * block.y * block.z;
    if (unlikely(block_size > (uint64_t)device->maxThreadsPerBlock))
        return hipErrorInvalidConfiguration;
    size_t shared_limit = device->sharedMemPerBlockOptin;
    if (unlikely(dynamic_shared > shared_limit ||
                 dynamic_shared + function->kernel->static_shared > shared_limit))
        return flags & COMMAND_COOPERATIVE ? hipErrorCooperativeLaunchTooLarge
                                           : hipErrorInvalidValue;
    return likely(block_size <= function->kernel->max_threads) ? hipSuccess : hipErrorLaunchFailure;
}

static bool is_within(dim3 extent, const int limits[3])
{
    return extent.x - 1 < (uint32_t)limits[0] && extent.y - 1 < (uint32_t)limits[1] &&
           extent.z - 1 < (uint32_t)limits[2];
}

static hipError_t check_cuda_shape(const struct function *function, dim3 grid, dim3 block,
                                   size_t dynamic_shared)
{
    const hipDeviceProp_t *device = &function->module->device->properties;
    uint32_t block_size = block.x * block.y * block.z;
    if (unlikely(!is_within(grid, device->maxGridSize) ||
                 !is_within(block, device->maxThreadsDim) ||
                 block_size > (uint32_t)device->maxThreadsPerBlock))
        return hipErrorInvalidConfiguration;
    if (unlikely(dynamic_shared > function->max_dynamic_shared ||
                 function->kernel->static_shared > device->sharedMemPerBlockOptin ||
                 block_size > function->kernel->max_threads))
        return hipErrorInvalidValue;
    return hipSuccess;
}

hipError_t launch_describe(struct function *function, dim3 grid, dim3 block, size_t dynamic_shared,
                           uint32_t flags, struct command *out_command)
{
    TRY(this_thread.in_cuda_call ? check_cuda_shape(function, grid, block, dynamic_shared)
                                 : check_hip_shape(function, grid, block, dynamic_shared, flags));
    if (unlikely(flags & COMMAND_COOPERATIVE))
        TRY(check_residency(function, (uint64_t)grid.x * grid.y * grid.z,
                            block.x * block.y * block.z, dynamic_shared));

    out_command->kind = COMMAND_KERNEL;
    out_command->flags = flags;
    out_command->kernel = (struct kernel_command){
        .function = function,
        .grid = {grid.x, grid.y, grid.z},
        .block = {block.x, block.y, block.z},
        .dynamic_shared = (uint32_t)dynamic_shared,
    };
    /* Only CUDA allows such a row. Code for one shape of block may count its threads in 32 bits,
     * and a last block that is called partial asks for other code. */
    if (unlikely((uint64_t)grid.x * block.x > UINT32_MAX))
        out_command->kernel.partial[0] = block.x;
    return hipSuccess;
}

/* The stated size is ignored, as on ROCm: programs give wrong ones, in both directions. */
static hipError_t unpack_extra(const struct bundle_kernel *kernel, void *const *extra,
                               void *out_args)
{
    const void *buffer = NULL;
    const size_t *size = NULL;
    const void *end = this_thread.in_cuda_call ? NULL : HIP_LAUNCH_PARAM_END;
    for (; *extra != end; extra += 2) {
        if (*extra == HIP_LAUNCH_PARAM_BUFFER_POINTER && !buffer)
            buffer = extra[1];
        else if (*extra == HIP_LAUNCH_PARAM_BUFFER_SIZE && !size)
            size = extra[1];
        else
            return hipErrorInvalidValue;
    }
    if (kernel->arg_count == 0)
        return hipSuccess;
    if (!buffer || !size)
        return hipErrorInvalidValue;
    for (const struct bundle_arg *arg = kernel->args; arg < kernel->args + kernel->arg_count; arg++)
        memcpy((char *)out_args + arg->offset, (const char *)buffer + arg->offset, arg->size);
    return hipSuccess;
}

hipError_t launch_pack_args(const struct function *function, void *const *params,
                            void *const *extra, void *out_args)
{
    const struct bundle_kernel *kernel = function->kernel;
    if (unlikely(extra))
        return params ? hipErrorInvalidValue : unpack_extra(kernel, extra, out_args);
    if (unlikely(!params))
        return kernel->arg_count ? hipErrorInvalidValue : hipSuccess;
    const struct bundle_arg *args = kernel->args;
    for (uint32_t i = 0, count = kernel->arg_count; i < count; i++) {
        char *to = (char *)out_args + args[i].offset;
        if (unlikely(!params[i]))
            return hipErrorInvalidValue;
        if (likely(args[i].size == sizeof(uint64_t)))
            memcpy(to, params[i], sizeof(uint64_t));
        else if (args[i].size == sizeof(uint32_t))
            memcpy(to, params[i], sizeof(uint32_t));
        else
            memcpy(to, params[i], args[i].size);
    }
    return hipSuccess;
}

hipError_t launch_submit_packed(struct stream *stream, const struct command *command)
{
    hipError_t result = stream_submit(stream, command);
    if (unlikely(result != hipSuccess) && !stream->capture)
        skipped_note(stream, command->kernel.function, result);
    return result;
}

hipError_t launch_submit(struct stream *stream, struct command *command, void *const *params,
                         void *const *extra)
{
    enum { USUAL_ARGS_SIZE = 1024, ARGS_ALIGN = 16 };
    _Alignas(ARGS_ALIGN) char usual[USUAL_ARGS_SIZE];
    const struct function *function = command->kernel.function;
    size_t size = function->kernel->args_size;
    void *args = likely(size <= sizeof usual) ? usual : malloc(size);
    if (unlikely(!args))
        return skipped_note(stream, function, hipErrorOutOfMemory);
    command->kernel.args = args;
    hipError_t result = launch_pack_args(function, params, extra, args);
    if (likely(result == hipSuccess))
        result = launch_submit_packed(stream, command);
    command->kernel.args = NULL;
    if (unlikely(args != usual))
        free(args);
    return result;
}

ON_LAUNCH_PATH hipError_t launch_stub(const void *stub, dim3 grid, dim3 block, void *const *params,
                                      size_t dynamic_shared, hipStream_t stream_handle,
                                      uint32_t flags)
{
    struct stream *stream;
    struct function *function;
    struct command command;
    TRY(stream_find(stream_handle, &stream));
    TRY(launch_find_function(stub, stream, &function));
    TRY(launch_describe(function, grid, block, dynamic_shared, flags, &command));
    return launch_submit(stream, &command, params, NULL);
}

/* Whether its bytes have no other address, and no name in the kernel. */
static bool stands_alone(const struct allocation *allocation, const struct module *module)
{
    bool is_plain = allocation->kind == MEMORY_DEVICE || allocation->kind == MEMORY_MANAGED ||
                    allocation->kind == MEMORY_PINNED;
    return is_plain && allocation->range.base != module->data &&
           allocation->range.base != module->bank;
}

/* Two pointers into one allocation count as overlapping, since their reach is not known. */
bool arguments_are_apart(const struct kernel_command *kernel, const struct apart_pointer *pointers,
                         uint32_t count)
{
    ASSERT(count <= MAX_APART);
    const void *starts[MAX_APART];
    for (uint32_t i = 0; i < count; i++) {
        memcpy((void *)&starts[i], (const char *)kernel->args + pointers[i].offset, sizeof *starts);
        if (!starts[i])
            continue;
        struct allocation found;
        if (!memory_find(starts[i], &found) || !stands_alone(&found, kernel->function->module))
            return false;
        starts[i] = found.range.base;
        for (uint32_t other = 0; other < i; other++)
            if (starts[other] == starts[i] && (pointers[other].written || pointers[i].written))
                return false;
    }
    return true;
}
