/* The memory of allocation nodes. It is taken when the node is made and keeps its address while any
 * graph refers to it. Launches and frees only decide whether it counts as allocated. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_MEMORY_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_MEMORY_H

#include "runtime/core/graph/action.h"

/* Call these without the graph lock. The first sets parameters->dptr in its action. */
struct description action_of_allocation(const hipMemAllocNodeParams *parameters);
struct description action_of_free(void *address);

/* The rest need the graph lock. */

/* An action that has `memory` is being freed. */
void graph_memory_forget(const struct action *action);

/* Accounts for a launch with these allocations and frees. It fails, changing nothing, if one of the
 * allocations was never freed, unless `auto_free` is set. */
hipError_t graph_memory_launch(struct action *const *actions, size_t count, bool auto_free);

hipError_t graph_memory_get(const struct device *device, hipGraphMemAttributeType attribute,
                            uint64_t *out_bytes);
hipError_t graph_memory_set(const struct device *device, hipGraphMemAttributeType attribute,
                            const uint64_t *bytes);

#endif
