/* Marks the loops in which a wave must give way to the others.
 *
 * The chip does not cache coherent host memory, so a loop whose end depends on any load may be
 * polling the host. That alone does not count as waiting, since most loops over data are so. It
 * does if a barrier keeps the loads in the loop, and the loop only rereads the same global
 * addresses. */
#include "compiler/ir/waits.h"
#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/inspect.h"

void plan_waits(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    FOR_FUNCTIONS (function, unit->module) {
        struct analysis *analysis = map_get(&plan->analyses, function);
        for (unsigned i = 0; analysis && i < analysis->flow.count; i++) {
            const struct node *node = analysis->flow.nodes[i];
            if (!node_is_header(node) || !loop_ends_on_load(&analysis->flow, node))
                continue;
            analysis->courses[i].waits =
                loop_waits(&analysis->flow, node) ||
                (analysis->courses[i].barrier_below && loop_only_watches(&analysis->flow, node));
            plan->may_wait |= analysis->courses[i].waits;
            plan->may_poll = true;
        }
    }
}
