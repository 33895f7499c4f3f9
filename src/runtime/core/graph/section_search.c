/* A section starts when all that its first nodes depend on has ended, and what depends on any of
 * its nodes waits for all of them. That must order nothing that the graph leaves free: a host node
 * may be waiting for a kernel beside it. So a section is entered at one node, or at the graph's
 * roots, and it is left at one node that follows all the others, or not at all. The search grows a
 * set of nodes in dependency order, and keeps the largest that had this form. */
#include "runtime/core/graph/sections.h"

enum {
    /* Among replayed nodes, a section with less work than this is not worth making. */
    LEAST_WORK = 2,
    /* The time that NVIDIA's driver takes to instantiate a wide graph grows with its square. */
    MOST_WORK = 1 << 14,
    /* The searches of a graph look at this many nodes in vain for each that it has, at most. */
    PATIENCE_PER_NODE = 8,
};

struct candidate {
    bool is_eligible;
    size_t work;
    size_t arrivals; /* its dependencies that the search with its mark has passed */
};

struct section_search {
    const node_list *order;
    node_list members;
    size_t patience;
    bool has_tried_roots;
    struct candidate candidates[]; /* by place in the order */
};

/* Returns whether a section can hold the node, and adds its work to *work. */
static bool weigh(const struct node *node, const struct device *device, size_t *work)
{
    if (!node_suits_section(node, device))
        return false;
    *work += node->action->command_count;
    for (const struct node *inner = node->child ? node->child->first : NULL; inner;
         inner = inner->next)
        if (!weigh(inner, device, work))
            return false;
    return true;
}

struct section_search *section_search_begin(const node_list *order, struct device *device)
{
    struct section_search *search =
        calloc(1, sizeof *search + order->count * sizeof *search->candidates);
    if (!search || !array_reserve(&search->members, order->count)) {
        free(search);
        return NULL;
    }
    search->order = order;
    for (size_t place = 0; place < order->count; place++) {
        struct candidate *candidate = &search->candidates[place];
        candidate->is_eligible =
            weigh(order->items[place], device, &candidate->work) && candidate->work <= MOST_WORK;
    }
    search->patience = PATIENCE_PER_NODE * order->count;
    return search;
}

void section_search_end(struct section_search *search)
{
    if (search)
        array_free(&search->members);
    free(search);
}

/* Adds the dependents of a member that have no other dependency left. Returns false if one of its
 * dependents can never be a member, so that the section must end here or earlier. */
static bool admit_dependents(struct section_search *search, const struct node *member,
                             uint64_t mark)
{
    for (size_t i = 0; i < member->dependents.count; i++) {
        struct node *node = member->dependents.items[i];
        struct candidate *candidate = &search->candidates[node->index];
        if (!candidate->is_eligible)
            return false;
        candidate->arrivals = node->mark == mark ? candidate->arrivals + 1 : 1;
        node->mark = mark;
        if (candidate->arrivals == node->dependencies.count)
            search->members.items[search->members.count++] = node;
    }
    return true;
}

/* The members go in as the entries, and come out as the largest section that has them all. If there
 * is none, no member is left. */
static void grow(struct section_search *search)
{
    node_list *members = &search->members;
    const size_t entry_count = members->count;
    const uint64_t mark = graph_new_mark();
    size_t passed = 0, kept = 0, open_edges = 0, work = 0;
    bool has_dead_end = false;
    while (passed < members->count && passed - kept <= search->patience) {
        const struct node *node = members->items[passed++];
        work += search->candidates[node->index].work;
        if (work > MOST_WORK)
            break;
        open_edges += node->dependents.count;
        if (passed > entry_count)
            open_edges -= node->dependencies.count;
        has_dead_end |= node->dependents.count == 0;
        bool is_only_exit = !has_dead_end && open_edges == node->dependents.count;
        if (passed >= entry_count && (is_only_exit || open_edges == 0))
            kept = passed;
        if (!admit_dependents(search, node, mark))
            break;
    }
    size_t in_vain = passed - kept;
    search->patience -= in_vain < search->patience ? in_vain : search->patience;
    members->count = kept;
}

/* The roots come first in the order. */
static void enter_at_roots(struct section_search *search)
{
    const node_list *order = search->order;
    for (size_t place = 0; place < order->count && !order->items[place]->dependencies.count;
         place++)
        if (search->candidates[place].is_eligible)
            search->members.items[search->members.count++] = order->items[place];
    search->has_tried_roots = true;
}

const node_list *section_search_from(struct section_search *search, struct node *first)
{
    node_list *members = &search->members;
    if (!search->candidates[first->index].is_eligible)
        return NULL;
    members->count = 0;
    if (!search->has_tried_roots) {
        enter_at_roots(search);
        grow(search);
    }
    if (members->count == 0) {
        members->items[members->count++] = first;
        grow(search);
    }
    size_t work = 0;
    for (size_t i = 0; i < members->count; i++) {
        struct candidate *candidate = &search->candidates[members->items[i]->index];
        candidate->is_eligible = false;
        work += candidate->work;
    }
    bool is_whole_graph = members->count == search->order->count;
    return work >= (is_whole_graph ? 1 : LEAST_WORK) ? members : NULL;
}
