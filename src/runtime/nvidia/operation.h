/* A command that is the GPU's own work becomes one or more operations, which go to a sink in the
 * order in which they must run. A stream's sink enqueues them, and a graph's makes nodes of them.
 *
 * A graph keeps the operations of a command and repeats them at each launch. So they may depend on
 * the command and its module, but not on what has run before. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_OPERATION_H
#define ROSEHIP_RUNTIME_NVIDIA_OPERATION_H

#include "runtime/nvidia/gpu.h"

enum operation_kind {
    OPERATION_LAUNCH,
    OPERATION_COOPERATIVE_LAUNCH,
    OPERATION_COPY,
    OPERATION_FILL,
    OPERATION_VALUE,
    OPERATION_EVENT_RECORD,
    OPERATION_EVENT_WAIT,
    OPERATION_NATIVE,
};

/* The sink puts a copy of `start` in device memory, and its address in *state, which lies among
 * the launch's parameters. */
struct cooperative_launch {
    struct driver_launch launch;
    const struct device_grid *start;
    void **state;
};

/* What it points to need last only while a sink takes it. */
struct operation {
    enum operation_kind kind;
    union {
        const struct driver_launch *launch;
        const struct cooperative_launch *cooperative;
        const struct driver_copy *copy;
        const struct driver_fill *fill;
        struct driver_value_step *value;
        struct event *event;
        const struct native_call *native;
    };
};

/* The device's context is current whenever a sink is used. */
struct sink {
    hipError_t (*take)(const struct sink *sink, struct operation operation);
    struct device *device;
    void *target;
};

/* `stream` is the driver's. */
struct sink sink_of_stream(struct device *device, void *stream);

/* A host function has no operations. */
hipError_t put_command(const struct sink *sink, const struct command *command);

/* launch.c */

hipError_t put_kernel(const struct sink *sink, const struct command *command);

/* transfer.c */

hipError_t put_bytes(const struct sink *sink, void *to, const void *from, size_t size);
hipError_t put_copy(const struct sink *sink, const struct copy_command *copy);
hipError_t put_fill(const struct sink *sink, const struct fill_command *fill);
hipError_t put_wait(const struct sink *sink, struct value_command wait);
hipError_t put_write(const struct sink *sink, struct value_command write);

#endif
