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

/* Spins until the masked word equals `value` or, unless `exact`, exceeds it. */
static const char masked_wait_ptx[] =
    ".version 8.1\n.target sm_70\n.address_size 64\n"
    ".entry wait(.param .u64 address, .param .u64 value, .param .u64 mask, .param .u32 size,\n"
    "            .param .u32 exact) {\n"
    "  .reg .u64 %address, %value, %mask, %seen; .reg .u32 %flag; .reg .pred %wide, %exact, "
    "%done;\n"
    "  ld.param.u64 %address, [address]; ld.param.u64 %value, [value];\n"
    "  ld.param.u64 %mask, [mask];\n"
    "  ld.param.u32 %flag, [size]; setp.eq.u32 %wide, %flag, 8;\n"
    "  ld.param.u32 %flag, [exact]; setp.ne.u32 %exact, %flag, 0;\n"
    "again:\n"
    "  @%wide ld.acquire.sys.u64 %seen, [%address];\n"
    "  @!%wide ld.acquire.sys.u32 %seen, [%address];\n"
    "  and.b64 %seen, %seen, %mask;\n"
    "  setp.gt.and.u64 %done, %seen, %value, !%exact;\n"
    "  setp.eq.or.u64 %done, %seen, %value, %done;\n"
    "  @!%done bra again;\n"
    "}\n";

/* The module stays loaded, once for each thread that raced to be first. */
static hipError_t wait_in_kernel(struct gpu *gpu, struct value_command wait, void *stream)
{
    if (!gpu->masked_wait) {
        void *module, *kernel;
        TRY(DRIVER(cuModuleLoadDataEx, &module, masked_wait_ptx, 0, NULL, NULL));
        TRY(DRIVER(cuModuleGetFunction, &kernel, module, "wait"));
        gpu->masked_wait = kernel;
    }
    uint32_t exact = wait.condition == hipStreamWaitValueEq;
    void *parameters[] = {(void *)&wait.address, &wait.value, &wait.mask, &wait.size, &exact};
    return DRIVER(cuLaunchKernel, gpu->masked_wait, 1, 1, 1, 1, 1, 1, 0, stream, parameters, NULL);
}

/* The driver's waits have no mask, but for the bitwise ones it can be folded into the value. Its
 * "at least" is signed and cyclic where HIP's is unsigned, and so is of no use. */
static hipError_t submit_wait(struct gpu *gpu, struct value_command wait, void *stream)
{
    bool wide = wait.size == sizeof(uint64_t);
    uint64_t all = wide ? UINT64_MAX : UINT32_MAX;
    bool at_least = wait.condition == hipStreamWaitValueGte;
    unsigned test = CU_STREAM_WAIT_VALUE_EQ;
    if (wait.condition == hipStreamWaitValueAnd) {
        test = CU_STREAM_WAIT_VALUE_AND;
        wait.value &= wait.mask;
    } else if (wait.condition == hipStreamWaitValueNor) {
        test = CU_STREAM_WAIT_VALUE_NOR;
        wait.value |= ~wait.mask;
    } else if (at_least && __builtin_popcountll(wait.value) == 1) {
        test = CU_STREAM_WAIT_VALUE_AND; /* that bit is set, or a higher one */
        wait.value = -wait.value & wait.mask;
    } else if (at_least || (wait.mask & all) != all) {
        return wait_in_kernel(gpu, wait, stream);
    }
    return wide ? DRIVER(cuStreamWaitValue64, stream, wait.address, wait.value, test)
                : DRIVER(cuStreamWaitValue32, stream, wait.address, (uint32_t)wait.value, test);
}

hipError_t submit_value(struct gpu *gpu, const struct command *command, void *stream)
{
    const struct value_command *value = &command->value;
    if (command->kind == COMMAND_WAIT_VALUE)
        return submit_wait(gpu, *value, stream);
    return value->size == sizeof(uint64_t)
               ? DRIVER(cuStreamWriteValue64, stream, value->address, value->value, 0)
               : DRIVER(cuStreamWriteValue32, stream, value->address, (uint32_t)value->value, 0);
}
