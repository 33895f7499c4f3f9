/* The driver's functions for graphs. A launch runs the latest node that is ready first, so that a
 * missing edge shows. With SIMULATOR_SHOW_GRAPHS set, what a test may want to see is printed. */
#include "machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define DECLARE(name, version, ...) int name##version(__VA_ARGS__);
DRIVER_FUNCTIONS(DECLARE)
DRIVER_LATER_FUNCTIONS(DECLARE)

enum work_kind { EMPTY, KERNEL, COPY, FILL, VALUE, RECORD, WAIT };

struct work {
    enum work_kind kind;
    bool cooperative;
    union {
        struct driver_launch launch; /* it owns the parameters */
        struct driver_copy copy;
        struct driver_fill fill;
        struct driver_value_step value;
        void *event;
    };
};

struct node {
    size_t place, dependency_count;
    ARRAY(size_t) dependents;
    struct work work;
};

/* An executable graph is a copy. */
struct graph {
    ARRAY(struct node *) nodes;
};

__attribute__((format(printf, 1, 2))) static void show(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (getenv("SIMULATOR_SHOW_GRAPHS"))
        vprintf(format, arguments);
    va_end(arguments);
}

static const struct function *function_of(const struct work *work)
{
    return ((const struct kernel *)work->launch.function)->function;
}

static struct work copy_work(struct work work)
{
    if (work.kind != KERNEL)
        return work;
    const struct function *function = function_of(&work);
    void **given = work.launch.parameters;
    work.launch.parameters = allocate(function->parameters.count * sizeof *given);
    for (size_t i = 0; i < function->parameters.count; i++) {
        size_t size = function->parameters.items[i].size;
        work.launch.parameters[i] = memcpy(allocate(size), given[i], size);
    }
    return work;
}

static void free_work(const struct work *work)
{
    if (work->kind != KERNEL)
        return;
    for (size_t i = 0; i < function_of(work)->parameters.count; i++)
        free(work->launch.parameters[i]);
    free(work->launch.parameters);
}

int cuGraphCreate(void **graph, unsigned flags)
{
    *graph = allocate(sizeof(struct graph));
    return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

int cuGraphDestroy(void *handle)
{
    struct graph *graph = handle;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        free_work(&graph->nodes.items[i]->work);
        array_free(&graph->nodes.items[i]->dependents);
        free(graph->nodes.items[i]);
    }
    array_free(&graph->nodes);
    free(graph);
    return CUDA_SUCCESS;
}

static int add(void **out, struct graph *graph, void *const *after, size_t count, struct work work)
{
    struct node *node = *out = allocate(sizeof *node);
    *node = (struct node){graph->nodes.count, count, .work = copy_work(work)};
    MUST(array_push(&graph->nodes, node));
    for (size_t i = 0; i < count; i++) {
        struct node *earlier = after[i];
        size_t known = earlier->dependents.count;
        MUST(!known || earlier->dependents.items[known - 1] != node->place);
        MUST(array_push(&earlier->dependents, node->place));
    }
    return CUDA_SUCCESS;
}

int cuGraphAddEmptyNode(DRIVER_NEW_NODE)
{
    return add(node, graph, after, count, (struct work){.kind = EMPTY});
}

int cuGraphAddKernelNode_v2(DRIVER_NEW_NODE, const struct driver_launch *launch)
{
    return add(node, graph, after, count, (struct work){KERNEL, .launch = *launch});
}

int cuGraphAddMemcpyNode(DRIVER_NEW_NODE, const struct driver_copy *copy, void *context)
{
    MUST(context);
    return add(node, graph, after, count, (struct work){COPY, .copy = *copy});
}

int cuGraphAddMemsetNode(DRIVER_NEW_NODE, const struct driver_fill *fill, void *context)
{
    MUST(context);
    return add(node, graph, after, count, (struct work){FILL, .fill = *fill});
}

int cuGraphAddBatchMemOpNode(DRIVER_NEW_NODE, const struct driver_value_batch *batch)
{
    MUST(batch->context && batch->count == 1);
    return add(node, graph, after, count, (struct work){VALUE, .value = *batch->steps});
}

int cuGraphAddEventRecordNode(DRIVER_NEW_NODE, void *event)
{
    return add(node, graph, after, count, (struct work){RECORD, .event = event});
}

int cuGraphAddEventWaitNode(DRIVER_NEW_NODE, void *event)
{
    return add(node, graph, after, count, (struct work){WAIT, .event = event});
}

