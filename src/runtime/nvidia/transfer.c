/* Copies, fills and the commands on single values. Under unified addressing the driver itself
 * knows where each pointer leads, and it stages a pageable source before it returns. */
#include "runtime/nvidia/operation.h"

#include <limits.h>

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

static hipError_t put_box(const struct sink *sink, struct driver_copy box)
{
    return sink->take(sink, (struct operation){OPERATION_COPY, .copy = &box});
}

hipError_t put_bytes(const struct sink *sink, void *to, const void *from, size_t size)
{
    return put_box(sink,
                   (struct driver_copy){side_of((struct copy_side){.address = (void *)from}, 0),
                                        side_of((struct copy_side){.address = to}, 0), size, 1, 1});
}

static hipError_t copy_slice(const struct sink *sink, const struct copy_command *copy, size_t slice)
{
    if (copy->height > 1 && copy->to.pitch <= MAX_PITCH && copy->from.pitch <= MAX_PITCH)
        return put_box(
            sink, (struct driver_copy){side_of(copy_side_at(copy->from, slice, 0), copy->height),
                                       side_of(copy_side_at(copy->to, slice, 0), copy->height),
                                       copy->width, copy->height, 1});
    for (size_t row = 0; row < copy->height; row++)
        TRY(put_bytes(sink, copy_side_at(copy->to, slice, row).address,
                      copy_side_at(copy->from, slice, row).address, copy->width));
    return hipSuccess;
}

hipError_t put_copy(const struct sink *sink, const struct copy_command *copy)
{
    struct copy_side to = copy->to, from = copy->from;
    if (copy->depth > 1 && to.pitch - 1 < MAX_PITCH && from.pitch - 1 < MAX_PITCH &&
        has_whole_rows(to, copy->height) && has_whole_rows(from, copy->height))
        return put_box(sink, (struct driver_copy){side_of(from, from.slice_pitch / from.pitch),
                                                  side_of(to, to.slice_pitch / to.pitch),
                                                  copy->width, copy->height, copy->depth});
    for (size_t slice = 0; slice < copy->depth; slice++)
        TRY(copy_slice(sink, copy, slice));
    return hipSuccess;
}

static hipError_t fill_rows(const struct sink *sink, const struct fill_command *fill, void *to,
                            size_t rows)
{
    uint32_t used_bits = UINT32_MAX >> CHAR_BIT * (sizeof fill->pattern - fill->element_size);
    struct driver_fill area = {to,
                               fill->to.pitch,
                               fill->pattern & used_bits,
                               fill->element_size,
                               fill->width / fill->element_size,
                               rows};
    if (rows == 1 || area.pitch == fill->width) {
        area.count *= rows;
        area.rows = 1;
        area.pitch = 0;
    }
    return sink->take(sink, (struct operation){OPERATION_FILL, .fill = &area});
}

hipError_t put_fill(const struct sink *sink, const struct fill_command *fill)
{
    if (fill->to.slice_pitch == fill->to.pitch * fill->height)
        return fill_rows(sink, fill, fill->to.address, fill->height * fill->depth);
    for (size_t slice = 0; slice < fill->depth; slice++)
        TRY(fill_rows(sink, fill, copy_side_at(fill->to, slice, 0).address, fill->height));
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

static hipError_t wait_in_kernel(const struct sink *sink, struct value_command wait)
{
    struct gpu *gpu = gpu_of(sink->device);
    TRY(gpu_load_own_kernel(&gpu->masked_wait, masked_wait_ptx, "wait"));
    uint32_t exact = wait.condition == hipStreamWaitValueEq;
    void *parameters[] = {(void *)&wait.address, &wait.value, &wait.mask, &wait.size, &exact};
    struct driver_launch launch = {
        gpu->masked_wait, {1, 1, 1}, {1, 1, 1}, .parameters = parameters};
    return sink->take(sink, (struct operation){OPERATION_LAUNCH, .launch = &launch});
}

static hipError_t put_step(const struct sink *sink, unsigned operation, struct value_command value,
                           unsigned test)
{
    struct driver_value_step step = {operation, value.address, value.value, .flags = test};
    return sink->take(sink, (struct operation){OPERATION_VALUE, .value = &step});
}

/* The driver's waits have no mask, but for the bitwise ones it can be folded into the value. Its
 * "at least" is signed and cyclic where HIP's is unsigned, and so is of no use. */
hipError_t put_wait(const struct sink *sink, struct value_command wait)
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
        return wait_in_kernel(sink, wait);
    }
    return put_step(sink, wide ? CU_STREAM_MEM_OP_WAIT_VALUE_64 : CU_STREAM_MEM_OP_WAIT_VALUE_32,
                    wait, test);
}

hipError_t put_write(const struct sink *sink, struct value_command write)
{
    bool wide = write.size == sizeof(uint64_t);
    return put_step(sink, wide ? CU_STREAM_MEM_OP_WRITE_VALUE_64 : CU_STREAM_MEM_OP_WRITE_VALUE_32,
                    write, 0);
}
