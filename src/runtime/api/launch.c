/* Every way to launch a kernel. */
#include "runtime/core/module/launch.h"

#include "abi/primitives.h"
#include "runtime/api/api.h"
#include "runtime/core/memory/memory.h"

#include <stdlib.h>

/* A launch in its most general form. The kernel is named by `function` if `by_handle`. */
struct request {
    const void *stub;
    hipFunction_t function;
    bool by_handle;
    dim3 grid, block;
    size_t shared;
    hipStream_t stream;
    void **params, **extra;
    hipEvent_t start, stop;
    uint32_t flags; /* the command's */
};

static hipError_t find_target(const struct request *request, struct stream **out_stream,
                              struct function **out_function)
{
    hipError_t found = stream_find(request->stream, out_stream);
    TRY(request->by_handle && found == hipErrorContextIsDestroyed ? hipErrorInvalidValue : found);
    if (!request->by_handle)
        return function_of_stub(request->stub, (*out_stream)->device, out_function);
    *out_function = function_find(request->function);
    if (!*out_function)
        return hipErrorInvalidResourceHandle;
    if ((*out_function)->module->device == (*out_stream)->device)
        return hipSuccess;
    const void *stub = (*out_function)->host_address;
    return stub ? function_of_stub(stub, (*out_stream)->device, out_function)
                : hipErrorInvalidDevice;
}

/* The calls that take a function handle do not tell a block that is too large from other bad
 * values. */
static hipError_t describe(const struct request *request, struct stream **out_stream,
                           struct command *out_command)
{
    struct function *function;
    TRY(find_target(request, out_stream, &function));
    hipError_t result = launch_describe(function, request->grid, request->block, request->shared,
                                        request->flags, out_command);
    const hipDeviceProp_t *device = &function->module->device->properties;
    double block_size = (double)request->block.x * request->block.y * request->block.z;
    bool is_too_large =
        block_size > device->maxThreadsPerBlock || request->shared > device->sharedMemPerBlockOptin;
    return request->by_handle && is_too_large ? hipErrorInvalidValue : result;
}

static hipError_t submit_between_events(const struct request *request, struct stream *stream,
                                        struct command *command)
{
    struct event *start = event_find(request->start), *stop = event_find(request->stop);
    if ((request->start && !start) || (request->stop && !stop))
        return hipErrorInvalidValue;
    if (start) {
        TRY(backend->kernel_prepare(&command->kernel));
        TRY(stream_submit(stream, &(struct command){.kind = COMMAND_EVENT_RECORD,
                                                    .flags = command->flags & COMMAND_ANY_ORDER,
                                                    .event = start}));
    }
    TRY(launch_submit(stream, command, request->params, request->extra));
    return stop ? event_record(stop, stream) : hipSuccess;
}

static hipError_t launch(const struct request *request)
{
    struct stream *stream;
    struct command command;
    TRY(describe(request, &stream, &command));
    return submit_between_events(request, stream, &command);
}

static uint32_t order_flag(unsigned flags)
{
    return flags & hipExtAnyOrderLaunch ? COMMAND_ANY_ORDER : 0;
}

hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                           size_t sharedBytes, hipStream_t stream)
{
    return API(launch_stub(kernel, grid, block, args, sharedBytes, stream, 0), kernel, grid, block,
               args, sharedBytes, stream);
}

hipError_t hipLaunchKernel_spt(const void *kernel, dim3 grid, dim3 block, void **args,
                               size_t sharedBytes, hipStream_t stream)
{
    return API(launch_stub(kernel, grid, block, args, sharedBytes, per_thread_default(stream), 0),
               kernel, grid, block, args, sharedBytes, stream);
}

hipError_t hipLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                                      unsigned int sharedBytes, hipStream_t stream)
{
    return API(launch_stub(kernel, grid, block, args, sharedBytes, stream, COMMAND_COOPERATIVE),
               kernel, grid, block, args, sharedBytes, stream);
}

hipError_t hipLaunchCooperativeKernel_spt(const void *kernel, dim3 grid, dim3 block, void **args,
                                          unsigned int sharedBytes, hipStream_t stream)
{
    return API(launch_stub(kernel, grid, block, args, sharedBytes, per_thread_default(stream),
                           COMMAND_COOPERATIVE),
               kernel, grid, block, args, sharedBytes, stream);
}

hipError_t hipExtLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                              size_t sharedBytes, hipStream_t stream, hipEvent_t start,
                              hipEvent_t stop, int flags)
{
    struct request request = {kernel, NULL, false, grid,  block, sharedBytes,
                              stream, args, NULL,  start, stop,  order_flag((unsigned)flags)};
    return API(launch(&request), kernel, grid, block, args, sharedBytes, stream, start, stop,
               flags);
}

/* ---- By function handle ---- */

