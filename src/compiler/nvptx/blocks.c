/* Changes of a function's blocks that several passes make. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

LLVMBasicBlockRef split_before(struct unit *unit, LLVMValueRef instruction)
{
    LLVMBasicBlockRef head = split_block_before(unit, instruction);
    LLVMBuildBr(unit->builder, LLVMGetInstructionParent(instruction));
    return head;
}

void build_moved(struct unit *unit, LLVMValueRef instruction)
{
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilderWithName(unit->builder, instruction, name_of(instruction));
}

LLVMBasicBlockRef open_entry(struct unit *unit, LLVMValueRef function)
{
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(function);
    LLVMBasicBlockRef entry = LLVMInsertBasicBlockInContext(unit->context, start, "entry");
    LLVMPositionBuilderAtEnd(unit->builder, entry);
    for (LLVMValueRef i = LLVMGetFirstInstruction(start), next; i; i = next) {
        next = LLVMGetNextInstruction(i);
        if (LLVMIsAAllocaInst(i) && LLVMIsAConstant(LLVMGetOperand(i, 0)))
            build_moved(unit, i);
    }
    return start;
}

LLVMValueRef build_chain_copy(struct unit *unit, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return value;
    LLVMValueRef copy = LLVMInstructionClone(value);
    LLVMSetOperand(copy, 0, build_chain_copy(unit, LLVMGetOperand(value, 0)));
    LLVMInsertIntoBuilder(unit->builder, copy);
    return copy;
}

static LLVMValueRef copy_of(const struct map *copies, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(copies, value);
    return copy ? copy : value;
}

static LLVMBasicBlockRef copy_of_block(const struct map *copies, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(copy_of(copies, LLVMBasicBlockAsValue(block)));
}

static void connect_copy(const struct map *copies, LLVMValueRef original)
{
    LLVMValueRef copy = copy_of(copies, original);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(original); i++) {
        LLVMValueRef operand = copy_of(copies, LLVMGetOperand(original, i));
        if (LLVMIsAPHINode(original)) {
            LLVMBasicBlockRef from = copy_of_block(copies, LLVMGetIncomingBlock(original, i));
            LLVMAddIncoming(copy, &operand, &from, 1);
        } else {
            LLVMSetOperand(copy, i, operand);
        }
    }
}

LLVMBasicBlockRef copy_body(struct unit *unit, LLVMValueRef function, struct map *copies)
{
    LLVMBasicBlockRef first = LLVMGetNextBasicBlock(LLVMGetEntryBasicBlock(function));
    LLVMBasicBlockRef block = first;
    value_list originals = {0};
    for (unsigned left = LLVMCountBasicBlocks(function) - 1; left > 0; left--) {
        LLVMBasicBlockRef twin = LLVMAppendBasicBlockInContext(unit->context, function, "copy");
        MAP_PUT(copies, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(twin));
        LLVMPositionBuilderAtEnd(unit->builder, twin);
        FOR_BLOCK (original, block) {
            if (map_get(copies, original))
                continue;
            LLVMValueRef copy;
            if (LLVMIsAPHINode(original)) {
                copy = LLVMBuildPhi(unit->builder, LLVMTypeOf(original), "");
            } else {
                copy = LLVMInstructionClone(original);
                LLVMInsertIntoBuilder(unit->builder, copy);
            }
            MAP_PUT(copies, original, copy);
            PUSH(&originals, original);
        }
        block = LLVMGetNextBasicBlock(block);
    }
    for (size_t i = 0; i < originals.count; i++)
        connect_copy(copies, originals.items[i]);
    array_free(&originals);
    return copy_of_block(copies, first);
}

void mark_second_likely(const struct unit *unit, LLVMValueRef branch)
{
    enum { OFTEN = 2000 };
    static const char name[] = "branch_weights";
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(unit->context, name, sizeof name - 1),
                                 LLVMValueAsMetadata(const_int(unit, 32, 1)),
                                 LLVMValueAsMetadata(const_int(unit, 32, OFTEN))};
    LLVMMetadataRef node = LLVMMDNodeInContext2(unit->context, weights, COUNT_OF(weights));
    LLVMSetMetadata(branch, metadata_kind(branch, "prof"),
                    LLVMMetadataAsValue(unit->context, node));
}

void add_rare_case(struct unit *unit, LLVMValueRef usual, LLVMValueRef condition, LLVMValueRef rare)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef join = LLVMGetInstructionParent(usual);
    split_block_before(unit, usual);
    LLVMBasicBlockRef sides[] = {LLVMInsertBasicBlockInContext(unit->context, join, "rare"),
                                 LLVMInsertBasicBlockInContext(unit->context, join, "usual")};
    LLVMValueRef cases[] = {rare, usual};
    mark_second_likely(unit, LLVMBuildCondBr(builder, condition, sides[0], sides[1]));
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        LLVMPositionBuilderAtEnd(builder, sides[i]);
        build_moved(unit, cases[i]);
        LLVMBuildBr(builder, join);
    }
    if (!LLVMGetFirstUse(usual))
        return;
    build_before(unit, LLVMGetFirstInstruction(join));
    LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(usual), "");
    LLVMReplaceAllUsesWith(usual, result);
    LLVMAddIncoming(result, cases, sides, COUNT_OF(sides));
}

void build_plain_flow(struct unit *unit, LLVMValueRef function, struct flow *flow)
{
    unit_run_llvm_on(unit, function, "unreachableblockelim,lower-switch,mergereturn");
    make_reducible(unit, function);
    unit_run_llvm_on(unit, function, "loop-simplify,break-crit-edges,lcssa");
    flow_build(flow, function);
}
