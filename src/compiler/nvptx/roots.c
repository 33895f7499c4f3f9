/* LLVM takes a square root for one quick instruction, and so computes it before it selects. A
 * correctly rounded one is long, and longer still for the zeros and negative numbers that a
 * program's branch keeps from it. This pass puts the branch back. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

/* Operations between the root and the selection. */
enum { MOST_DEPTH = 3 };

bool is_exact_root(LLVMValueRef value)
{
    if (calls(value, "llvm.sqrt.f32"))
        return !(LLVMGetFastMathFlags(value) & LLVMFastMathApproxFunc);
    return calls(value, "llvm.sqrt.f64");
}

/* Whether it is arithmetic that nothing needs but one user in that block. */
static bool can_sink(LLVMValueRef value, LLVMBasicBlockRef block)
{
    bool computes = LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
                    opcode_of(value) == LLVMFNeg || is_exact_root(value);
    return computes && LLVMGetInstructionParent(value) == block &&
           !LLVMGetNextUse(LLVMGetFirstUse(value));
}

static bool needs_root(LLVMValueRef value, LLVMBasicBlockRef block, unsigned depth)
{
    if (depth > MOST_DEPTH || !can_sink(value, block))
        return false;
    bool needs = is_exact_root(value);
    for (unsigned i = 0; !needs && i < operand_count(value); i++)
        needs = needs_root(LLVMGetOperand(value, i), block, depth + 1);
    return needs;
}

/* LLVM leaves NVIDIA's own intrinsic under its branch. */
static void pin_root(struct unit *unit, LLVMValueRef root)
{
    const char *name = "llvm.nvvm.sqrt.rn.d";
    if (LLVMGetTypeKind(LLVMTypeOf(root)) == LLVMFloatTypeKind)
        name =
            nvptx_plan(unit)->flushes_denormals ? "llvm.nvvm.sqrt.rn.ftz.f" : "llvm.nvvm.sqrt.rn.f";
    replace_instruction(root, build_intrinsic(unit, name, NONE, VALUES(LLVMGetOperand(root, 0))));
}

/* Moves the roots that `value` needs to the builder's place, with what lies between. */
static void sink(struct unit *unit, LLVMValueRef value, LLVMBasicBlockRef from, unsigned depth)
{
    if (!needs_root(value, from, depth))
        return;
    for (unsigned i = 0; i < operand_count(value); i++)
        sink(unit, LLVMGetOperand(value, i), from, depth + 1);
    if (is_exact_root(value))
        pin_root(unit, value);
    else
        build_moved(unit, value);
}

static void branch(struct unit *unit, LLVMValueRef select)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef join = LLVMGetInstructionParent(select);
    LLVMBasicBlockRef head = split_block_before(unit, select);
    LLVMBasicBlockRef arms[] = {LLVMInsertBasicBlockInContext(unit->context, join, "then"),
                                LLVMInsertBasicBlockInContext(unit->context, join, "else")};
    LLVMBuildCondBr(builder, LLVMBuildFreeze(builder, LLVMGetOperand(select, 0), ""), arms[0],
                    arms[1]);
    for (unsigned i = 0; i < COUNT_OF(arms); i++) {
        LLVMPositionBuilderAtEnd(builder, arms[i]);
        sink(unit, LLVMGetOperand(select, i + 1), head, 0);
        LLVMBuildBr(builder, join);
    }
    LLVMValueRef values[] = {LLVMGetOperand(select, 1), LLVMGetOperand(select, 2)};
    build_before(unit, select);
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(select), "");
    LLVMAddIncoming(phi, values, arms, COUNT_OF(arms));
    replace_instruction(select, phi);
}

static bool selects_root(LLVMValueRef instruction)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    return LLVMIsASelectInst(instruction) && !is_composite(LLVMTypeOf(instruction)) &&
           (needs_root(LLVMGetOperand(instruction, 1), block, 0) ||
            needs_root(LLVMGetOperand(instruction, 2), block, 0));
}

void nvptx_branch_around_roots(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (selects_root(instruction))
                branch(unit, instruction);
}
