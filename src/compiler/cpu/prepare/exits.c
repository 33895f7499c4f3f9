/* A barrier waits for the threads that leave, so their way must come first in the flow tree. */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static void turn_round(struct unit *unit, const struct node *node)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    build_before(unit, branch);
    LLVMSetCondition(branch, LLVMBuildNot(unit->builder, LLVMGetCondition(branch), ""));
    LLVMSetSuccessor(branch, 0, node->successors.items[1]->block);
    LLVMSetSuccessor(branch, 1, node->successors.items[0]->block);
}

static void put_exits_first_in(struct unit *unit, LLVMValueRef function)
{
    struct flow flow;
    flow_build(&flow, function);
    struct course *courses = find_barriers(&flow);
    for (unsigned i = 0; i < flow.count; i++) {
        const struct node *node = flow.nodes[i];
        if (node->successors.count != 2 ||
            !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(node->block)))
            continue;
        const struct node *first = node->successors.items[0], *second = node->successors.items[1];
        if (courses[first->index].barrier_ahead && !courses[second->index].barrier_ahead)
            turn_round(unit, node);
    }
    free(courses);
}

void put_exits_first(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            put_exits_first_in(unit, function);
}
