/* The nodes of a graph of the driver's: one for each operation. The device's context is current. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_GRAPH_NODES_H
#define ROSEHIP_RUNTIME_NVIDIA_GRAPH_NODES_H

#include "runtime/nvidia/operation.h"

struct gpu_node {
    void *handle; /* a library's call may be many nodes, and then this follows them all */
    enum operation_kind kind;
    struct event *event; /* retained, in a record or a wait */
    /* Of a cooperative launch. A grid leaves its barrier ready for the next, and the driver runs
     * the launches of a graph one after another, so this is written only once. */
    void *grid_state;
    uint64_t grid_threads;
};

/* Where a new node goes. */
struct gpu_node_place {
    void **graph; /* becomes NULL if the driver destroys it, as a spoilt capture does */
    void *const *after;
    size_t after_count;
};

/* Fills in a zeroed node, which the caller frees whatever the result. */
hipError_t gpu_node_add(struct gpu_node *node, struct device *device, struct gpu_node_place place,
                        struct operation operation);
/* Changes the node in an executable graph. Fails if the operation differs too much. */
hipError_t gpu_node_set(struct gpu_node *node, struct device *device, void *executable,
                        struct operation operation);
/* Makes a kernel's node do nothing, until it is set again. Fails for any other. */
hipError_t gpu_node_idle(struct gpu_node *node, struct device *device, void *executable);
/* No launch of it is in flight. */
void gpu_node_free(struct gpu_node *node);

/* capture.c */

bool gpu_can_capture(const struct device *device);
/* Adds the nodes of a library's call, and gives one that ends after them all. It fails while
 * another thread waits for the device. */
hipError_t gpu_capture(struct device *device, struct gpu_node_place place,
                       const struct native_call *call, void **out_end);

#endif
