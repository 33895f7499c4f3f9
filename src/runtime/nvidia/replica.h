/* A replica is a section as an executable graph of the driver's. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_REPLICA_H
#define ROSEHIP_RUNTIME_NVIDIA_REPLICA_H

#include "runtime/core/section.h"
#include "runtime/nvidia/graph_nodes.h"

/* What a part was when the driver was last told of it, and the nodes that it has, in a row. */
struct replica_part {
    const void *identity;
    uint64_t version;
    bool disabled;
    size_t first_node, node_count;
    void *end; /* the node that its dependents follow, which may be an earlier part's, or NULL */
};

struct replica {
    struct device *device;
    void *graph; /* kept because its nodes name those of the executable one */
    void *executable;
    ARRAY(struct replica_part) parts;
    ARRAY(struct gpu_node) nodes;
    uint64_t modules_closed; /* the GPU's count, when it was made */

    struct event *done; /* follows its latest launch or upload */
    uint64_t stream_id; /* of that; 0 if there was none */
    struct replica *next;
};

/* For these two the context of the section's device is current. */
hipError_t replica_create(const struct section *section, struct replica **out_replica);
/* Changes the nodes whose parts have changed. After a failure it can only be destroyed. */
hipError_t replica_update(struct replica *replica, const struct section *section);

/* No launch of it is in flight. */
void replica_destroy(struct replica *replica);

#endif