static struct request request_by_handle(hipFunction_t function, dim3 grid, dim3 block,
                                        size_t shared, hipStream_t stream, void **params,
                                        void **extra, uint32_t flags)
{
    return (struct request){NULL,   function, true,  grid, block, shared,
                            stream, params,   extra, NULL, NULL,  flags};
}

static hipError_t launch_within_grid_limits(struct request request)
{
    const int *limit = current_device()->properties.maxGridSize;
    if (request.grid.x > (uint32_t)limit[0] || request.grid.y > (uint32_t)limit[1] ||
        request.grid.z > (uint32_t)limit[2])
        return hipErrorInvalidValue;
    return launch(&request);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned int gridX, unsigned int gridY,
                                 unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                                 unsigned int blockZ, unsigned int sharedBytes, hipStream_t stream,
                                 void **args, void **extra)
{
    dim3 grid = {gridX, gridY, gridZ}, block = {blockX, blockY, blockZ};
    return API(launch_within_grid_limits(
                   request_by_handle(function, grid, block, sharedBytes, stream, args, extra, 0)),
               function, grid, block, sharedBytes, stream, args, extra);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned int gridX,
                                            unsigned int gridY, unsigned int gridZ,
                                            unsigned int blockX, unsigned int blockY,
                                            unsigned int blockZ, unsigned int sharedBytes,
                                            hipStream_t stream, void **args)
{
    dim3 grid = {gridX, gridY, gridZ}, block = {blockX, blockY, blockZ};
    struct request request = request_by_handle(function, grid, block, sharedBytes, stream, args,
                                               NULL, COMMAND_COOPERATIVE);
    return API(launch(&request), function, grid, block, sharedBytes, stream, args);
}

/* The request's grid is in work-items, and need not be a multiple of the block. */
static hipError_t launch_items(struct request request, hipEvent_t start, hipEvent_t stop)
{
    const uint32_t items[] = {request.grid.x, request.grid.y, request.grid.z};
    const uint32_t block[] = {request.block.x, request.block.y, request.block.z};
    if (!items[0] || !items[1] || !items[2])
        return hipErrorInvalidValue;
    if (!block[0] || !block[1] || !block[2])
        return hipErrorInvalidConfiguration;
    struct stream *stream;
    struct command command;
    request.grid = (dim3){1, 1, 1};
    request.start = start;
    request.stop = stop;
    TRY(describe(&request, &stream, &command));
    uint64_t all_items;
    if (__builtin_mul_overflow((uint64_t)items[0] * items[1], items[2], &all_items))
        return hipErrorInvalidConfiguration;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t extent = items[axis] < block[axis] ? items[axis] : block[axis];
        command.kernel.block[axis] = extent;
        command.kernel.partial[axis] = items[axis] % extent;
        command.kernel.grid[axis] = (items[axis] - 1) / extent + 1;
    }
    return submit_between_events(&request, stream, &command);
}

hipError_t hipExtModuleLaunchKernel(hipFunction_t function, unsigned int itemsX,
                                    unsigned int itemsY, unsigned int itemsZ, unsigned int blockX,
                                    unsigned int blockY, unsigned int blockZ, size_t sharedBytes,
                                    hipStream_t stream, void **args, void **extra, hipEvent_t start,
                                    hipEvent_t stop, unsigned int flags)
{
    dim3 items = {itemsX, itemsY, itemsZ}, block = {blockX, blockY, blockZ};
    return API(launch_items(request_by_handle(function, items, block, sharedBytes, stream, args,
                                              extra, order_flag(flags)),
                            start, stop),
               function, items, block, sharedBytes, stream, args, extra, start, stop, flags);
}

hipError_t hipHccModuleLaunchKernel(hipFunction_t function, unsigned int itemsX,
                                    unsigned int itemsY, unsigned int itemsZ, unsigned int blockX,
                                    unsigned int blockY, unsigned int blockZ, size_t sharedBytes,
                                    hipStream_t stream, void **args, void **extra, hipEvent_t start,
                                    hipEvent_t stop)
{
    return hipExtModuleLaunchKernel(function, itemsX, itemsY, itemsZ, blockX, blockY, blockZ,
                                    sharedBytes, stream, args, extra, start, stop, 0);
}

/* ---- On several devices ---- */

struct member {
    struct request request;
    struct stream *stream;
    struct command command;
    struct device_grid grid;
};

/* A barrier is as good as new after each use, so launches take turns at a fixed set. */
static hipError_t take_barrier(struct device_barrier **out_barrier)
{
    enum { BARRIERS = 4096 };
    static _Atomic(void *) barriers;
    static atomic_uint turn;
    if (!barriers) {
        void *none = NULL, *fresh;
        TRY(memory_allocate_internal(current_device(), BARRIERS * sizeof **out_barrier,
                                     MEMORY_ALIGNMENT, true, &fresh));
        if (!atomic_compare_exchange_strong(&barriers, &none, fresh))
            memory_free_internal(fresh);
    }
    *out_barrier = (struct device_barrier *)barriers + turn++ % BARRIERS;
    return hipSuccess;
}

