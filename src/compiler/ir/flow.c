/* Dominators are by Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". Until the
 * last step, a node's index is its place in reverse postorder. */
#include "compiler/ir/flow.h"

#include "compiler/ir/inspect.h"

struct node *flow_node(const struct flow *flow, LLVMBasicBlockRef block)
{
    return map_get(&flow->by_block, block);
}

bool node_dominates(const struct node *above, const struct node *below)
{
    while (below && below->index > above->index)
        below = below->dominator;
    return below == above;
}

/* Leaves the nodes in postorder. Later successors go first, so that `then` precedes `else`. */
static struct node *discover(struct flow *flow, LLVMBasicBlockRef block)
{
    struct node *node = flow_node(flow, block);
    if (node)
        return node;
    node = ALLOCATE(struct node, 1);
    node->block = block;
    MAP_PUT(&flow->by_block, block, node);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    unsigned count = LLVMGetNumSuccessors(terminator);
    for (unsigned i = count; i-- > 0;)
        discover(flow, LLVMGetSuccessor(terminator, i));
    for (unsigned i = 0; i < count; i++) {
        struct node *successor = flow_node(flow, LLVMGetSuccessor(terminator, i));
        PUSH(&node->successors, successor);
        PUSH(&successor->predecessors, node);
    }
    flow->nodes[flow->count++] = node;
    return node;
}

static struct node *common_dominator(struct node *a, struct node *b)
{
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* One round is enough where loops are reducible. */
static void find_dominators(struct flow *flow)
{
    for (unsigned i = 1; i < flow->count; i++) {
        struct node *node = flow->nodes[i];
        for (size_t p = 0; p < node->predecessors.count; p++) {
            struct node *from = node->predecessors.items[p];
            if (from->index < i)
                node->dominator = node->dominator ? common_dominator(node->dominator, from) : from;
        }
    }
}

/* Adds `node`, and all that leads to it from `header`, to that loop. Inner loops are known. */
static void claim(struct node *header, struct node *node)
{
    if (node->index < header->index)
        return;
    if (node->loop) {
        node = node->loop;
        while (node->outer)
            node = node->outer;
        if (node == header)
            return;
        node->outer = header;
    } else {
        node->loop = header;
    }
    for (size_t p = 0; p < node->predecessors.count; p++)
        claim(header, node->predecessors.items[p]);
}

static void find_loops(struct flow *flow)
{
    for (unsigned i = flow->count; i-- > 0;) {
        struct node *header = flow->nodes[i];
        for (size_t p = 0; p < header->predecessors.count; p++) {
            if (header->predecessors.items[p]->index >= i) {
                header->loop = header;
                claim(header, header->predecessors.items[p]);
            }
        }
    }
}

static bool in_loop(const struct node *node, const struct node *header)
{
    const struct node *loop = node->loop;
    while (loop && loop != header)
        loop = loop->outer;
    return loop != NULL;
}

static void arrange_tree(struct flow *flow)
{
    unsigned *size = ALLOCATE(unsigned, flow->count);
    for (unsigned i = flow->count; i-- > 1;) {
        struct node *node = flow->nodes[i], *parent = node->dominator;
        while (parent->loop && !in_loop(node, parent->loop))
            parent = parent->loop->dominator;
        node->parent = parent;
        size[parent->index] += ++size[i];
    }
    struct node **preorder = ALLOCATE(struct node *, flow->count);
    for (unsigned i = 0; i < flow->count; i++) {
        struct node *node = flow->nodes[i];
        node->index = node->parent ? node->parent->end : 0;
        node->end = node->index + 1;
        if (node->parent)
            node->parent->end += size[i];
        preorder[node->index] = node;
    }
    flow->nodes = preorder;
}

static void order_nodes(struct flow *flow, LLVMValueRef function)
{
    *flow = (struct flow){.nodes = ALLOCATE(struct node *, LLVMCountBasicBlocks(function))};
    discover(flow, LLVMGetEntryBasicBlock(function));
    for (unsigned i = 0; i < flow->count / 2; i++) {
        struct node *swapped = flow->nodes[i];
        flow->nodes[i] = flow->nodes[flow->count - 1 - i];
        flow->nodes[flow->count - 1 - i] = swapped;
    }
    for (unsigned i = 0; i < flow->count; i++)
        flow->nodes[i]->index = i;
    find_dominators(flow);
}

/* Every edge that runs backwards must go to a dominator. */
static bool is_reducible(LLVMValueRef function)
{
    struct flow flow;
    order_nodes(&flow, function);
    for (unsigned i = 0; i < flow.count; i++) {
        const struct node *node = flow.nodes[i];
        for (size_t s = 0; s < node->successors.count; s++)
            if (node->successors.items[s]->index <= i &&
                !node_dominates(node->successors.items[s], node))
                return false;
    }
    return true;
}

/* LLVM's pass loses phi values where one branch has two edges into a cycle and it redirects only
 * one of them, so each edge first gets a block of its own. */
void make_reducible(struct unit *unit, LLVMValueRef function)
{
    if (!is_reducible(function))
        unit_run_llvm_on(unit, function, "break-crit-edges,fix-irreducible");
}

void flow_build(struct flow *flow, LLVMValueRef function)
{
    order_nodes(flow, function);
    find_loops(flow);
    arrange_tree(flow);
}

bool flow_has_loop(const struct flow *flow)
{
    for (unsigned i = 0; i < flow->count; i++)
        if (node_is_header(flow->nodes[i]))
            return true;
    return false;
}
