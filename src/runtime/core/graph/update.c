/* Changes to an executable graph. */
#include "runtime/core/graph/exec.h"

#include "runtime/core/graph/timetable.h"

static void note_change(struct exec *exec, const struct node *node)
{
    if (exec->timetable && !timetable_refresh(exec->timetable, node))
        exec_forget_timetable(exec);
}

/* A program that captures each round anew changes few nodes, so the back end hears only of those.
 */
static void set_work(struct exec *exec, struct node *node, struct action *action,
                     struct kernel_attributes attributes)
{
    if (node->section && (node->attributes.cooperative != attributes.cooperative ||
                          !action_does_the_same(node->action, action)))
        node->version++;
    action_replace(&node->action, action);
    node->attributes = attributes;
    note_change(exec, node);
}

/* An update pairs the nodes of two graphs by their place in graph_order. It walks them twice: to
 * compare, and then to apply. */
struct update {
    struct exec *exec;
    bool applying;
    hipGraphNode_t culprit;
};

static bool same_dependencies(const node_list *old_order, const struct node *old,
                              const struct node *fresh)
{
    if (old->dependencies.count != fresh->dependencies.count)
        return false;
    uint64_t wanted = graph_new_mark();
    for (size_t i = 0; i < old->dependencies.count; i++)
        old->dependencies.items[i]->mark = wanted;
    for (size_t i = 0; i < fresh->dependencies.count; i++)
        if (old_order->items[fresh->dependencies.items[i]->index]->mark != wanted)
            return false;
    return true;
}

static hipGraphExecUpdateResult update_graph(struct update *update, struct graph *old,
                                             struct graph *fresh);

static hipGraphExecUpdateResult update_node(struct update *update, const node_list *old_order,
                                            struct node *old, const struct node *fresh)
{
    update->culprit = fresh->handle;
    if (update->applying) {
        set_work(update->exec, old, fresh->action, fresh->attributes);
    } else if (old->action->type != fresh->action->type) {
        return hipGraphExecUpdateErrorNodeTypeChanged;
    } else if (old->action->type == hipGraphNodeTypeKernel &&
               old->action->device != fresh->action->device) {
        return hipGraphExecUpdateErrorUnsupportedFunctionChange;
    } else if (!action_may_replace(old->action, fresh->action)) {
        return hipGraphExecUpdateErrorParametersChanged;
    } else if (!same_dependencies(old_order, old, fresh)) {
        return hipGraphExecUpdateErrorTopologyChanged;
    }
    return old->child ? update_graph(update, old->child, fresh->child) : hipGraphExecUpdateSuccess;
}

static hipError_t replace_user_objects(struct exec *exec, struct graph *old,
                                       const struct graph *fresh)
{
    if (old->user_objects.count || fresh->user_objects.count)
        exec_forget_timetable(exec);
    user_references before = old->user_objects;
    old->user_objects = (user_references){0};
    hipError_t error = user_references_copy(&old->user_objects, &fresh->user_objects);
    user_references_drop(&before);
    return error;
}

static hipGraphExecUpdateResult update_graph(struct update *update, struct graph *old,
                                             struct graph *fresh)
{
    if (old->node_count != fresh->node_count)
        return hipGraphExecUpdateErrorTopologyChanged;
    node_list old_order = {0}, fresh_order = {0};
    hipGraphExecUpdateResult result = hipGraphExecUpdateSuccess;
    if (graph_order(old, &old_order) != hipSuccess ||
        graph_order(fresh, &fresh_order) != hipSuccess ||
        (update->applying && replace_user_objects(update->exec, old, fresh) != hipSuccess))
        result = hipGraphExecUpdateError;
    for (size_t i = 0; result == hipGraphExecUpdateSuccess && i < old_order.count; i++)
        result = update_node(update, &old_order, old_order.items[i], fresh_order.items[i]);
    array_free(&old_order);
    array_free(&fresh_order);
    return result;
}

static hipGraphExecUpdateResult compare_and_apply(struct exec *exec, struct graph *old,
                                                  struct graph *fresh, hipGraphNode_t *out_culprit)
{
    struct update update = {.exec = exec};
    hipGraphExecUpdateResult result = update_graph(&update, old, fresh);
    *out_culprit = result == hipGraphExecUpdateSuccess ? NULL : update.culprit;
    if (result != hipGraphExecUpdateSuccess)
        return result;
    update.applying = true;
    return update_graph(&update, old, fresh);
}

hipGraphExecUpdateResult exec_update(struct exec *exec, struct graph *graph,
                                     hipGraphNode_t *out_culprit)
{
    return compare_and_apply(exec, exec->graph, graph, out_culprit);
}

hipError_t exec_set_action(struct exec *exec, struct node *node, struct action *action)
{
    if (node->child) {
        hipGraphNode_t culprit;
        /* ROCm's code for a child of another shape. */
        return compare_and_apply(exec, node->child, action->child, &culprit) ==
                       hipGraphExecUpdateSuccess
                   ? hipSuccess
                   : hipErrorUnknown;
    }
    if (!action_may_patch(node->action, action))
        return hipErrorInvalidValue;
    set_work(exec, node, action, node->attributes);
    return hipSuccess;
}

void exec_set_enabled(struct exec *exec, struct node *node, bool enabled)
{
    if (!enabled && action_native_call(node->action))
        node->version++; /* see node_suits_section */
    node->disabled = !enabled;
    note_change(exec, node);
}
