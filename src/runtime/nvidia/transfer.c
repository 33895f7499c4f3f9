/* Copies, fills and the commands on single values. Under unified addressing the driver itself
 * knows where each pointer leads, and it stages a pageable source before it returns. */
#include "runtime/nvidia/gpu.h"

/* The most that the driver takes from one row to the next. */
#define MAX_PITCH ((size_t)INT32_MAX)

static struct driver_copy_side side_of(struct copy_side side, size_t rows)
{
    return (struct driver_copy_side){.memory_type = CU_MEMORYTYPE_UNIFIED,
                                     .address = side.address,
                                     .pitch = side.pitch,
                                     .rows = rows};
}

static bool has_whole_rows(struct copy_side side, size_t height)
{
    return side.slice_pitch % side.pitch == 0 && side.slice_pitch / side.pitch >= height;
}

static struct copy_side row_of(struct copy_side side, size_t slice, size_t row)
{
    side.address = (char *)side.address + slice * side.slice_pitch + row * side.pitch;
    return side;
}

static hipError_t copy_slice(const struct copy_command *copy, size_t slice, void *stream)
{
    if (copy->height > 1 && copy->to.pitch <= MAX_PITCH && copy->from.pitch <= MAX_PITCH) {
        struct driver_copy rows = {side_of(row_of(copy->from, slice, 0), copy->height),
                                   side_of(row_of(copy->to, slice, 0), copy->height), copy->width,
                                   copy->height, 1};
        return DRIVER(cuMemcpy3DAsync, &rows, stream);
    }
    for (size_t row = 0; row < copy->height; row++)
        TRY(DRIVER(cuMemcpyAsync, row_of(copy->to, slice, row).address,
                   row_of(copy->from, slice, row).address, copy->width, stream));
    return hipSuccess;
}

hipError_t submit_copy(const struct copy_command *copy, void *stream)
{
    struct copy_side to = copy->to, from = copy->from;
    if (copy->depth > 1 && to.pitch - 1 < MAX_PITCH && from.pitch - 1 < MAX_PITCH &&
        has_whole_rows(to, copy->height) && has_whole_rows(from, copy->height)) {
        struct driver_copy box = {side_of(from, from.slice_pitch / from.pitch),
                                  side_of(to, to.slice_pitch / to.pitch), copy->width, copy->height,
                                  copy->depth};
        return DRIVER(cuMemcpy3DAsync, &box, stream);
    }
    for (size_t slice = 0; slice < copy->depth; slice++)
        TRY(copy_slice(copy, slice, stream));
    return hipSuccess;
}

static hipError_t fill_rows(const struct fill_command *fill, void *to, size_t rows, void *stream)
{
    size_t count = fill->width / fill->element_size, pitch = fill->to.pitch;
    uint32_t pattern = fill->pattern;
    if (rows == 1 || pitch == fill->width) {
        switch (fill->element_size) {
        case 1: return DRIVER(cuMemsetD8Async, to, (uint8_t)pattern, count * rows, stream);
        case 2: return DRIVER(cuMemsetD16Async, to, (uint16_t)pattern, count * rows, stream);
        default: return DRIVER(cuMemsetD32Async, to, pattern, count * rows, stream);
        }
    }
    switch (fill->element_size) {
    case 1: return DRIVER(cuMemsetD2D8Async, to, pitch, (uint8_t)pattern, count, rows, stream);
    case 2: return DRIVER(cuMemsetD2D16Async, to, pitch, (uint16_t)pattern, count, rows, stream);
    default: return DRIVER(cuMemsetD2D32Async, to, pitch, pattern, count, rows, stream);
    }
}

hipError_t submit_fill(const struct fill_command *fill, void *stream)
{
    if (fill->to.slice_pitch == fill->to.pitch * fill->height)
        return fill_rows(fill, fill->to.address, fill->height * fill->depth, stream);
    for (size_t slice = 0; slice < fill->depth; slice++)
        TRY(fill_rows(fill, row_of(fill->to, slice, 0).address, fill->height, stream));
    return hipSuccess;
}

/* The driver's waits have no mask. One can be folded into the value of the bitwise ones. */
static hipError_t translate_wait(struct value_command *wait)
{
    uint64_t all = wait->size == sizeof(uint64_t) ? UINT64_MAX : UINT32_MAX;
    switch (wait->condition) {
    case hipStreamWaitValueAnd:
        wait->condition = CU_STREAM_WAIT_VALUE_AND;
        wait->value &= wait->mask;
        return hipSuccess;
    case hipStreamWaitValueNor:
        wait->condition = CU_STREAM_WAIT_VALUE_NOR;
        wait->value |= ~wait->mask;
        return hipSuccess;
    default:
        wait->condition = wait->condition == hipStreamWaitValueEq ? CU_STREAM_WAIT_VALUE_EQ
                                                                  : CU_STREAM_WAIT_VALUE_GEQ;
        return (wait->mask & all) == all ? hipSuccess : hipErrorNotSupported;
    }
}

hipError_t submit_value(const struct command *command, void *stream)
{
    struct value_command value = command->value;
    bool wide = value.size == sizeof(uint64_t);
    if (command->kind == COMMAND_WRITE_VALUE)
        return wide ? DRIVER(cuStreamWriteValue64, stream, value.address, value.value, 0)
                    : DRIVER(cuStreamWriteValue32, stream, value.address, (uint32_t)value.value, 0);
    TRY(translate_wait(&value));
    return wide ? DRIVER(cuStreamWaitValue64, stream, value.address, value.value, value.condition)
                : DRIVER(cuStreamWaitValue32, stream, value.address, (uint32_t)value.value,
                         value.condition);
}