int cuGraphKernelNodeSetAttribute(void *node, int which, const union driver_attribute *value)
{
    MUST(which == CU_LAUNCH_ATTRIBUTE_COOPERATIVE);
    ((struct node *)node)->work.cooperative = value->number;
    return CUDA_SUCCESS;
}

int cuGraphInstantiateWithFlags(void **exec, void *handle, unsigned long long flags)
{
    const struct graph *graph = handle;
    struct graph *copy = *exec = allocate(sizeof *copy);
    size_t edges = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct node *original = graph->nodes.items[i];
        struct node *node = allocate(sizeof *node);
        *node = (struct node){i, original->dependency_count, .work = copy_work(original->work)};
        for (size_t j = 0; j < original->dependents.count; j++)
            MUST(array_push(&node->dependents, original->dependents.items[j]));
        MUST(array_push(&copy->nodes, node));
        edges += node->dependency_count;
    }
    show("make %zu nodes and %zu edges\n", graph->nodes.count, edges);
    return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

int cuGraphExecDestroy(void *exec)
{
    show("destroy %zu nodes\n", ((struct graph *)exec)->nodes.count);
    return cuGraphDestroy(exec);
}

/* ---- Changes ---- */

static struct work *work_in(const struct graph *exec, const struct node *node)
{
    return &exec->nodes.items[node->place]->work;
}

static bool is_linear(const struct driver_copy *copy)
{
    return copy->height == 1 && copy->depth == 1;
}

/* It refuses what NVIDIA's manual says that the driver may. */
static int set_work(void *exec, const struct node *node, struct work fresh)
{
    struct work *old = work_in(exec, node);
    MUST(old->kind == fresh.kind);
    if ((old->kind == COPY && !(is_linear(&old->copy) && is_linear(&fresh.copy))) ||
        (old->kind == FILL &&
         (old->fill.rows != fresh.fill.rows || old->fill.count != fresh.fill.count)))
        return CUDA_ERROR_INVALID_VALUE;
    fresh.cooperative = old->cooperative;
    free_work(old);
    *old = copy_work(fresh);
    show("set node %zu\n", node->place);
    return CUDA_SUCCESS;
}

int cuGraphExecKernelNodeSetParams_v2(void *exec, void *node, const struct driver_launch *launch)
{
    return set_work(exec, node, (struct work){KERNEL, .launch = *launch});
}

int cuGraphExecMemcpyNodeSetParams(void *exec, void *node, const struct driver_copy *copy,
                                   void *context)
{
    MUST(context);
    return set_work(exec, node, (struct work){COPY, .copy = *copy});
}

int cuGraphExecMemsetNodeSetParams(void *exec, void *node, const struct driver_fill *fill,
                                   void *context)
{
    MUST(context);
    return set_work(exec, node, (struct work){FILL, .fill = *fill});
}

int cuGraphExecBatchMemOpNodeSetParams(void *exec, void *node,
                                       const struct driver_value_batch *batch)
{
    return set_work(exec, node, (struct work){VALUE, .value = *batch->steps});
}

int cuGraphExecEventRecordNodeSetEvent(void *exec, void *node, void *event)
{
    return set_work(exec, node, (struct work){RECORD, .event = event});
}

int cuGraphExecEventWaitNodeSetEvent(void *exec, void *node, void *event)
{
    return set_work(exec, node, (struct work){WAIT, .event = event});
}

/* ---- Capture, of nothing but 32-bit writes ---- */

static _Thread_local struct {
    void *graph;
    ARRAY(void *) ends;
    bool is_spoilt;
} capture;

int cuStreamBeginCaptureToGraph(void *stream, void *graph, void *const *after, const void *edges,
                                size_t count, int mode)
{
    (void)stream;
    MUST(!capture.graph && !edges && mode == CU_STREAM_CAPTURE_MODE_RELAXED);
    capture.graph = graph;
    for (size_t i = 0; i < count; i++)
        MUST(array_push(&capture.ends, after[i]));
    return CUDA_SUCCESS;
}

int cuStreamGetCaptureInfo_v3(void *stream, int *status, uint64_t *id, void **graph,
                              void *const **ends, const void **edges, size_t *count)
{
    (void)stream;
    MUST(capture.graph && !id && !graph);
    *status =
        capture.is_spoilt ? CU_STREAM_CAPTURE_STATUS_INVALIDATED : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    *ends = capture.ends.items;
    *edges = NULL;
    *count = capture.ends.count;
    return CUDA_SUCCESS;
}

