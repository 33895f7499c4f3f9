/* Which nodes hold a barrier, lie above one, or lead to one. */
#include "compiler/cpu/analysis/analysis.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

static void mark_barrier_ahead(struct course *courses, const struct node *node)
{
    if (courses[node->index].barrier_ahead)
        return;
    courses[node->index].barrier_ahead = true;
    for (size_t p = 0; p < node->predecessors.count; p++)
        mark_barrier_ahead(courses, node->predecessors.items[p]);
}

struct course *find_barriers(const struct flow *flow)
{
    struct course *courses = ALLOCATE(struct course, flow->count);
    for (unsigned i = flow->count; i-- > 0;) {
        const struct node *node = flow->nodes[i];
        struct course *course = &courses[i];
        FOR_BLOCK (instruction, node->block)
            course->barrier |= is_barrier(instruction);
        if (course->barrier)
            mark_barrier_ahead(courses, node);
        course->barrier_below |= course->barrier;
        if (node->parent)
            courses[node->parent->index].barrier_below |= course->barrier_below;
    }
    return courses;
}