static hipError_t describe_members(struct member *members, unsigned count)
{
    uint64_t used_devices = 0, threads = 0;
    struct device_barrier *barrier;
    TRY(take_barrier(&barrier));
    for (unsigned i = 0; i < count; i++) {
        struct member *member = &members[i];
        dim3 grid = member->request.grid, block = member->request.block;
        if (!block.x || !block.y || !block.z)
            return hipErrorInvalidConfiguration;
        if (!member->request.stream)
            return hipErrorInvalidResourceHandle;
        hipError_t result = describe(&member->request, &member->stream, &member->command);
        TRY(result == hipErrorContextIsDestroyed ? hipErrorInvalidValue : result);
        uint64_t device = UINT64_C(1) << member->stream->device->ordinal;
        if (used_devices & device)
            return hipErrorInvalidDevice;
        used_devices |= device;
        /* One grid that did not start would leave the others waiting for ever. */
        if (!member->request.params && member->command.kernel.function->kernel->arg_count)
            return hipErrorInvalidValue;
        member->grid = (struct device_grid){
            .all_grids = barrier, .grid_rank = i, .grid_count = count, .threads_before = threads};
        threads += (uint64_t)grid.x * grid.y * grid.z * block.x * block.y * block.z;
    }
    for (unsigned i = 0; i < count; i++) {
        members[i].grid.threads_in_all = threads;
        if (members[i].command.flags & COMMAND_COOPERATIVE)
            members[i].command.kernel.grid_start = &members[i].grid;
    }
    return hipSuccess;
}

static hipError_t run_members(struct member *members, unsigned count, unsigned flags)
{
    TRY(describe_members(members, count));
    for (unsigned i = 0; i < count && !(flags & hipCooperativeLaunchMultiDeviceNoPreSync); i++)
        TRY(stream_wait(members[i].stream, WAIT_BLOCK));
    for (unsigned i = 0; i < count; i++)
        TRY(launch_submit(members[i].stream, &members[i].command, members[i].request.params, NULL));
    for (unsigned i = 0; i < count && !(flags & hipCooperativeLaunchMultiDeviceNoPostSync); i++)
        TRY(stream_wait(members[i].stream, WAIT_BLOCK));
    return hipSuccess;
}

/* Takes one of the two lists. */
static hipError_t launch_on_devices(const hipLaunchParams *by_stub,
                                    const hipFunctionLaunchParams *by_handle, unsigned count,
                                    unsigned flags, uint32_t command_flags)
{
    const unsigned known_flags =
        hipCooperativeLaunchMultiDeviceNoPreSync | hipCooperativeLaunchMultiDeviceNoPostSync;
    if ((!by_stub && !by_handle) || count == 0 || count > (unsigned)device_count ||
        (flags & ~known_flags))
        return hipErrorInvalidValue;
    struct member *members = calloc(count, sizeof *members);
    if (!members)
        return hipErrorOutOfMemory;
    for (unsigned i = 0; i < count; i++) {
        if (by_stub) {
            const hipLaunchParams *one = &by_stub[i];
            members[i].request = (struct request){
                one->func,   NULL,      false, one->gridDim, one->blockDim, one->sharedMem,
                one->stream, one->args, NULL,  NULL,         NULL,          command_flags};
        } else {
            const hipFunctionLaunchParams *one = &by_handle[i];
            members[i].request = request_by_handle(
                one->function, (dim3){one->gridDimX, one->gridDimY, one->gridDimZ},
                (dim3){one->blockDimX, one->blockDimY, one->blockDimZ}, one->sharedMemBytes,
                one->hStream, one->kernelParams, NULL, command_flags);
        }
    }
    hipError_t result = run_members(members, count, flags);
    free(members);
    return result;
}

hipError_t hipLaunchCooperativeKernelMultiDevice(hipLaunchParams *launches, int count,
                                                 unsigned int flags)
{
    return API(launch_on_devices(launches, NULL, (unsigned)count, flags, COMMAND_COOPERATIVE),
               launches, count, flags);
}

hipError_t hipExtLaunchMultiKernelMultiDevice(hipLaunchParams *launches, int count,
                                              unsigned int flags)
{
    return API(launch_on_devices(launches, NULL, (unsigned)count, flags, 0), launches, count,
               flags);
}

hipError_t hipModuleLaunchCooperativeKernelMultiDevice(hipFunctionLaunchParams *launches,
                                                       unsigned int count, unsigned int flags)
{
    return API(launch_on_devices(NULL, launches, count, flags, COMMAND_COOPERATIVE), launches,
               count, flags);
}
