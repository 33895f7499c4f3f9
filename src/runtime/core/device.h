/* Devices live as long as the process. Each is also its own primary context. */
#ifndef ROSEHIP_RUNTIME_CORE_DEVICE_H
#define ROSEHIP_RUNTIME_CORE_DEVICE_H

#include "runtime/core/runtime.h"

enum { MAX_DEVICES = 64 };

/* Of every allocation, of a pitched one's rows, and of linear memory under a texture. */
enum { MEMORY_ALIGNMENT = 256 };

struct device_limits {
    size_t stack_size, malloc_heap_size;
};

struct device {
    int ordinal;                /* among the visible devices */
    int index;                  /* among all the back end's */
    hipDeviceProp_t properties; /* fixed once the runtime has started, but see chip.h */
    struct device_limits limits;
    struct stream *null_stream;
    hipCtx_t context;
    atomic_uint flags;       /* of hipSetDeviceFlags */
    _Atomic uint64_t peers;  /* a bit for each device whose memory this one has been given */
    atomic_bool has_faulted; /* see skipped_note_fault */
    void *native;
};

extern struct device *devices;
extern int device_count;

static inline struct device *current_device(void)
{
    return &devices[this_thread.device];
}

/* NULL if there is no such device. */
static inline struct device *device_find(int ordinal)
{
    return ordinal >= 0 && ordinal < device_count ? &devices[ordinal] : NULL;
}

/* Opens those of the back end's `count` devices that the environment leaves visible. */
hipError_t devices_open(int count);

/* NULL if `context` is no context. */
struct device *device_of_context(hipCtx_t context);

/* Waits for all the work submitted to the device so far. */
hipError_t device_synchronize(struct device *device);

#endif
