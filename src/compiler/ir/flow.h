/* A function's control flow as a tree, which LLVM's C API does not provide.
 *
 * The tree is the dominator tree, except that a block which leaves a loop hangs below the block
 * before that loop. A header's subtree is then exactly its loop, and the tree's preorder runs
 * every edge but the back edges forwards. Loops must be reducible; unreachable blocks have no
 * node. */
#ifndef ROSEHIP_COMPILER_IR_FLOW_H
#define ROSEHIP_COMPILER_IR_FLOW_H

#include "base/array.h"
#include "base/map.h"
#include "compiler/ir/unit.h"

struct node {
    LLVMBasicBlockRef block;
    unsigned index, end; /* the subtree is nodes[index] up to, but without, nodes[end] */
    struct node *parent, *dominator;
    struct node *loop;  /* the header of the innermost loop around it; a header's is itself */
    struct node *outer; /* of a header: the header of the next loop out */
    ARRAY(struct node *) successors, predecessors;
};

struct flow {
    struct node **nodes; /* in preorder */
    unsigned count;
    struct map by_block;
};

/* Needs a function with no switch and no unreachable block. */
void make_reducible(struct unit *unit, LLVMValueRef function);

void flow_build(struct flow *flow, LLVMValueRef function);
struct node *flow_node(const struct flow *flow, LLVMBasicBlockRef block);
bool flow_has_loop(const struct flow *flow);
bool node_dominates(const struct node *above, const struct node *below);

static inline bool node_is_header(const struct node *node)
{
    return node->loop == node;
}

static inline bool subtree_holds(const struct node *root, const struct node *node)
{
    return node->index >= root->index && node->index < root->end;
}

#endif
