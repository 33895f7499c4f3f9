#include "runtime/core/transfer/value.h"

#include "runtime/core/memory/memory.h"

enum { LARGEST_BATCH = 256 };

hipError_t value_check(const struct command *command)
{
    const struct value_command *value = &command->value;
    struct allocation allocation;
    if (!memory_find(value->address, &allocation) ||
        range_left(&allocation.range, value->address) < value->size ||
        (uintptr_t)value->address % value->size != 0)
        return hipErrorInvalidValue;
    return command->kind == COMMAND_WAIT_VALUE && value->condition > hipStreamWaitValueNor
               ? hipErrorInvalidValue
               : hipSuccess;
}

hipError_t value_check_batch(unsigned count, const hipStreamBatchMemOpParams *operations,
                             unsigned flags)
{
    return operations && count > 0 && count <= LARGEST_BATCH && flags == 0 ? hipSuccess
                                                                           : hipErrorInvalidValue;
}

hipError_t value_describe_operation(const hipStreamBatchMemOpParams *operation,
                                    struct command *out_command)
{
    hipStreamBatchMemOpType type = operation->operation;
    if (type == hipStreamMemOpBarrier || type == hipStreamMemOpFlushRemoteWrites)
        return hipErrorNotSupported;
    bool waits = type == hipStreamMemOpWaitValue32 || type == hipStreamMemOpWaitValue64;
    bool wide = type == hipStreamMemOpWaitValue64 || type == hipStreamMemOpWriteValue64;
    if (!waits && !wide && type != hipStreamMemOpWriteValue32)
        return hipErrorInvalidValue;
    /* A write has the same layout as a wait. */
    const struct hipStreamMemOpWaitValueParams_t *given = &operation->waitValue;
    *out_command = (struct command){
        waits ? COMMAND_WAIT_VALUE : COMMAND_WRITE_VALUE,
        .value = {.address = given->address,
                  .value = wide ? given->value64 : given->value,
                  .mask = wide ? UINT64_MAX : UINT32_MAX,
                  .size = wide ? sizeof(uint64_t) : sizeof(uint32_t),
                  .condition = given->flags},
    };
    return value_check(out_command);
}
