#include "compiler/cpu/gang/choice.h"

#include "compiler/ir/inspect.h"

struct choice choice_begin(struct widener *w, LLVMValueRef condition)
{
    LLVMBasicBlockRef then = build_block(w->unit, "then");
    struct choice choice = {.other = build_block(w->unit, "else")};
    choice.branch = LLVMBuildCondBr(w->builder, condition, then, choice.other);
    LLVMPositionBuilderAtEnd(w->builder, then);
    return choice;
}

void choice_expect(struct widener *w, const struct choice *choice, bool likely)
{
    expect_branch(w->unit, choice->branch, likely);
}

void choice_narrow(struct widener *w, const struct choice *choice, LLVMValueRef condition)
{
    LLVMBasicBlockRef then = build_block(w->unit, "then");
    struct choice further = {.branch = LLVMBuildCondBr(w->builder, condition, then, choice->other)};
    choice_expect(w, &further, true);
    LLVMPositionBuilderAtEnd(w->builder, then);
}

void choice_else(struct widener *w, struct choice *choice)
{
    choice->first_end = LLVMGetInsertBlock(w->builder);
    LLVMPositionBuilderAtEnd(w->builder, choice->other);
}

void choice_end(struct widener *w, struct choice *choice, LLVMValueRef *first,
                const LLVMValueRef *second, unsigned count)
{
    if (!choice->first_end)
        choice_else(w, choice);
    LLVMBasicBlockRef ends[] = {choice->first_end, LLVMGetInsertBlock(w->builder)};
    LLVMBasicBlockRef after = build_block(w->unit, "after");
    for (int arm = 0; arm < 2; arm++) {
        LLVMPositionBuilderAtEnd(w->builder, ends[arm]);
        LLVMBuildBr(w->builder, after);
    }
    LLVMPositionBuilderAtEnd(w->builder, after);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef values[] = {first[i], second[i]};
        first[i] = LLVMBuildPhi(w->builder, LLVMTypeOf(first[i]), "");
        LLVMAddIncoming(first[i], values, ends, 2);
    }
}
