/* Host functions in streams, and waiting for and writing values. */
#include "runtime/api/api.h"
#include "runtime/core/stream.h"
#include "runtime/core/transfer/value.h"

#include <stdlib.h>

static hipError_t add_host_function(hipStream_t handle, hipHostFn_t function, void *data)
{
    struct stream *stream;
    TRY(function ? stream_find(handle, &stream) : hipErrorInvalidValue);
    return stream_submit(stream, &(struct command){.kind = COMMAND_HOST, .host = {function, data}});
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *userData)
{
    return API(add_host_function(stream, function, userData), stream, function, userData);
}

hipError_t hipLaunchHostFunc_spt(hipStream_t stream, hipHostFn_t function, void *userData)
{
    return API(add_host_function(per_thread_default(stream), function, userData), stream, function,
               userData);
}

struct callback {
    hipStreamCallback_t function;
    hipStream_t stream;
    void *data;
};

static void run_callback(void *data)
{
    struct callback callback = *(struct callback *)data;
    free(data);
    callback.function(callback.stream, hipSuccess, callback.data);
}

static hipError_t add_callback(hipStream_t handle, hipStreamCallback_t function, void *data,
                               unsigned flags)
{
    struct stream *stream;
    TRY(function && flags == 0 ? stream_find(handle, &stream) : hipErrorInvalidValue);
    if (stream->capture)
        return hipErrorStreamCaptureUnsupported; /* a callback runs once, and a graph many times */
    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return hipErrorOutOfMemory;
    *callback = (struct callback){function, handle, data};
    hipError_t result = add_host_function(handle, run_callback, callback);
    if (result != hipSuccess)
        free(callback);
    return result;
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *userData,
                                unsigned int flags)
{
    return API(add_callback(stream, callback, userData, flags), stream, callback, userData, flags);
}

hipError_t hipStreamAddCallback_spt(hipStream_t stream, hipStreamCallback_t callback,
                                    void *userData, unsigned int flags)
{
    return API(add_callback(per_thread_default(stream), callback, userData, flags), stream,
               callback, userData, flags);
}

/* ---- Values ---- */

static struct command wait_command(void *address, uint32_t size, uint64_t value, unsigned condition,
                                   uint64_t mask)
{
    return (struct command){.kind = COMMAND_WAIT_VALUE,
                            .value = {address, value, mask, size, condition}};
}

static struct command write_command(void *address, uint32_t size, uint64_t value)
{
    return (struct command){.kind = COMMAND_WRITE_VALUE, .value = {address, value, 0, size, 0}};
}

static hipError_t submit_value(hipStream_t handle, struct command command)
{
    struct stream *stream;
    TRY(command.value.address ? stream_find(handle, &stream) : hipErrorInvalidValue);
    TRY(value_check(&command));
    return stream_submit(stream, &command);
}

hipError_t hipStreamWaitValue32(hipStream_t stream, void *address, uint32_t value,
                                unsigned int flags, uint32_t mask)
{
    return API(submit_value(stream, wait_command(address, sizeof value, value, flags, mask)),
               stream, address, value, flags, mask);
}

hipError_t hipStreamWaitValue64(hipStream_t stream, void *address, uint64_t value,
                                unsigned int flags, uint64_t mask)
{
    return API(submit_value(stream, wait_command(address, sizeof value, value, flags, mask)),
               stream, address, value, flags, mask);
}

hipError_t hipStreamWriteValue32(hipStream_t stream, void *address, uint32_t value,
                                 unsigned int flags)
{
    return API(submit_value(stream, write_command(address, sizeof value, value)), stream, address,
               value, flags);
}

hipError_t hipStreamWriteValue64(hipStream_t stream, void *address, uint64_t value,
                                 unsigned int flags)
{
    return API(submit_value(stream, write_command(address, sizeof value, value)), stream, address,
               value, flags);
}

static hipError_t submit_batch(hipStream_t handle, unsigned count,
                               const hipStreamBatchMemOpParams *operations, unsigned flags)
{
    struct stream *stream;
    struct command command;
    TRY(value_check_batch(count, operations, flags));
    TRY(stream_find(handle, &stream));
    for (unsigned i = 0; i < count; i++) /* all or nothing */
        TRY(value_describe_operation(&operations[i], &command));
    for (unsigned i = 0; i < count; i++) {
        TRY(value_describe_operation(&operations[i], &command));
        TRY(stream_submit(stream, &command));
    }
    return hipSuccess;
}

hipError_t hipStreamBatchMemOp(hipStream_t stream, unsigned int count,
                               hipStreamBatchMemOpParams *operations, unsigned int flags)
{
    return API(submit_batch(stream, count, operations, flags), stream, count, operations, flags);
}
