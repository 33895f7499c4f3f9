#include "runtime/core/graph/action.h"

#include "runtime/core/graph/memory.h"
#include "runtime/core/memory/memory.h"
#include "runtime/core/module/launch.h"
#include "runtime/core/native.h"
#include "runtime/core/section.h"
#include "runtime/core/transfer/transfer.h"
#include "runtime/core/transfer/value.h"

#include <stdlib.h>

/* As TRY, in a function that returns a description. */
#define DESCRIBE_IF(call)                                                                          \
    do {                                                                                           \
        hipError_t describe_error = (call);                                                        \
        if (describe_error != hipSuccess)                                                          \
            return description_of_error(describe_error);                                           \
    } while (0)

static const struct description invalid = {NULL, hipErrorInvalidValue};

struct description action_of_type(hipGraphNodeType type, size_t command_count)
{
    struct action *action = calloc(1, sizeof *action + command_count * sizeof *action->commands);
    if (!action)
        return description_of_error(hipErrorOutOfMemory);
    action->references = 1;
    action->type = type;
    action->command_count = command_count;
    return (struct description){action, hipSuccess};
}

static hipError_t keep_kernel(struct action *action, struct kernel_command *kernel)
{
    if (kernel->grid_start)
        return hipErrorStreamCaptureUnsupported;
    size_t size = kernel->function->kernel->args_size;
    action->type = hipGraphNodeTypeKernel;
    action->device = kernel->function->module->device;
    action->function = function_handle(kernel->function);
    action->data = calloc(1, size + 1);
    if (!action->function || !action->data)
        return hipErrorOutOfMemory;
    if (kernel->args)
        memcpy(action->data, kernel->args, size);
    kernel->args = action->data;
    return hipSuccess;
}

/* As on ROCm, a library's call is a kernel node. It has no function whose parameters could be read.
 */
static hipError_t keep_native(struct action *action, struct native_command *native)
{
    action->type = hipGraphNodeTypeKernel;
    action->device = native->device;
    if (native_keep(&native->call))
        return hipSuccess;
    action->command_count = 0;
    return hipErrorOutOfMemory;
}

static hipPitchedPtr pitched(const struct copy_side *side, size_t width)
{
    return (hipPitchedPtr){side->address, side->pitch, width, copy_side_rows(side)};
}

/* Returns the id of the allocation, or 0 if the runtime does not know the memory. */
static uint64_t note_memory(struct action *action, const struct copy_side *side)
{
    struct allocation allocation;
    if (!memory_find(side->address, &allocation))
        return 0;
    action->devices_touched |= UINT64_C(1) << allocation.device->ordinal;
    return allocation.id;
}

static void keep_copy(struct action *action, const struct copy_command *copy)
{
    action->type = hipGraphNodeTypeMemcpy;
    action->parameters.copy.is_captured = true;
    action->to_id = note_memory(action, &copy->to);
    action->from_id = note_memory(action, &copy->from);
    action->writes_pageable = !action->to_id && copy->direction != hipMemcpyHostToDevice &&
                              copy->direction != hipMemcpyDeviceToDevice;
    if (!action->from_id)
        action->commands[0].flags |= COMMAND_READS_IN_TURN;
    action->parameters.copy.runtime = (hipMemcpy3DParms){
        .srcPtr = pitched(&copy->from, copy->width),
        .dstPtr = pitched(&copy->to, copy->width),
        .extent = {copy->width, copy->height, copy->depth},
        .kind = copy->direction,
    };
}

static void keep_fill(struct action *action, const struct fill_command *fill)
{
    action->type = hipGraphNodeTypeMemset;
    action->to_id = note_memory(action, &fill->to);
    action->parameters.fill = (hipMemsetParams){
        .dst = fill->to.address,
        .elementSize = fill->element_size,
        .height = fill->height,
        .pitch = fill->to.pitch,
        .value = fill->pattern,
        .width = fill->width / fill->element_size,
    };
}

static hipError_t keep_operations(struct action *action, hipBatchMemOpNodeParams batch)
{
    size_t size = batch.count * sizeof *batch.paramArray;
    action->type = hipGraphNodeTypeBatchMemOp;
    action->data = malloc(size);
    if (!action->data)
        return hipErrorOutOfMemory;
    batch.paramArray = memcpy(action->data, batch.paramArray, size);
    action->parameters.batch = batch;
    return hipSuccess;
}

