/* From commands to operations, and from those to a stream. */
#include "runtime/nvidia/operation.h"

#include "abi/primitives.h"

hipError_t put_command(const struct sink *sink, const struct command *command)
{
    switch (command->kind) {
    case COMMAND_KERNEL: return put_kernel(sink, command);
    case COMMAND_COPY: return put_copy(sink, &command->copy);
    case COMMAND_FILL: return put_fill(sink, &command->fill);
    case COMMAND_EVENT_RECORD:
        return sink->take(sink,
                          (struct operation){OPERATION_EVENT_RECORD, .event = command->event});
    case COMMAND_EVENT_WAIT:
        return sink->take(sink, (struct operation){OPERATION_EVENT_WAIT, .event = command->event});
    case COMMAND_WAIT_VALUE: return put_wait(sink, command->value);
    case COMMAND_WRITE_VALUE: return put_write(sink, command->value);
    case COMMAND_NATIVE:
        return sink->take(sink,
                          (struct operation){OPERATION_NATIVE, .native = &command->native.call});
    case COMMAND_HOST: break;
    }
    return hipErrorNotSupported;
}

static hipError_t enqueue_launch(const struct driver_launch *launch, void *stream)
{
    const unsigned *grid = launch->grid, *block = launch->block;
    return DRIVER(cuLaunchKernel, launch->function, grid[0], grid[1], grid[2], block[0], block[1],
                  block[2], launch->shared, stream, launch->parameters, NULL);
}

static hipError_t enqueue_cooperative(const struct cooperative_launch *cooperative,
                                      struct device *device, void *stream)
{
    const struct driver_launch *launch = &cooperative->launch;
    const unsigned *grid = launch->grid, *block = launch->block;
    void **state = cooperative->state;
    size_t size = sizeof *cooperative->start;
    bool has_pools = gpu_of(device)->has_pools;
    TRY(has_pools ? DRIVER(cuMemAllocAsync, state, size, stream) : DRIVER(cuMemAlloc, state, size));
    hipError_t result = DRIVER(cuMemcpyAsync, *state, cooperative->start, size, stream);
    if (result == hipSuccess)
        result = DRIVER(cuLaunchCooperativeKernel, launch->function, grid[0], grid[1], grid[2],
                        block[0], block[1], block[2], launch->shared, stream, launch->parameters);
    if (has_pools)
        driver.cuMemFreeAsync(*state, stream);
    else
        gpu_dispose_later(device, driver.cuMemFree, *state);
    return result;
}

static hipError_t enqueue_copy(const struct driver_copy *copy, void *stream)
{
    if (copy->height == 1 && copy->depth == 1)
        return DRIVER(cuMemcpyAsync, copy->to.address, copy->from.address, copy->width, stream);
    return DRIVER(cuMemcpy3DAsync, copy, stream);
}

static hipError_t enqueue_fill(const struct driver_fill *fill, void *stream)
{
    void *to = fill->to;
    size_t pitch = fill->pitch, count = fill->count, rows = fill->rows;
    unsigned pattern = fill->pattern;
    if (rows == 1) {
        switch (fill->element_size) {
        case 1: return DRIVER(cuMemsetD8Async, to, (uint8_t)pattern, count, stream);
        case 2: return DRIVER(cuMemsetD16Async, to, (uint16_t)pattern, count, stream);
        default: return DRIVER(cuMemsetD32Async, to, pattern, count, stream);
        }
    }
    switch (fill->element_size) {
    case 1: return DRIVER(cuMemsetD2D8Async, to, pitch, (uint8_t)pattern, count, rows, stream);
    case 2: return DRIVER(cuMemsetD2D16Async, to, pitch, (uint16_t)pattern, count, rows, stream);
    default: return DRIVER(cuMemsetD2D32Async, to, pitch, pattern, count, rows, stream);
    }
}

static hipError_t enqueue_value(const struct driver_value_step *step, void *stream)
{
    switch (step->operation) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32:
        return DRIVER(cuStreamWaitValue32, stream, step->address, (uint32_t)step->value,
                      step->flags);
    case CU_STREAM_MEM_OP_WAIT_VALUE_64:
        return DRIVER(cuStreamWaitValue64, stream, step->address, step->value, step->flags);
    case CU_STREAM_MEM_OP_WRITE_VALUE_32:
        return DRIVER(cuStreamWriteValue32, stream, step->address, (uint32_t)step->value, 0);
    default: return DRIVER(cuStreamWriteValue64, stream, step->address, step->value, 0);
    }
}

static hipError_t enqueue(const struct sink *sink, struct operation operation)
{
    void *stream = sink->target;
    switch (operation.kind) {
    case OPERATION_LAUNCH: return enqueue_launch(operation.launch, stream);
    case OPERATION_COOPERATIVE_LAUNCH:
        return enqueue_cooperative(operation.cooperative, sink->device, stream);
    case OPERATION_COPY: return enqueue_copy(operation.copy, stream);
    case OPERATION_FILL: return enqueue_fill(operation.fill, stream);
    case OPERATION_VALUE: return enqueue_value(operation.value, stream);
    case OPERATION_EVENT_RECORD: return DRIVER(cuEventRecord, operation.event->native, stream);
    case OPERATION_EVENT_WAIT: return DRIVER(cuStreamWaitEvent, stream, operation.event->native, 0);
    case OPERATION_NATIVE:
        return operation.native->routine->enqueue(operation.native->arguments, stream);
    }
    return hipErrorNotSupported;
}

struct sink sink_of_stream(struct device *device, void *stream)
{
    return (struct sink){enqueue, device, stream};
}
