#include "compiler/nvptx/address_forms.h"

#include "base/hash.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

enum { MAX_DEPTH = 32 };

static uint64_t magnitude(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static uint64_t fingerprint(LLVMValueRef value)
{
    return hash_of((const void *)&value, sizeof(LLVMValueRef)).low | 1;
}

static struct address_form sum(struct address_form a, struct address_form b)
{
    return (struct address_form){
        .by_lane = a.by_lane + b.by_lane,
        .common = a.common + b.common,
        .constant = (int64_t)((uint64_t)a.constant + (uint64_t)b.constant),
        .step = common_divisor(a.step, b.step),
        .creep = !a.creep || (b.creep && b.creep < a.creep) ? b.creep : a.creep,
        .axes = a.axes | b.axes,
        .is_scaled = a.is_scaled || b.is_scaled,
        .is_opaque = a.is_opaque || b.is_opaque,
    };
}

static struct address_form multiple(struct address_form form, int64_t factor)
{
    form.by_lane *= (uint64_t)factor;
    form.common *= (uint64_t)factor;
    form.constant = (int64_t)((uint64_t)form.constant * (uint64_t)factor);
    form.step *= magnitude(factor);
    form.creep *= magnitude(factor);
    return form;
}

/* All lanes have the same `factor`. */
static struct address_form product(struct address_form form, struct address_form factor)
{
    if (!factor.common)
        return multiple(form, factor.constant);
    uint64_t print = factor.common + (uint64_t)factor.constant;
    form.by_lane *= print;
    form.common = (form.common + (uint64_t)form.constant) * print;
    form.constant = 0;
    form.creep = 0;
    form.is_scaled |= form.by_lane != 0;
    return form;
}

static bool varies(const struct address_reader *reader, LLVMValueRef value)
{
    return map_get(reader->varying, value) != NULL;
}

static struct address_form single_term(const struct address_reader *reader, LLVMValueRef value)
{
    if (!varies(reader, value))
        return (struct address_form){.common = fingerprint(value)};
    struct address_form form = {.by_lane = fingerprint(value), .step = 1};
    int axis = axis_of(value, PRIMITIVE_THREAD_INDEX);
    if (axis != NO_AXIS)
        form.axes = 1U << axis;
    else if (calls_primitive(value, PRIMITIVE_LANE_NUMBER))
        form.axes = ALL_AXES;
    form.is_opaque = !form.axes;
    return form;
}

static struct address_form form_of(struct address_reader *reader, LLVMValueRef value, int depth);

static struct address_form operand_form(struct address_reader *reader, LLVMValueRef value,
                                        unsigned index, int depth)
{
    return form_of(reader, LLVMGetOperand(value, index), depth + 1);
}

static struct address_form offset_form(struct address_reader *reader, LLVMValueRef value, int depth)
{
    struct gep gep = gep_terms(reader->unit->layout, value);
    struct address_form form = {.constant = gep.constant};
    for (unsigned i = 0; i < gep.count; i++)
        form =
            sum(form, multiple(form_of(reader, gep.terms[i].index, depth + 1), gep.terms[i].scale));
    free(gep.terms);
    return form;
}

/* A counter that all lanes advance alike is its start, and a term that they share. */
static struct address_form counter_form(struct address_reader *reader, LLVMValueRef phi, int depth)
{
    const struct node *node = flow_node(reader->flow, LLVMGetInstructionParent(phi));
    if (!node_is_header(node))
        return single_term(reader, phi);
    unsigned back = subtree_holds(node, flow_node(reader->flow, LLVMGetIncomingBlock(phi, 1)));
    LLVMValueRef next = LLVMGetIncomingValue(phi, back);
    struct address_form advance;
    if (opcode_of(next) == LLVMGetElementPtr && LLVMGetOperand(next, 0) == phi)
        advance = offset_form(reader, next, depth);
    else if (opcode_of(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi)
        advance = operand_form(reader, next, 1, depth);
    else if (opcode_of(next) == LLVMAdd && LLVMGetOperand(next, 1) == phi)
        advance = operand_form(reader, next, 0, depth);
    else
        return single_term(reader, phi);
    if (advance.by_lane)
        return single_term(reader, phi);
    struct address_form turns = {.common = fingerprint(phi),
                                 .creep = advance.common ? 0 : magnitude(advance.constant)};
    return sum(operand_form(reader, phi, !back, depth), turns);
}

static struct address_form arithmetic_form(struct address_reader *reader, LLVMValueRef value,
                                           int depth)
{
    enum { MOST_SHIFT = 31 };
    struct address_form a = operand_form(reader, value, 0, depth);
    struct address_form b = operand_form(reader, value, 1, depth);
    switch (opcode_of(value)) {
    case LLVMOr: return LLVMGetIsDisjoint(value) ? sum(a, b) : single_term(reader, value);
    case LLVMAdd: return sum(a, b);
    case LLVMSub: return sum(a, multiple(b, -1));
    case LLVMShl:
        if (b.by_lane || b.common || (uint64_t)b.constant > MOST_SHIFT)
            return single_term(reader, value);
        return multiple(a, INT64_C(1) << b.constant);
    default:
        if (a.by_lane && b.by_lane)
            return single_term(reader, value);
        return b.by_lane || (!a.by_lane && !a.common) ? product(b, a) : product(a, b);
    }
}

static struct address_form work_out(struct address_reader *reader, LLVMValueRef value, int depth)
{
    switch (opcode_of(value)) {
    case LLVMOr:
    case LLVMAdd:
    case LLVMSub:
    case LLVMShl:
    case LLVMMul: return arithmetic_form(reader, value, depth);
    case LLVMSExt:
    case LLVMZExt:
    case LLVMFreeze:
    case LLVMAddrSpaceCast: return operand_form(reader, value, 0, depth);
    case LLVMGetElementPtr:
        return sum(operand_form(reader, value, 0, depth), offset_form(reader, value, depth));
    case LLVMPHI: return counter_form(reader, value, depth);
    default: return single_term(reader, value);
    }
}

static struct address_form form_of(struct address_reader *reader, LLVMValueRef value, int depth)
{
    struct address_form *form = map_get(&reader->known, value);
    int64_t number;
    if (integer_constant(value, &number))
        return (struct address_form){.constant = number};
    if (form)
        return *form;
    form = ALLOCATE(struct address_form, 1);
    *form = single_term(reader, value); /* what a cycle finds */
    MAP_PUT(&reader->known, value, form);
    if (depth < MAX_DEPTH)
        *form = work_out(reader, value, depth);
    return *form;
}

struct address_form read_address(struct address_reader *reader, LLVMValueRef address)
{
    return form_of(reader, address, 0);
}
