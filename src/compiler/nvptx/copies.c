/* LLVM copies a struct such as float4 eight bytes at a time, however it is aligned, and leaves one
 * in local memory if it is only ever copied whole. As vectors of sixteen bytes, such copies take
 * half the instructions, and their local variables become registers. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

enum { TARGET, SOURCE, SIZE };
enum { WIDEST = 16, WORDS = 4, MOST_PARTS = 8 };

/* An argument has no place in memory until it is given one. */
static bool allows_widest(LLVMValueRef copy, unsigned side)
{
    return operand_alignment(copy, side) >= WIDEST &&
           !is_parameter_with(base_object(LLVMGetOperand(copy, side)), "byval");
}

static LLVMValueRef build_place(struct unit *unit, LLVMValueRef copy, unsigned side, int64_t part)
{
    LLVMValueRef start = LLVMGetOperand(copy, side);
    return part ? build_byte_offset(unit, start, const_int(unit, 32, part * WIDEST)) : start;
}

/* All loads come first, as a move needs. */
static void widen(struct unit *unit, LLVMValueRef copy, int64_t count)
{
    LLVMTypeRef type = LLVMVectorType(int_type(unit, 32), WORDS);
    LLVMValueRef parts[MOST_PARTS];
    build_before(unit, copy);
    for (int64_t i = 0; i < count; i++) {
        parts[i] = LLVMBuildLoad2(unit->builder, type, build_place(unit, copy, SOURCE, i), "");
        LLVMSetAlignment(parts[i], WIDEST);
    }
    for (int64_t i = 0; i < count; i++)
        LLVMSetAlignment(
            LLVMBuildStore(unit->builder, parts[i], build_place(unit, copy, TARGET, i)), WIDEST);
    LLVMInstructionEraseFromParent(copy);
}

bool widen_copies_in(struct unit *unit, LLVMValueRef function)
{
    bool changed = false;
    FOR_INSTRUCTIONS (copy, function) {
        int64_t size;
        if (!(LLVMIsAMemCpyInst(copy) || LLVMIsAMemMoveInst(copy)) || is_volatile_transfer(copy) ||
            !integer_constant(LLVMGetOperand(copy, SIZE), &size))
            continue;
        if (size % WIDEST == 0 && (uint64_t)size / WIDEST <= MOST_PARTS &&
            allows_widest(copy, TARGET) && allows_widest(copy, SOURCE)) {
            widen(unit, copy, size / WIDEST);
            changed = true;
        }
    }
    return changed;
}

bool nvptx_widen_copies(struct unit *unit)
{
    bool changed = false;
    FOR_FUNCTIONS (function, unit->module)
        changed |= widen_copies_in(unit, function);
    return changed;
}
