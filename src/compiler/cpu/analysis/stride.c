/* Guesses how a value that has no provable shape steps from lane to lane: i % n mostly steps as i
 * does, and i / n mostly not at all. An access checks the guess before it relies on it, so a wrong
 * one costs only time. */
#include "compiler/cpu/analysis/analysis.h"

#include "compiler/ir/inspect.h"

int64_t merge_strides(int64_t a, int64_t b)
{
    /* Of an index and the limit that it is clamped to, the index is the likely one. */
    return a == b || b == 0 ? a : a == 0 ? b : NO_STRIDE;
}

int64_t add_strides(int64_t sum, int64_t stride, int64_t scale)
{
    int64_t product;
    if (sum == NO_STRIDE || stride == NO_STRIDE ||
        __builtin_mul_overflow(stride, scale, &product) ||
        __builtin_add_overflow(sum, product, &sum))
        return NO_STRIDE;
    return sum;
}

static int64_t operand_stride(const struct analysis *analysis, LLVMValueRef instruction, unsigned i)
{
    if (i >= (unsigned)LLVMGetNumOperands(instruction))
        return 0;
    return shape_of(analysis, LLVMGetOperand(instruction, i)).stride;
}

static int64_t gep_stride(const struct analysis *analysis, LLVMValueRef gep)
{
    struct gep terms = gep_terms(analysis->plan->layout, gep);
    int64_t sum = operand_stride(analysis, gep, 0);
    for (unsigned i = 0; i < terms.count; i++)
        sum =
            add_strides(sum, shape_of(analysis, terms.terms[i].index).stride, terms.terms[i].scale);
    return sum;
}

static bool is_clamp(LLVMValueRef call)
{
    return calls(call, "llvm.smin") || calls(call, "llvm.smax") || calls(call, "llvm.umin") ||
           calls(call, "llvm.umax") || calls(call, "llvm.abs") || calls(call, "llvm.usub.sat");
}

int64_t likely_stride(const struct analysis *analysis, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!is_integer(type) && !is_pointer(type))
        return NO_STRIDE;
    int64_t a = operand_stride(analysis, instruction, 0);
    int64_t b = operand_stride(analysis, instruction, 1), number = 0;
    bool constant = LLVMGetNumOperands(instruction) > 1 &&
                    integer_constant(LLVMGetOperand(instruction, 1), &number);
    bool unit_step = (a == 1 || a == -1) && b == 0;
    /* A divisor that is not known is most likely the length of a row. */
    bool short_step = constant ? unit_step : a >= -16 && a <= 16 && b == 0;
    bool small = constant && number > 0 && number < 2 * (int64_t)analysis->plan->lanes - 1;
    switch (opcode_of(instruction)) {
    case LLVMAdd:
    case LLVMOr: return add_strides(a, b, 1);
    case LLVMSub: return add_strides(a, b, -1);
    case LLVMMul: return constant ? add_strides(0, a, number) : a || b ? NO_STRIDE : 0;
    case LLVMShl:
        return constant && number < 32 ? add_strides(0, a, 1LL << number) : a || b ? NO_STRIDE : 0;
    case LLVMUDiv:
    case LLVMSDiv: return (!a && !b) || (short_step && !small) ? 0 : NO_STRIDE;
    case LLVMLShr:
    case LLVMAShr: return (!a && !b) || (unit_step && !(constant && number < 4)) ? 0 : NO_STRIDE;
    case LLVMURem:
    case LLVMSRem: return b || (a && small) ? NO_STRIDE : a;
    case LLVMAnd:
        if (constant && !(number & 1))
            return !a || (unit_step && !(number & 15)) ? 0 : NO_STRIDE;
        return a && small ? NO_STRIDE : merge_strides(a, b);
    case LLVMXor: return a && small ? NO_STRIDE : merge_strides(a, b);
    case LLVMSelect: return merge_strides(b, operand_stride(analysis, instruction, 2));
    case LLVMGetElementPtr: return gep_stride(analysis, instruction);
    case LLVMLoad: return a ? NO_STRIDE : 0;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
    case LLVMFreeze: return a;
    default: return is_clamp(instruction) ? merge_strides(a, b) : NO_STRIDE;
    }
}
