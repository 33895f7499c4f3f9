/* Stream capture. These functions need the graph lock; those of capture_rules.h take it. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_CAPTURE_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_CAPTURE_H

#include "runtime/core/graph/capture_rules.h"
#include "runtime/core/graph/graph.h"

/* Captures into `graph` after its nodes `dependencies`, or into a new graph if that is NULL. */
hipError_t capture_begin(struct stream *stream, hipStreamCaptureMode mode, struct graph *graph,
                         const hipGraphNode_t *dependencies, size_t count);
hipError_t capture_end(struct stream *stream, hipGraph_t *out_graph);

/* Adds a node after the stream's latest ones. Consumes the description. */
hipError_t capture_action(struct stream *stream, struct description description);

/* Memory of this device and size that the stream's next node may use again, or NULL. */
struct graph_memory *capture_take_freed(struct stream *stream, int device, size_t size);

struct capture_info {
    hipStreamCaptureStatus status;
    /* The rest is set if the capture is active. */
    unsigned long long id;
    hipGraph_t graph;
    const hipGraphNode_t *dependencies; /* valid until the stream next captures something */
    size_t dependency_count;
};

hipError_t capture_describe(struct stream *stream, struct capture_info *out_info);

/* Changes what the stream's next node will depend on. */
hipError_t capture_set_dependencies(struct stream *stream, const hipGraphNode_t *nodes,
                                    size_t count, bool replace);

/* Sets the calling thread's mode and returns the old one. Needs no lock. */
hipStreamCaptureMode capture_exchange_mode(hipStreamCaptureMode mode);

#endif
