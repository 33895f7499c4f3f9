/* An action is what a graph node does: checked commands, and the parameters that the program can
 * read back. It never changes, so clones, executable graphs and launches all share it. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_ACTION_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_ACTION_H

#include "runtime/core/stream.h"

struct graph;
struct graph_memory;

struct copy_parameters {
    hipMemcpy3DParms runtime; /* of a copy given in another form, its equivalent */
    HIP_MEMCPY3D driver;
    bool is_captured; /* then the kind is what the pointers imply, not what the program named */
    bool is_driver;   /* else `driver` is unset */
};

static inline size_t copy_side_rows(const struct copy_side *side)
{
    return side->pitch ? side->slice_pitch / side->pitch : 0;
}

struct action {
    size_t references; /* under the graph lock */
    hipGraphNodeType type;
    bool writes_pageable;  /* as on ROCm, a launch returns only when such a copy has finished */
    struct device *device; /* where it must run, or NULL for anywhere */
    struct device *memory_device; /* that of a fill's or a symbol copy's memory, if any */
    uint64_t devices_touched;     /* a bit for each device whose memory a copy or fill uses */
    uint64_t to_id, from_id;      /* of the allocations that a copy or fill uses; 0 if pageable */
    struct graph_memory *memory;  /* retained, in an allocation or a free */
    struct graph *child;          /* borrowed until a node has copied it */
    hipFunction_t function;       /* tells whether a kernel's module is still loaded */
    void *data;                   /* owned: what `parameters` or a kernel command points to */
    union {
        struct copy_parameters copy;
        hipMemsetParams fill;
        hipMemAllocNodeParams allocation;
        hipBatchMemOpNodeParams batch;
    } parameters;
    size_t command_count;
    struct command commands[];
};

/* NULL unless the action is a library's call. */
static inline const struct native_call *action_native_call(const struct action *action)
{
    bool is_native = action->command_count && action->commands[0].kind == COMMAND_NATIVE;
    return is_native ? &action->commands[0].native.call : NULL;
}

/* Whatever the error, whoever gets a description releases its action, which may be NULL. */
struct description {
    struct action *action;
    hipError_t error;
};

static inline struct description description_of_error(hipError_t error)
{
    return (struct description){NULL, error};
}

/* These check what the program gave, on the current device. Only action_of_child may be called
 * with the graph lock. */
struct description action_of_type(hipGraphNodeType type, size_t command_count);
struct description action_of_command(const struct command *command);
struct description action_of_kernel(const hipKernelNodeParams *parameters);
struct description action_of_copy(const hipMemcpy3DParms *parameters);
struct description action_of_driver_copy(const HIP_MEMCPY3D *parameters);
struct description action_of_linear_copy(void *to, const void *from, size_t size,
                                         hipMemcpyKind kind);
struct description action_of_copy_to_symbol(const void *symbol, const void *from, size_t size,
                                            size_t offset, hipMemcpyKind kind);
struct description action_of_copy_from_symbol(void *to, const void *symbol, size_t size,
                                              size_t offset, hipMemcpyKind kind);
struct description action_of_fill(const hipMemsetParams *parameters);
struct description action_of_host(const hipHostNodeParams *parameters);
struct description action_of_event(enum command_kind kind, hipEvent_t event);
struct description action_of_batch(const hipBatchMemOpNodeParams *parameters);
struct description action_of_child(struct graph *child);

/* These need the graph lock. Releasing NULL does nothing. */
struct action *action_retain(struct action *action);
void action_release(struct action *action);
void action_replace(struct action **slot, struct action *action);

/* ROCm's rules for two actions of one type: whether hipGraphExecUpdate may exchange them, and
 * whether a call that sets one node of an executable graph may. */
bool action_may_replace(const struct action *old, const struct action *fresh);
bool action_may_patch(const struct action *old, const struct action *fresh);

/* True only if a back end would be given the same for both. */
bool action_does_the_same(const struct action *old, const struct action *fresh);

/* Whether a section on this device can hold its commands. The back end has sections. */
bool action_suits_section(const struct action *action, const struct device *device);

/* Fails if its module has gone, or the event that it waits for is in a capture. */
hipError_t action_check(const struct action *action);

/* Call it without the graph lock. `flags` are added to the commands' own. */
hipError_t action_submit(const struct action *action, uint32_t flags, struct stream *stream);

#endif
