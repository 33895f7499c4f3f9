/* What a paired function does with its wave, and how a lane finds its place in the block. */
#include "compiler/nvptx/pairs.h"

#include "abi/nvidia_kernel.h"
#include "base/invariant.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/ir/matrix.h"

#include <stddef.h>

enum { WAVE_SIZE = HALVES * NVIDIA_WARP_SIZE };

/* The two lanes share their thread's stack, as all of a wave share its stack pointer on AMD. */
static bool moves_stack(LLVMValueRef instruction)
{
    return calls(instruction, "llvm.stacksave") || calls(instruction, "llvm.stackrestore");
}

bool is_wave_operation(const struct map *versions, LLVMValueRef instruction)
{
    return has_effect(instruction, EFFECT_LANES) || is_barrier(instruction) ||
           orders_lanes(instruction) || moves_stack(instruction) ||
           map_get(versions, callee_of(instruction));
}

bool may_poll(LLVMValueRef instruction)
{
    bool updates = LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
    return (updates && LLVMGetFirstUse(instruction)) || reads_clock(instruction) ||
           has_effect(instruction, EFFECT_SLEEP);
}

bool asks_position(LLVMValueRef instruction)
{
    const struct primitive *primitive = primitive_of(instruction);
    return primitive &&
           (primitive->id == PRIMITIVE_THREAD_INDEX || primitive->id == PRIMITIVE_BLOCK_SIZE ||
            primitive->id == PRIMITIVE_LANE_NUMBER);
}

static LLVMValueRef build_word_field(struct unit *unit, size_t offset, unsigned index)
{
    return build_launch_field(unit, offset + index * sizeof(uint32_t), int_type(unit, 32));
}

static LLVMValueRef build_block_size(struct unit *unit, unsigned axis)
{
    LLVMValueRef size = build_word_field(unit, offsetof(struct nvidia_launch, block), axis);
    set_metadata(unit, size, "range",
                 VALUES(const_int(unit, 32, 1), const_int(unit, 32, DEFAULT_MAX_THREADS + 1)));
    return size;
}

/* Counts the block's threads along x first. */
static LLVMValueRef build_thread_number(struct unit *unit, int half)
{
    LLVMValueRef own = build_register(unit, "tid.x");
    LLVMValueRef before = build_by(unit, own, LLVMAnd, -NVIDIA_WARP_SIZE);
    LLVMValueRef lower = LLVMBuildAdd(unit->builder, own, before, "");
    return build_by(unit, lower, LLVMAdd, (int64_t)half * NVIDIA_WARP_SIZE);
}

/* How many whole steps along `axis` lie before the thread. */
static LLVMValueRef build_steps(struct unit *unit, LLVMValueRef number, unsigned axis)
{
    if (axis == 0)
        return number;
    LLVMValueRef factor =
        build_word_field(unit, offsetof(struct nvidia_launch, per_step), axis - 1);
    return build_by(unit, LLVMBuildMul(unit->builder, number, factor, ""), LLVMLShr,
                    NVIDIA_STEP_BITS);
}

static LLVMValueRef build_thread_index(struct unit *unit, unsigned axis, int half)
{
    LLVMValueRef number = build_thread_number(unit, half), index = build_steps(unit, number, axis);
    if (axis + 1 < AXIS_COUNT) {
        LLVMValueRef whole = LLVMBuildMul(unit->builder, build_steps(unit, number, axis + 1),
                                          build_block_size(unit, axis), "");
        index = LLVMBuildSub(unit->builder, index, whole, "");
    }
    return build_by(unit, index, LLVMAnd, DEFAULT_MAX_THREADS - 1); /* tells LLVM its range */
}

LLVMValueRef build_position(struct unit *unit, LLVMValueRef call, int half)
{
    if (calls_primitive(call, PRIMITIVE_THREAD_INDEX))
        return build_thread_index(unit, required_axis(call), half);
    if (calls_primitive(call, PRIMITIVE_BLOCK_SIZE))
        return build_block_size(unit, required_axis(call));
    return build_by(unit, build_register(unit, "laneid"), LLVMAdd,
                    (int64_t)half * NVIDIA_WARP_SIZE);
}

struct pair build_present_pair(struct unit *unit)
{
    LLVMValueRef size = build_block_size(unit, 0);
    for (unsigned axis = 1; axis < AXIS_COUNT; axis++)
        size = LLVMBuildMul(unit->builder, size, build_block_size(unit, axis), "");
    struct pair present;
    for (int half = 0; half < HALVES; half++)
        present.of[half] = LLVMBuildICmp(unit->builder, LLVMIntULT, build_thread_number(unit, half),
                                         size, "present");
    return present;
}

