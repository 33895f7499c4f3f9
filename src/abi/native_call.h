/* What librosehip offers the math libraries, which are shared objects of their own. They are built
 * and shipped with it, so nothing here is frozen.
 *
 * A native call is a stream's command that is no kernel: a function for the CPU's workers, or a
 * call of one of NVIDIA's libraries. It is ordered, captured, traced and checked as a kernel is. */
#ifndef ROSEHIP_ABI_NATIVE_CALL_H
#define ROSEHIP_ABI_NATIVE_CALL_H

#include <hip/hip_runtime_api.h>

#include <stdatomic.h>
#include <stdbool.h>

enum { NATIVE_ARGUMENTS_LIMIT = 1024, NATIVE_ARGUMENTS_ALIGN = 16 };

enum native_access {
    NATIVE_READ,   /* the values are used, so they must have been written */
    NATIVE_PEEK,   /* they are only moved, or may have no effect, so they need not */
    NATIVE_WRITE,  /* every byte is written */
    NATIVE_UPDATE, /* NATIVE_READ and then NATIVE_WRITE */
    /* No access: the region, which has been named before, is an index of 4 or 8 bytes that is out
     * of range. That is a finding, and `run` is skipped. */
    NATIVE_BAD_INDEX,
};

/* Device memory that a call touches: `count` runs of `size` bytes, each `pitch` after the last. */
struct native_region {
    const char *name; /* the parameter's, such as "A" */
    enum native_access access;
    const void *address;
    size_t size, count, pitch;
};

/* Returns whether the region lies in live memory, and so may be read to find further ones. */
typedef bool native_touch(const struct native_region *region);

/* None of these may call HIP. */
struct native_routine {
    /* On the CPU: does some of the call's units, as other threads do the others. It has a large
     * stack and the default floating-point state. All units of one run of the call share one copy
     * of the arguments, which they may change. */
    void (*run)(void *arguments, uint64_t first, uint64_t count);
    /* Optional, on the CPU: the call is joining a queue, at its submit or at a graph's launch. It
     * is given that run's arguments, under a lock that puts all such calls in one order. */
    void (*note_queued)(void *arguments);
    /* On NVIDIA: gives the work to the driver's stream, with the device's context current. A graph
     * calls this at each launch, unless the call is NATIVE_REPEATABLE. */
    hipError_t (*enqueue)(const void *arguments, void *stream);
    /* Under the checker, just before `run`: names all the device memory that that will touch, and
     * what it reads before what it writes. If a region is out of bounds, `run` is skipped. */
    void (*list_regions)(const void *arguments, native_touch *touch);
};

/* What a call's arguments point to, such as a plan. It outlives the queued and the captured calls
 * that name it. */
struct native_owner {
    atomic_uint references;
    /* The last reference has gone. The runtime's locks may be held. */
    void (*abandon)(struct native_owner *owner);
};

static inline void native_owner_retain(struct native_owner *owner)
{
    if (owner)
        atomic_fetch_add_explicit(&owner->references, 1, memory_order_relaxed);
}

static inline void native_owner_release(struct native_owner *owner)
{
    if (owner && atomic_fetch_sub_explicit(&owner->references, 1, memory_order_acq_rel) == 1)
        owner->abandon(owner);
}

enum {
    /* The submit returns when the call has finished, as one must whose result goes to the host.
     * Such a call cannot be captured. */
    NATIVE_BLOCKING = 1,
    /* `run` may wait for other streams or processes. It is one unit, and holds no core. */
    NATIVE_MAY_WAIT = 2,
    /* `enqueue` gives the stream the same work each time, never waits for it, and keeps nothing for
     * later calls. So NVIDIA's driver may capture that work once, for all launches of a graph. */
    NATIVE_REPEATABLE = 4,
};

struct native_call {
    const struct native_routine *routine;
    const char *name;           /* the library's entry point; never freed */
    struct native_owner *owner; /* or NULL */
    const void *arguments;      /* copied by the submit */
    uint32_t size;              /* of those, up to NATIVE_ARGUMENTS_LIMIT */
    uint32_t flags;
    uint64_t units;     /* at least 1 */
    double expected_ns; /* a guess for all units on one core: short calls run in the caller */
};

#pragma GCC visibility push(default)

/* These three start the runtime, and leave the thread's last error alone. */

hipError_t rosehip_submit_native(hipStream_t stream, const struct native_call *call);

struct native_device {
    bool is_nvidia;
    uint32_t cores; /* that share a call's units on the CPU */
};
/* Describes the back end, which is the same for the whole process. */
hipError_t rosehip_describe_device(struct native_device *out_device);

/* Returns function(data), which on NVIDIA runs with the current device's context current, as making
 * a handle or a plan of NVIDIA's needs. It may not call HIP. */
hipError_t rosehip_call_in_context(hipError_t (*function)(void *data), void *data);

/* The runtime's table of handles, in which a null, stale or foreign one finds NULL. Opening gives
 * NULL when out of memory. */
void *rosehip_handle_open(void *object);
void *rosehip_handle_find(const void *handle);
void *rosehip_handle_close(const void *handle);

#pragma GCC visibility pop

#endif
