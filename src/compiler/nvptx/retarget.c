/* Changes the module's triple and data layout, and keeps everything where amdgcn's put it. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>
#include <string.h>

/* The two data layouts align 128-bit integers differently, which can move a field. */
static void pin_offsets(struct unit *unit, LLVMValueRef gep)
{
    struct gep before = gep_terms(unit->layout, gep);
    struct gep after = gep_terms(LLVMGetModuleDataLayout(unit->module), gep);
    bool same = before.constant == after.constant;
    for (unsigned i = 0; i < before.count; i++)
        same &= before.terms[i].scale == after.terms[i].scale;
    if (!same) {
        LLVMValueRef sum = const_int(unit, 64, before.constant);
        for (unsigned i = 0; i < before.count; i++) {
            LLVMValueRef index =
                LLVMBuildIntCast2(unit->builder, before.terms[i].index, LLVMTypeOf(sum), true, "");
            index =
                LLVMBuildMul(unit->builder, index, const_int(unit, 64, before.terms[i].scale), "");
            sum = LLVMBuildAdd(unit->builder, sum, index, "");
        }
        replace_instruction(gep, build_byte_offset(unit, LLVMGetOperand(gep, 0), sum));
    }
    free(before.terms);
    free(after.terms);
}

/* LLVM's code generator merges the allocations of a block that are made at run time, if it sees
 * that their sizes are the same. */
static LLVMValueRef build_count(struct unit *unit, LLVMValueRef variable)
{
    static char text[] = "mov.u32 $0, $1;", constraints[] = "=r,r";
    LLVMValueRef count = LLVMGetOperand(variable, 0);
    if (is_fixed_variable(variable))
        return count;
    LLVMTypeRef word = int_type(unit, 32), type = LLVMFunctionType(word, TYPES(word), false);
    LLVMValueRef copy = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints),
                                         true, false, 0, false);
    count = LLVMBuildIntCast2(unit->builder, count, word, false, "");
    return LLVMBuildCall2(unit->builder, type, copy, VALUES(count), "");
}

/* Left in amdgcn's private space, a variable assembles and then faults. */
static void remake_variable(struct unit *unit, LLVMValueRef old)
{
    LLVMValueRef variable =
        LLVMBuildArrayAlloca(unit->builder, LLVMGetAllocatedType(old), build_count(unit, old), "");
    LLVMSetAlignment(variable, LLVMGetAlignment(old));
    LLVMValueRef private = LLVMBuildPointerCast(unit->builder, variable, LLVMTypeOf(old), "");
    for (LLVMUseRef use = LLVMGetFirstUse(old), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef user = LLVMGetUser(use);
        bool starts = calls(user, "llvm.lifetime.start");
        if (!starts && !calls(user, "llvm.lifetime.end"))
            continue;
        build_before(unit, user);
        build_intrinsic(unit, starts ? "llvm.lifetime.start" : "llvm.lifetime.end",
                        TYPES(pointer_type(unit)), VALUES(variable));
        LLVMInstructionEraseFromParent(user);
    }
    LLVMReplaceAllUsesWith(old, private);
}

/* These name amdgcn's private space, and NVPTX has them only for flat pointers. */
static void remake_stack_call(struct unit *unit, LLVMValueRef call)
{
    LLVMTypeRef flat = pointer_type(unit);
    LLVMValueRef saved = NULL;
    if (calls(call, "llvm.stacksave")) {
        saved = build_intrinsic(unit, "llvm.stacksave", TYPES(flat), NONE);
        saved = LLVMBuildPointerCast(unit->builder, saved, LLVMTypeOf(call), "");
    } else {
        LLVMValueRef top = LLVMBuildPointerCast(unit->builder, LLVMGetOperand(call, 0), flat, "");
        build_intrinsic(unit, "llvm.stackrestore", TYPES(flat), VALUES(top));
    }
    replace_instruction(call, saved);
}

/* The driver's compiler takes one address for another where allocations follow each other. */
static void keep_allocating_loops_rolled(struct unit *unit, LLVMValueRef function)
{
    struct flow flow = {0};
    FOR_INSTRUCTIONS (variable, function) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(variable);
        if (!LLVMIsAAllocaInst(variable) || block == LLVMGetEntryBasicBlock(function))
            continue;
        if (!flow.count)
            flow_build(&flow, function);
        const struct node *node = flow_node(&flow, block);
        for (const struct node *loop = node ? node->loop : NULL; loop; loop = loop->outer)
            for (size_t i = 0; i < loop->predecessors.count; i++)
                if (subtree_holds(loop, loop->predecessors.items[i]))
                    keep_rolled(unit,
                                LLVMGetBasicBlockTerminator(loop->predecessors.items[i]->block));
    }
}

void nvptx_adopt_target(struct unit *unit)
{
    LLVMTargetMachineRef machine = nvptx_plan(unit)->machine;
    unit->machine = machine;
    LLVMSetTarget(unit->module, LLVMGetTargetMachineTriple(machine));
    LLVMSetModuleDataLayout(unit->module, LLVMCreateTargetDataLayout(machine));
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            build_before(unit, instruction);
            if (LLVMIsAGetElementPtrInst(instruction))
                pin_offsets(unit, instruction);
            else if (calls(instruction, "llvm.stacksave") ||
                     calls(instruction, "llvm.stackrestore"))
                remake_stack_call(unit, instruction);
        }
        keep_allocating_loops_rolled(unit, function);
    }
}

void nvptx_adopt_locals(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        value_list variables = {0};
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMIsAAllocaInst(instruction) && space_of(instruction) == SPACE_PRIVATE)
                PUSH(&variables, instruction);
        for (size_t i = 0; i < variables.count; i++) {
            build_before(unit, variables.items[i]);
            remake_variable(unit, variables.items[i]);
            LLVMInstructionEraseFromParent(variables.items[i]);
        }
        array_free(&variables);
    }
}