void bring_in_step(struct pairer *pairer)
{
    if (!pairer->in_step)
        build_warp_sync(pairer->unit, all_lanes(pairer->unit));
    pairer->in_step = true;
}

static struct pair twice(LLVMValueRef value)
{
    return (struct pair){{value, value}};
}

static struct pair operand_of(const struct pairer *pairer, LLVMValueRef call, unsigned index)
{
    return pair_value(pairer, LLVMGetOperand(call, index));
}

static struct pair zero_if_inactive(struct unit *unit, struct pair values, struct pair active)
{
    for (int half = 0; half < HALVES; half++)
        values.of[half] = build_if_active(unit, active.of[half], values.of[half],
                                          LLVMConstNull(LLVMTypeOf(values.of[half])));
    return values;
}

/* The wave's lanes in which `holds` does. */
static LLVMValueRef build_wave_vote(struct unit *unit, struct pair holds)
{
    LLVMValueRef words[HALVES];
    for (int half = 0; half < HALVES; half++)
        words[half] =
            LLVMBuildZExt(unit->builder, build_vote(unit, all_lanes(unit), holds.of[half]),
                          int_type(unit, WAVE_SIZE), "");
    return LLVMBuildOr(unit->builder, words[LOWER],
                       build_by(unit, words[UPPER], LLVMShl, NVIDIA_WARP_SIZE), "");
}

/* All threads name the same `lane`. */
static LLVMValueRef build_wave_read(struct unit *unit, struct pair values, LLVMValueRef lane)
{
    LLVMValueRef is_upper =
        LLVMBuildIsNotNull(unit->builder, build_by(unit, lane, LLVMAnd, NVIDIA_WARP_SIZE), "");
    LLVMValueRef value =
        LLVMBuildSelect(unit->builder, is_upper, values.of[UPPER], values.of[LOWER], "");
    return build_read_lane(unit, all_lanes(unit), value,
                           build_by(unit, lane, LLVMAnd, NVIDIA_WARP_SIZE - 1));
}

static LLVMValueRef build_first_active(struct pairer *pairer, LLVMValueRef original,
                                       struct pair active)
{
    struct unit *unit = pairer->unit;
    if (!lanes_differ(pairer, original))
        return lane_value(pairer, original, LOWER);
    LLVMValueRef lanes = build_wave_vote(unit, active);
    LLVMValueRef first = build_intrinsic(unit, "llvm.cttz", TYPES(LLVMTypeOf(lanes)),
                                         VALUES(lanes, const_int(unit, 1, 1)));
    return build_wave_read(unit, pair_value(pairer, original),
                           LLVMBuildTrunc(unit->builder, first, int_type(unit, 32), ""));
}

/* The permutes take the byte address of a lane. */
static struct pair named_lanes(struct pairer *pairer, LLVMValueRef call)
{
    struct pair lanes = operand_of(pairer, call, 0);
    for (int half = 0; half < HALVES; half++)
        lanes.of[half] = build_by(pairer->unit, build_by(pairer->unit, lanes.of[half], LLVMLShr, 2),
                                  LLVMAnd, WAVE_SIZE - 1);
    return lanes;
}

static struct pair pull(struct pairer *pairer, LLVMValueRef call, struct pair active)
{
    struct unit *unit = pairer->unit;
    struct pair sources = named_lanes(pairer, call), pulled;
    struct pair values = zero_if_inactive(unit, operand_of(pairer, call, 1), active);
    if (!lanes_differ(pairer, call))
        return twice(build_wave_read(unit, values, sources.of[LOWER]));
    for (int half = 0; half < HALVES; half++)
        pulled.of[half] =
            build_paired_pull(unit, sources.of[half], values.of[LOWER], values.of[UPPER]);
    return pulled;
}

static struct pair push(struct pairer *pairer, LLVMValueRef call, struct pair active)
{
    struct unit *unit = pairer->unit;
    struct pair targets = named_lanes(pairer, call), values = operand_of(pairer, call, 1), pushed;
    for (int half = 0; half < HALVES; half++)
        targets.of[half] = build_if_active(unit, active.of[half], targets.of[half],
                                           const_int(unit, 32, WAVE_SIZE));
    for (int half = 0; half < HALVES; half++)
        pushed.of[half] =
            build_warp_call(unit, "__nvptx_send_paired", LLVMTypeOf(call),
                            VALUES(const_int(unit, 32, half), targets.of[LOWER], values.of[LOWER],
                                   targets.of[UPPER], values.of[UPPER]));
    return pushed;
}

static struct pair take_apart(struct unit *unit, LLVMValueRef both)
{
    struct pair pair = twice(both);
    for (unsigned half = 0; half < HALVES && !is_void(LLVMTypeOf(both)); half++)
        pair.of[half] = LLVMBuildExtractValue(unit->builder, both, half, "");
    return pair;
}