static hipError_t keep_value(struct action *action, const struct command *command)
{
    static const hipStreamBatchMemOpType types[2][2] = {
        {hipStreamMemOpWriteValue32, hipStreamMemOpWriteValue64},
        {hipStreamMemOpWaitValue32, hipStreamMemOpWaitValue64},
    };
    const struct value_command *value = &command->value;
    /* A write has the same layout as a wait. */
    hipStreamBatchMemOpParams operation = {
        .waitValue = {
            .operation =
                types[command->kind == COMMAND_WAIT_VALUE][value->size == sizeof(uint64_t)],
            .address = value->address,
            .value64 = value->value,
            .flags = value->condition,
        }};
    return keep_operations(action,
                           (hipBatchMemOpNodeParams){current_device()->context, 1, &operation, 0});
}

struct description action_of_command(const struct command *command)
{
    struct description made = action_of_type(hipGraphNodeTypeHost, 1);
    struct action *action = made.action;
    if (!action)
        return made;
    struct command *kept = &action->commands[0];
    *kept = *command;
    /* Only edges order a graph's work, and a launch never waits for it. */
    kept->flags &= ~(uint32_t)(COMMAND_BLOCKING | COMMAND_ANY_ORDER);
    switch (kept->kind) {
    case COMMAND_KERNEL: made.error = keep_kernel(action, &kept->kernel); break;
    case COMMAND_COPY: keep_copy(action, &kept->copy); break;
    case COMMAND_FILL: keep_fill(action, &kept->fill); break;
    case COMMAND_NATIVE: made.error = keep_native(action, &kept->native); break;
    case COMMAND_HOST: break;
    case COMMAND_EVENT_RECORD:
        action->type = hipGraphNodeTypeEventRecord;
        action->device = kept->event->device;
        event_retain(kept->event);
        break;
    case COMMAND_EVENT_WAIT:
        action->type = hipGraphNodeTypeWaitEvent;
        event_retain(kept->event);
        break;
    case COMMAND_WAIT_VALUE:
    case COMMAND_WRITE_VALUE: made.error = keep_value(action, kept); break;
    }
    return made;
}

struct description action_of_kernel(const hipKernelNodeParams *parameters)
{
    if (!parameters || !parameters->func)
        return invalid;
    struct function *function = function_find(parameters->func);
    if (!function)
        DESCRIBE_IF(
            launch_find_function(parameters->func, current_device()->null_stream, &function));
    struct command command;
    DESCRIBE_IF(launch_describe(function, parameters->gridDim, parameters->blockDim,
                                parameters->sharedMemBytes, 0, &command));
    command.kernel.args = NULL;
    struct description made = action_of_command(&command);
    if (made.error == hipSuccess)
        made.error = launch_pack_args(function, parameters->kernelParams, parameters->extra,
                                      made.action->data);
    return made;
}

/* An empty transfer keeps its parameters, but has nothing to submit. */
static struct description action_of_transfer(const struct transfer *transfer)
{
    struct description made = action_of_command(&transfer->command);
    if (made.action && transfer->empty)
        made.action->command_count = 0;
    if (made.action && made.action->type == hipGraphNodeTypeMemcpy)
        made.action->parameters.copy.is_captured = false;
    return made;
}

struct description action_of_copy(const hipMemcpy3DParms *parameters)
{
    struct transfer transfer;
    DESCRIBE_IF(copy_describe_3d(parameters, &transfer));
    struct description made = action_of_transfer(&transfer);
    if (made.action)
        made.action->parameters.copy.runtime = *parameters;
    return made;
}

struct description action_of_driver_copy(const HIP_MEMCPY3D *parameters)
{
    struct transfer transfer;
    DESCRIBE_IF(copy_describe_driver(parameters, &transfer));
    struct description made = action_of_transfer(&transfer);
    if (made.action) {
        made.action->parameters.copy.driver = *parameters;
        made.action->parameters.copy.is_driver = true;
    }
    return made;
}

/* Unlike hipMemcpy, a node refuses to be empty, or a kind that its pointers contradict. */
static struct description action_of_line(const struct transfer *transfer, hipMemcpyKind kind,
                                         struct device *memory_device)
{
    bool from_pageable = transfer->from.place == PLACE_PAGEABLE;
    bool to_pageable = transfer->to.place == PLACE_PAGEABLE;
    if (transfer->empty ||
        (from_pageable != to_pageable && kind != hipMemcpyDefault &&
         kind != transfer->command.copy.direction &&
         kind != (from_pageable ? hipMemcpyHostToDevice : hipMemcpyDeviceToHost)))
        return invalid;
    struct description made = action_of_transfer(transfer);
    if (made.action) {
        made.action->parameters.copy.runtime.kind = kind;
        made.action->memory_device = memory_device;
    }
    return made;
}