int cuStreamEndCapture(void *stream, void **graph)
{
    (void)stream;
    MUST(capture.graph);
    *graph = capture.is_spoilt ? NULL : capture.graph;
    if (capture.is_spoilt)
        cuGraphDestroy(capture.graph);
    array_free(&capture.ends);
    memset(&capture, 0, sizeof capture);
    return *graph ? CUDA_SUCCESS : CUDA_ERROR_ILLEGAL_STATE;
}

int cuStreamQuery(void *stream)
{
    (void)stream;
    if (!capture.graph)
        return cuCtxSynchronize();
    capture.is_spoilt = true;
    return CUDA_ERROR_ILLEGAL_STATE;
}

static int capture_write(void *address, uint32_t value)
{
    void *node;
    add(&node, capture.graph, capture.ends.items, capture.ends.count,
        (struct work){VALUE, .value = {CU_STREAM_MEM_OP_WRITE_VALUE_32, address, value}});
    capture.ends.count = 0;
    MUST(array_push(&capture.ends, node));
    return CUDA_SUCCESS;
}

/* ---- Launches ---- */

int cuStreamWriteValue32_v2(void *stream, void *address, uint32_t value, unsigned flags)
{
    MUST(!flags);
    (void)stream;
    if (capture.graph)
        return capture_write(address, value);
    memcpy(address, &value, sizeof value);
    return CUDA_SUCCESS;
}

int cuStreamWriteValue64_v2(void *stream, void *address, uint64_t value, unsigned flags)
{
    MUST(!flags);
    (void)stream;
    memcpy(address, &value, sizeof value);
    return CUDA_SUCCESS;
}

static int run_kernel(const struct work *work, void *stream)
{
    const struct driver_launch *launch = &work->launch;
    const unsigned *grid = launch->grid, *block = launch->block;
    if (work->cooperative)
        return cuLaunchCooperativeKernel(launch->function, grid[0], grid[1], grid[2], block[0],
                                         block[1], block[2], launch->shared, stream,
                                         launch->parameters);
    return cuLaunchKernel(launch->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                          launch->shared, stream, launch->parameters, NULL);
}

static int run_fill(const struct driver_fill *fill)
{
    for (size_t row = 0; row < fill->rows; row++)
        for (size_t i = 0; i < fill->count; i++)
            memcpy((char *)fill->to + row * fill->pitch + i * fill->element_size, &fill->pattern,
                   fill->element_size);
    return CUDA_SUCCESS;
}

static int run_value(const struct driver_value_step *step, void *stream)
{
    switch (step->operation) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32:
        return cuStreamWaitValue32_v2(stream, step->address, (uint32_t)step->value, step->flags);
    case CU_STREAM_MEM_OP_WAIT_VALUE_64:
        return cuStreamWaitValue64_v2(stream, step->address, step->value, step->flags);
    case CU_STREAM_MEM_OP_WRITE_VALUE_32:
        return cuStreamWriteValue32_v2(stream, step->address, (uint32_t)step->value, 0);
    default: return cuStreamWriteValue64_v2(stream, step->address, step->value, 0);
    }
}

static int run(const struct work *work, void *stream)
{
    switch (work->kind) {
    case KERNEL: return run_kernel(work, stream);
    case COPY: return cuMemcpy3DAsync_v2(&work->copy, stream);
    case FILL: return run_fill(&work->fill);
    case VALUE: return run_value(&work->value, stream);
    case RECORD: return cuEventRecord(work->event, stream);
    default: return CUDA_SUCCESS;
    }
}

int cuGraphUpload(void *exec, void *stream)
{
    (void)stream;
    show("upload %zu nodes\n", ((struct graph *)exec)->nodes.count);
    return CUDA_SUCCESS;
}

int cuGraphLaunch(void *exec, void *stream)
{
    const struct graph *graph = exec;
    size_t *arrivals = allocate((graph->nodes.count + 1) * sizeof *arrivals);
    ARRAY(size_t) ready = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        MUST(graph->nodes.items[i]->dependency_count || array_push(&ready, i));
    show("launch %zu nodes\n", graph->nodes.count);
    int result = CUDA_SUCCESS;
    while (ready.count && result == CUDA_SUCCESS) {
        const struct node *node = graph->nodes.items[ready.items[--ready.count]];
        result = run(&node->work, stream);
        for (size_t i = 0; i < node->dependents.count; i++) {
            size_t next = node->dependents.items[i];
            if (++arrivals[next] == graph->nodes.items[next]->dependency_count)
                MUST(array_push(&ready, next));
        }
    }
    array_free(&ready);
    free(arrivals);
    return result;
}
