/* The block's shape. */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/cpu/target/options.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <string.h>

void guess_block(const struct unit *unit)
{
    static const unsigned usual[AXIS_COUNT][AXIS_COUNT] = {{256, 1, 1}, {16, 16, 1}, {16, 4, 4}};
    int last_axis = 0;
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (axis_of(instruction, PRIMITIVE_THREAD_INDEX) > last_axis)
                last_axis = axis_of(instruction, PRIMITIVE_THREAD_INDEX);
    struct cpu_options *options = unit->options;
    memcpy(options->block, usual[last_axis], sizeof options->block);
}

static void limit_range(struct unit *unit, LLVMValueRef call, int64_t low, int64_t end)
{
    set_metadata(unit, call, "range", VALUES(const_int(unit, 32, low), const_int(unit, 32, end)));
}

static void specialize(struct unit *unit, LLVMValueRef call)
{
    const unsigned *block = options_of(unit)->block;
    int index_axis = axis_of(call, PRIMITIVE_THREAD_INDEX);
    int size_axis = axis_of(call, PRIMITIVE_BLOCK_SIZE);
    if (index_axis != NO_AXIS) {
        if (block[index_axis] == 1)
            replace_instruction(call, const_int(unit, 32, 0));
        else
            limit_range(unit, call, 0, block[index_axis] ? block[index_axis] : MAX_THREADS);
    } else if (size_axis != NO_AXIS) {
        if (block[size_axis])
            replace_instruction(call, const_int(unit, 32, block[size_axis]));
        else
            limit_range(unit, call, 1, MAX_THREADS + 1);
    } else if (calls_primitive(call, PRIMITIVE_LANE_NUMBER)) {
        limit_range(unit, call, 0, unit->wave_size);
    }
}

void specialize_block(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            specialize(unit, instruction);
}
