/* The entry points of the math libraries: see abi/native_call.h. */
#include "base/invariant.h"
#include "runtime/api/api.h"
#include "runtime/core/graph/capture_rules.h"
#include "runtime/core/handle.h"

#include <stdlib.h>

/* A bit for each device that has been given a call which ends by itself. */
static _Atomic uint64_t awaited_at_exit;

/* An engine's destructor frees what its running calls are using. */
static void wait_at_exit(void)
{
    for (int i = 0; i < device_count; i++)
        if ((awaited_at_exit >> i & 1) && runtime_start() == hipSuccess)
            (void)device_synchronize(&devices[i]);
}

static void await_at_exit(const struct device *device)
{
    uint64_t bit = UINT64_C(1) << device->ordinal;
    if (unlikely(!(awaited_at_exit & bit)) && atomic_fetch_or(&awaited_at_exit, bit) == 0)
        atexit(wait_at_exit);
}

static hipError_t submit_native(hipStream_t handle, const struct native_call *call)
{
    ASSERT(call->size > 0 && call->size <= NATIVE_ARGUMENTS_LIMIT && call->units > 0);
    ASSERT(!(call->flags & NATIVE_MAY_WAIT) || call->units == 1);
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    if (!(call->flags & NATIVE_MAY_WAIT))
        await_at_exit(stream->device);
    struct command command = {COMMAND_NATIVE, .native = {*call, stream->device}};
    if (!(call->flags & NATIVE_BLOCKING))
        return stream_submit(stream, &command);
    if (unlikely(capture_count))
        TRY(capture_check_stream_wait(stream));
    return stream_submit_and_wait(stream, command);
}

hipError_t rosehip_submit_native(hipStream_t stream, const struct native_call *call)
{
    return API_NAMED(call->name, submit_native(stream, call), stream);
}

hipError_t rosehip_describe_device(struct native_device *out_device)
{
    TRY(runtime_start());
    *out_device = (struct native_device){backend->call_in_context != NULL,
                                         (uint32_t)devices[0].properties.multiProcessorCount};
    return hipSuccess;
}

hipError_t rosehip_call_in_context(hipError_t (*function)(void *data), void *data)
{
    TRY(runtime_start());
    hipError_t result = backend->call_in_context
                            ? backend->call_in_context(current_device(), function, data)
                            : function(data);
    api_leave();
    return result;
}

void *rosehip_handle_open(void *object)
{
    return handle_open(HANDLE_OF_LIBRARY, object);
}

void *rosehip_handle_find(const void *handle)
{
    return handle_find(HANDLE_OF_LIBRARY, handle);
}

void *rosehip_handle_close(const void *handle)
{
    return handle_close(HANDLE_OF_LIBRARY, handle);
}