struct description action_of_linear_copy(void *to, const void *from, size_t size,
                                         hipMemcpyKind kind)
{
    struct transfer transfer;
    DESCRIBE_IF(copy_describe_linear(to, from, size, kind, &transfer));
    return action_of_line(&transfer, kind, NULL);
}

/* A symbol copy's other side is memory, never the host's name for a variable. */
static hipError_t check_symbol_copy(const void *symbol, const void *memory)
{
    struct variable variable;
    if (!symbol)
        return hipErrorInvalidSymbol;
    return !memory || variable_of_symbol(memory, current_device(), &variable) == hipSuccess
               ? hipErrorInvalidValue
               : hipSuccess;
}

struct description action_of_copy_to_symbol(const void *symbol, const void *from, size_t size,
                                            size_t offset, hipMemcpyKind kind)
{
    struct transfer transfer;
    DESCRIBE_IF(check_symbol_copy(symbol, from));
    DESCRIBE_IF(
        copy_describe_to_symbol(current_device(), symbol, from, size, offset, kind, &transfer));
    return action_of_line(&transfer, kind, transfer.from.device);
}

struct description action_of_copy_from_symbol(void *to, const void *symbol, size_t size,
                                              size_t offset, hipMemcpyKind kind)
{
    struct transfer transfer;
    DESCRIBE_IF(check_symbol_copy(symbol, to));
    DESCRIBE_IF(
        copy_describe_from_symbol(current_device(), to, symbol, size, offset, kind, &transfer));
    return action_of_line(&transfer, kind, transfer.to.device);
}

struct description action_of_fill(const hipMemsetParams *parameters)
{
    const hipMemsetParams *p = parameters;
    if (!p || !p->width || !p->height || (p->height > 1 && !p->pitch) ||
        (p->elementSize != 1 && p->elementSize != 2 && p->elementSize != 4))
        return invalid;
    struct transfer transfer;
    DESCRIBE_IF(fill_describe((hipPitchedPtr){.ptr = p->dst, .pitch = p->height > 1 ? p->pitch : 0},
                              (hipExtent){p->width, p->height, 1}, p->value, p->elementSize,
                              &transfer));
    struct description made = action_of_transfer(&transfer);
    if (made.action) {
        made.action->parameters.fill = *p;
        made.action->memory_device = transfer.to.device;
    }
    return made;
}

struct description action_of_host(const hipHostNodeParams *parameters)
{
    if (!parameters || !parameters->fn)
        return invalid;
    return action_of_command(
        &(struct command){COMMAND_HOST, .host = {parameters->fn, parameters->userData}});
}

struct description action_of_event(enum command_kind kind, hipEvent_t event)
{
    struct command command = {kind, .event = event_find(event)};
    return command.event ? action_of_command(&command) : invalid;
}

struct description action_of_batch(const hipBatchMemOpNodeParams *parameters)
{
    if (!parameters)
        return invalid;
    DESCRIBE_IF(value_check_batch(parameters->count, parameters->paramArray, parameters->flags));
    struct description made = action_of_type(hipGraphNodeTypeBatchMemOp, parameters->count);
    if (made.action)
        made.error = keep_operations(made.action, *parameters);
    for (unsigned i = 0; made.error == hipSuccess && i < parameters->count; i++)
        made.error =
            value_describe_operation(&parameters->paramArray[i], &made.action->commands[i]);
    return made;
}

struct description action_of_child(struct graph *child)
{
    struct description made = child ? action_of_type(hipGraphNodeTypeGraph, 0) : invalid;
    if (made.action)
        made.action->child = child;
    return made;
}

struct action *action_retain(struct action *action)
{
    action->references++;
    return action;
}

static struct event *event_of(const struct action *action)
{
    return action->type == hipGraphNodeTypeEventRecord || action->type == hipGraphNodeTypeWaitEvent
               ? action->commands[0].event
               : NULL;
}

void action_release(struct action *action)
{
    if (!action || --action->references > 0)
        return;
    if (event_of(action))
        event_release(event_of(action));
    if (action_native_call(action))
        native_drop(action_native_call(action));
    if (action->memory)
        graph_memory_forget(action);
    free(action->data);
    free(action);
}

