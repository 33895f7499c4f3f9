#include "compiler/cpu/analysis/linear.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

static bool adds_constant(LLVMValueRef value, unsigned extension, int64_t *number)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if ((opcode != LLVMOr && opcode != LLVMAdd) ||
        !integer_constant(LLVMGetOperand(value, 1), number) || *number < 0 || *number > INT16_MAX)
        return false;
    if (opcode == LLVMOr)
        return LLVMGetIsDisjoint(value);
    return extension == LLVMSExt   ? LLVMGetNSW(value)
           : extension == LLVMZExt ? LLVMGetNUW(value)
                                   : true;
}

struct linear linear_form(const struct analysis *analysis, LLVMValueRef pointer)
{
    struct linear form = {.base = pointer};
    while (LLVMIsAGetElementPtrInst(form.base)) {
        struct gep gep = gep_terms(analysis->plan->layout, form.base);
        if (gep.count > (form.index ? 0 : 1))
            break;
        form.constant += gep.constant;
        form.base = LLVMGetOperand(form.base, 0);
        if (!gep.count)
            continue;
        form.index = gep.terms[0].index;
        form.scale = gep.terms[0].scale;
        if (LLVMIsASExtInst(form.index) || LLVMIsAZExtInst(form.index)) {
            form.extension = opcode_of(form.index);
            form.index = LLVMGetOperand(form.index, 0);
        }
        for (int64_t number; adds_constant(form.index, form.extension, &number);) {
            form.constant += number * form.scale;
            form.index = LLVMGetOperand(form.index, 0);
        }
    }
    return form;
}

bool differ_by_constant(struct linear a, struct linear b)
{
    return a.base == b.base && a.index == b.index && a.scale == b.scale &&
           a.extension == b.extension;
}

/* How a value runs across a whole wave, in its low WORD_BITS, which no extension or wrapping
 * disturbs: it is stride * lane plus a number whose low `steady` bits are the same for all lanes at
 * all times. With no steady bit, nothing is known. */
struct ramp {
    uint32_t stride;
    unsigned steady;
};

enum { WORD_BITS = 32, DEEPEST = 10 };

static const struct ramp unknown = {0}, fixed = {.steady = WORD_BITS};

static struct ramp with_steady_bits(struct ramp ramp, unsigned most)
{
    ramp.steady = ramp.steady < most ? ramp.steady : most;
    return ramp;
}

static struct ramp plus(struct ramp a, struct ramp b)
{
    return with_steady_bits((struct ramp){a.stride + b.stride, a.steady}, b.steady);
}

static struct ramp times(struct ramp ramp, uint32_t factor)
{
    if (!factor)
        return fixed;
    ramp = (struct ramp){ramp.stride * factor, ramp.steady + (unsigned)__builtin_ctz(factor)};
    return with_steady_bits(ramp, WORD_BITS);
}

static struct ramp ramp_of(const struct analysis *analysis, LLVMValueRef value, int depth);

static struct ramp thread_index_ramp(const struct plan *plan, int axis)
{
    unsigned row = plan->options->block[0];
    if (!block_is_one_row(plan->options) && (!row || row % plan->unit->wave_size))
        return unknown;
    return (struct ramp){.stride = axis == 0, .steady = WORD_BITS};
}

/* A loop that strides over the grid moves each lane by a multiple of the block's size. */
static struct ramp counter_ramp(const struct analysis *analysis, LLVMValueRef phi, int depth)
{
    for (unsigned i = 0; LLVMCountIncoming(phi) == 2 && i < 2; i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if (opcode_of(next) != LLVMAdd)
            continue;
        bool is_left = LLVMGetOperand(next, 0) == phi;
        struct shape step = shape_of(analysis, LLVMGetOperand(next, is_left ? 1 : 0));
        if ((is_left || LLVMGetOperand(next, 1) == phi) && step.level == LEVEL_BLOCK)
            return with_steady_bits(ramp_of(analysis, LLVMGetIncomingValue(phi, 1 - i), depth),
                                    trailing_zeros(step));
    }
    return unknown;
}

static struct ramp gep_ramp(const struct analysis *analysis, LLVMValueRef gep, int depth)
{
    struct gep terms = gep_terms(analysis->plan->layout, gep);
    struct ramp sum = ramp_of(analysis, LLVMGetOperand(gep, 0), depth);
    for (unsigned i = 0; i < terms.count; i++)
        sum = plus(sum, times(ramp_of(analysis, terms.terms[i].index, depth),
                              (uint32_t)terms.terms[i].scale));
    return sum;
}

static struct ramp arithmetic_ramp(const struct analysis *analysis, LLVMValueRef value, int depth)
{
    struct ramp a = ramp_of(analysis, LLVMGetOperand(value, 0), depth);
    struct ramp b = ramp_of(analysis, LLVMGetOperand(value, 1), depth);
    LLVMOpcode opcode = opcode_of(value);
    int64_t number;
    bool by_constant = integer_constant(LLVMGetOperand(value, 1), &number);
    if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value)))
        return plus(a, b);
    if (opcode == LLVMSub)
        return plus(a, times(b, UINT32_MAX));
    if (opcode == LLVMMul && by_constant)
        return times(a, (uint32_t)number);
    if (opcode == LLVMShl && by_constant && number < WORD_BITS)
        return times(a, 1U << number);
    return opcode == LLVMMul && !a.stride && !b.stride ? plus(a, b) : unknown;
}

static struct ramp ramp_of(const struct analysis *analysis, LLVMValueRef value, int depth)
{
    struct shape shape = shape_of(analysis, value);
    if (!LLVMIsAInstruction(value))
        return shape.level == LEVEL_BLOCK ? fixed : unknown;
    if (shape.level == LEVEL_BLOCK) {
        bool changes = flow_node(&analysis->flow, LLVMGetInstructionParent(value))->loop != NULL;
        return changes ? with_steady_bits(fixed, shape.known) : fixed;
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    if (++depth > DEEPEST || (is_integer(type) && LLVMGetIntTypeWidth(type) < WORD_BITS))
        return unknown;
    if (axis_of(value, PRIMITIVE_THREAD_INDEX) != NO_AXIS)
        return thread_index_ramp(analysis->plan, axis_of(value, PRIMITIVE_THREAD_INDEX));
    switch (opcode_of(value)) {
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMAddrSpaceCast: return ramp_of(analysis, LLVMGetOperand(value, 0), depth);
    case LLVMGetElementPtr: return gep_ramp(analysis, value, depth);
    case LLVMPHI: return counter_ramp(analysis, value, depth);
    default:
        return LLVMIsABinaryOperator(value) ? arithmetic_ramp(analysis, value, depth) : unknown;
    }
}

bool lanes_keep_apart(const struct analysis *analysis, struct linear address, int64_t bytes)
{
    struct ramp ramp = ramp_of(analysis, address.base, 0);
    if (address.index)
        ramp = plus(ramp, times(ramp_of(analysis, address.index, 0), (uint32_t)address.scale));
    int64_t step = llabs((int32_t)ramp.stride);
    return bytes <= step && step * analysis->plan->unit->wave_size <= 1LL << ramp.steady;
}