static struct pair multiply(struct pairer *pairer, LLVMValueRef call, struct pair active)
{
    struct unit *unit = pairer->unit;
    unsigned words = operand_count(call) - MATRIX_WORDS, first = MATRIX_SUMS + HALVES;
    struct pair sums = operand_of(pairer, call, MATRIX_SUMS);
    LLVMValueRef operands[MATRIX_SUMS + HALVES * (1 + MOST_MATRIX_WORDS)] = {
        LLVMGetOperand(call, MATRIX_FORM), sums.of[LOWER], sums.of[UPPER]};
    for (unsigned i = 0; i < words; i++) {
        struct pair word =
            zero_if_inactive(unit, operand_of(pairer, call, MATRIX_WORDS + i), active);
        operands[first + i] = word.of[LOWER];
        operands[first + words + i] = word.of[UPPER];
    }
    char *name = string_format("rosehip.matrix.paired%s",
                               string_after(name_of(callee_of(call)), primitive_of(call)->name));
    require_memory(name != NULL);
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef both = build_warp_call(
        unit, name, LLVMStructTypeInContext(unit->context, TYPES(type, type), false), operands,
        first + HALVES * words);
    free(name);
    return take_apart(unit, both);
}

static struct pair pair_primitive(struct pairer *pairer, LLVMValueRef call, struct pair active)
{
    struct unit *unit = pairer->unit;
    switch (primitive_of(call)->id) {
    case PRIMITIVE_BALLOT: {
        struct pair holds = zero_if_inactive(unit, operand_of(pairer, call, 0), active);
        return twice(reinterpret(unit, build_wave_vote(unit, holds), LLVMTypeOf(call)));
    }
    case PRIMITIVE_READ_FIRST_LANE:
        return twice(build_first_active(pairer, LLVMGetOperand(call, 0), active));
    case PRIMITIVE_READ_LANE: /* the chip takes the index from the first active lane */
        return twice(build_wave_read(unit, operand_of(pairer, call, 0),
                                     build_first_active(pairer, source_lane(call), active)));
    case PRIMITIVE_PULL: return pull(pairer, call, active);
    case PRIMITIVE_PUSH: return push(pairer, call, active);
    case PRIMITIVE_MATRIX: return multiply(pairer, call, active);
    case PRIMITIVE_WAVE_BARRIER: bring_in_step(pairer); return twice(NULL);
    default:
        ASSERT(is_barrier(call));
        pairer->in_step = true;
        return twice(build_call_to(unit, callee_of(call), NONE));
    }
}

static struct pair call_version(struct pairer *pairer, LLVMValueRef call, struct pair active)
{
    struct unit *unit = pairer->unit;
    unsigned own = operand_count(call) - HIDDEN_PARAMETERS, count = 0;
    LLVMValueRef arguments[HALVES * own + HIDDEN_PARAMETERS], lanes = const_int(unit, 32, 0);
    for (unsigned i = 0; i < own; i++)
        for (int half = 0; half < HALVES; half++)
            arguments[count++] = operand_of(pairer, call, i).of[half];
    for (int half = 0; half < HALVES; half++) {
        LLVMValueRef bit = build_if_active(unit, active.of[half], const_int(unit, 32, 1 << half),
                                           const_int(unit, 32, 0));
        lanes = LLVMBuildOr(unit->builder, lanes, bit, "");
    }
    arguments[count++] = operand_of(pairer, call, own).of[LOWER];
    arguments[count++] = lanes;
    pairer->in_step = false;
    LLVMValueRef version = map_get(pairer->versions, callee_of(call));
    return take_apart(unit, build_call_to(unit, version, arguments, count));
}

/* A thread with no active lane leaves its stack as it is. */
static struct pair move_stack(struct pairer *pairer, LLVMValueRef call, struct pair active)
{
    struct unit *unit = pairer->unit;
    if (!operand_count(call))
        return twice(build_call_to(unit, callee_of(call), NONE));
    struct pair saved = operand_of(pairer, call, 0);
    LLVMValueRef top =
        build_intrinsic(unit, "llvm.stacksave", TYPES(LLVMTypeOf(saved.of[LOWER])), NONE);
    for (int half = 0; half < HALVES; half++)
        top = build_if_active(unit, active.of[half], saved.of[half], top);
    return twice(build_call_to(unit, callee_of(call), VALUES(top)));
}

void pair_wave_operation(struct pairer *pairer, LLVMValueRef call, struct pair active)
{
    if (primitive_of(call))
        set_pair_value(pairer, call, pair_primitive(pairer, call, active));
    else if (moves_stack(call))
        set_pair_value(pairer, call, move_stack(pairer, call, active));
    else
        set_pair_value(pairer, call, call_version(pairer, call, active));
}
