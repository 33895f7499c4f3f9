/* Where blockDim.x is a multiple of the wave's size, a wave lies in one row of its block. Its lanes
 * then differ only in the low bits of threadIdx.x, which a test of the wave's number drops. */
#include "compiler/nvptx/tensor.h"

#include "compiler/ir/primitive.h"

enum { DEEPEST = 10, MOST_BITS = 64 };

/* Of an integer, as masks. */
struct bits {
    uint64_t differing; /* may differ between lanes */
    uint64_t zero;      /* are 0 in all lanes */
};
static const struct bits unknown = {UINT64_MAX, 0};

static uint64_t low_zeros(struct bits bits)
{
    return bits.zero & ~(bits.zero + 1);
}

/* Whether adding `step` to `bits` carries alike in all lanes, and so does comparing them. */
static bool lies_above(struct bits step, struct bits bits)
{
    return !step.differing && !(bits.differing & ~low_zeros(step));
}

static struct bits sum_of(struct bits a, struct bits b)
{
    bool is_tidy = lies_above(a, b) || lies_above(b, a);
    return (struct bits){is_tidy ? a.differing | b.differing : UINT64_MAX,
                         low_zeros(a) & low_zeros(b)};
}

static struct bits comparison_of(LLVMValueRef test, struct bits a, struct bits b)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_below = predicate == LLVMIntULT || predicate == LLVMIntSLT || predicate == LLVMIntUGE ||
                    predicate == LLVMIntSGE;
    bool is_above = predicate == LLVMIntUGT || predicate == LLVMIntSGT;
    int64_t bound;
    if (is_above && integer_constant(LLVMGetOperand(test, 1), &bound))
        b.zero = ~((uint64_t)bound + 1); /* x > 63 is x >= 64 */
    else if (!is_below)
        b.zero = 0;
    b.zero &= INT8_MAX; /* leaves out the sign, of any type */
    return (struct bits){lies_above(b, a) ? 0 : UINT64_MAX, 0};
}

static struct bits operation_of(LLVMValueRef value, struct bits a, struct bits b)
{
    int64_t shift;
    bool shifts = integer_constant(LLVMGetOperand(value, 1), &shift) && (uint64_t)shift < MOST_BITS;
    struct bits other = {a.differing || b.differing ? UINT64_MAX : 0, 0};
    switch (opcode_of(value)) {
    case LLVMAnd:
        return (struct bits){(a.differing | b.differing) & ~(a.zero | b.zero), a.zero | b.zero};
    case LLVMOr: return (struct bits){a.differing | b.differing, a.zero & b.zero};
    case LLVMAdd: return sum_of(a, b);
    case LLVMMul: return (struct bits){other.differing, low_zeros(a) | low_zeros(b)};
    case LLVMShl: return shifts ? (struct bits){a.differing << shift, ~(~a.zero << shift)} : other;
    case LLVMLShr: return shifts ? (struct bits){a.differing >> shift, 0} : other;
    case LLVMICmp: return comparison_of(value, a, b);
    default: return other;
    }
}

static struct bits bits_of(const struct unit *unit, const struct map *varying, LLVMValueRef value,
                           unsigned depth)
{
    int64_t number;
    int axis = axis_of(value, PRIMITIVE_THREAD_INDEX);
    if (axis != NO_AXIS)
        return (struct bits){axis == 0 ? unit->wave_size - 1 : 0, 0};
    if (axis_of(value, PRIMITIVE_BLOCK_SIZE) == 0)
        return (struct bits){0, unit->wave_size - 1};
    if (integer_constant(value, &number))
        return (struct bits){0, ~(uint64_t)number};
    struct bits plain = map_get(varying, value) ? unknown : (struct bits){0};
    if (!LLVMIsAInstruction(value) || !is_integer(LLVMTypeOf(value)) || depth == DEEPEST ||
        type_bits(unit, LLVMTypeOf(value)) > MOST_BITS)
        return plain;
    if (LLVMIsAZExtInst(value))
        return bits_of(unit, varying, LLVMGetOperand(value, 0), depth + 1);
    if (LLVMIsABinaryOperator(value) ||
        (LLVMIsAICmpInst(value) &&
         type_bits(unit, LLVMTypeOf(LLVMGetOperand(value, 0))) <= MOST_BITS))
        return operation_of(value, bits_of(unit, varying, LLVMGetOperand(value, 0), depth + 1),
                            bits_of(unit, varying, LLVMGetOperand(value, 1), depth + 1));
    if (!LLVMIsASelectInst(value) && !LLVMIsACastInst(value))
        return plain;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (bits_of(unit, varying, LLVMGetOperand(value, i), depth + 1).differing)
            return plain;
    return (struct bits){0};
}

bool is_same_in_row(const struct unit *unit, const struct map *varying, LLVMValueRef condition)
{
    return !bits_of(unit, varying, condition, 0).differing;
}