void action_replace(struct action **slot, struct action *action)
{
    action_retain(action);
    action_release(*slot);
    *slot = action;
}

bool action_may_replace(const struct action *old, const struct action *fresh)
{
    if (old->type != hipGraphNodeTypeMemcpy)
        return true;
    const struct copy_parameters *was = &old->parameters.copy, *is = &fresh->parameters.copy;
    if (was->is_captured || is->is_captured)
        return old->commands[0].copy.direction == fresh->commands[0].copy.direction;
    return was->runtime.kind == is->runtime.kind;
}

bool action_may_patch(const struct action *old, const struct action *fresh)
{
    if (old->memory_device && fresh->memory_device && old->memory_device != fresh->memory_device)
        return false;
    if (old->type != hipGraphNodeTypeMemset)
        return action_may_replace(old, fresh);
    const struct fill_command *was = &old->commands[0].fill, *is = &fresh->commands[0].fill;
    return is->height == 1 || (is->width == was->width && is->height == was->height);
}

static bool same_kernel(const struct kernel_command *was, const struct kernel_command *is)
{
    if (memcmp(was->grid, is->grid, sizeof is->grid) != 0 ||
        memcmp(was->block, is->block, sizeof is->block) != 0 ||
        memcmp(was->partial, is->partial, sizeof is->partial) != 0 ||
        was->dynamic_shared != is->dynamic_shared)
        return false;
    const struct bundle_kernel *layout = is->function->kernel;
    for (const struct bundle_arg *arg = layout->args; arg < layout->args + layout->arg_count; arg++)
        if (memcmp((const char *)was->args + arg->offset, (const char *)is->args + arg->offset,
                   arg->size) != 0)
            return false;
    return true;
}

static bool same_call(const struct native_call *was, const struct native_call *is)
{
    return was->routine == is->routine && was->owner == is->owner && was->size == is->size &&
           memcmp(was->arguments, is->arguments, is->size) == 0;
}

bool action_does_the_same(const struct action *old, const struct action *fresh)
{
    if (old->command_count != 1 || fresh->command_count != 1)
        return old->command_count == 0 && fresh->command_count == 0;
    const struct command *was = old->commands, *is = fresh->commands;
    if (was->kind != is->kind || was->flags != is->flags || old->to_id != fresh->to_id ||
        old->from_id != fresh->from_id)
        return false;
    switch (is->kind) {
    case COMMAND_KERNEL:
        return old->function == fresh->function && function_find(fresh->function) &&
               same_kernel(&was->kernel, &is->kernel);
    case COMMAND_COPY:
        return !memcmp(&was->copy, &is->copy, offsetof(struct copy_command, direction));
    case COMMAND_FILL: return !memcmp(&was->fill, &is->fill, sizeof is->fill);
    case COMMAND_NATIVE: return same_call(&was->native.call, &is->native.call);
    case COMMAND_EVENT_RECORD:
    case COMMAND_EVENT_WAIT: return was->event == is->event;
    default: return false;
    }
}

static bool touches_other_devices(const struct action *action, const struct device *device)
{
    return action->devices_touched & ~(UINT64_C(1) << device->ordinal);
}

/* The caller of a launch waits for a copy into pageable memory, and not for what follows it. */
bool action_suits_section(const struct action *action, const struct device *device)
{
    if (action->writes_pageable || (action->device && action->device != device) ||
        touches_other_devices(action, device))
        return false;
    for (size_t i = 0; i < action->command_count; i++)
        if (!backend->sections->takes(&action->commands[i]))
            return false;
    return true;
}

hipError_t action_check(const struct action *action)
{
    if (action->function && !function_find(action->function))
        return hipErrorInvalidDeviceFunction;
    /* Waiting would draw the stream into the event's capture. */
    if (action->type == hipGraphNodeTypeWaitEvent && event_of(action)->capture)
        return hipErrorCapturedEvent;
    return hipSuccess;
}

hipError_t action_submit(const struct action *action, uint32_t flags, struct stream *stream)
{
    TRY(action_check(action));
    if (touches_other_devices(action, stream->device))
        memory_note_use_across_devices();
    for (size_t i = 0; i < action->command_count; i++) {
        struct command command = action->commands[i];
        command.flags |= flags;
        TRY(stream_submit(stream, &command));
    }
    return hipSuccess;
}
