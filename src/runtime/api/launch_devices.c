/* Launches on several devices at once. */
#include "abi/primitives.h"
#include "runtime/api/launch.h"
#include "runtime/core/memory/memory.h"

#include <stdlib.h>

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
        hipError_t result = request_describe(&member->request, &member->stream, &member->command);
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
    for (unsigned i = 0; i < count; i++) /* none starts unless all can */
        TRY(launch_prepare(members[i].stream, &members[i].command.kernel));
    for (unsigned i = 0; i < count && !(flags & hipCooperativeLaunchMultiDeviceNoPreSync); i++)
        TRY(stream_wait(members[i].stream, WAIT_BLOCK));
    for (unsigned i = 0; i < count; i++)
        TRY(launch_submit(members[i].stream, &members[i].command, members[i].request.params, NULL));
    for (unsigned i = 0; i < count && !(flags & hipCooperativeLaunchMultiDeviceNoPostSync); i++)
        TRY(stream_wait(members[i].stream, WAIT_BLOCK));
    return hipSuccess;
}

static struct request request_of_stub(const hipLaunchParams *launch)
{
    return (struct request){.stub = launch->func,
                            .grid = launch->gridDim,
                            .block = launch->blockDim,
                            .shared = launch->sharedMem,
                            .stream = launch->stream,
                            .params = launch->args};
}

static struct request request_of_handle(const hipFunctionLaunchParams *launch)
{
    return (struct request){.function = launch->function,
                            .by_handle = true,
                            .grid = {launch->gridDimX, launch->gridDimY, launch->gridDimZ},
                            .block = {launch->blockDimX, launch->blockDimY, launch->blockDimZ},
                            .shared = launch->sharedMemBytes,
                            .stream = launch->hStream,
                            .params = launch->kernelParams};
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
        members[i].request =
            by_stub ? request_of_stub(&by_stub[i]) : request_of_handle(&by_handle[i]);
        members[i].request.flags = command_flags;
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
