/* Most programs never read a launch's status. So a kernel that we could not run, through no mistake
 * of the program's, also fails the waits that follow, or the program would go on with stale data.
 *
 * Each stream of the device fails its next wait, since it may depend on the kernel. The matter is
 * closed once a wait that covers the kernel's own stream has failed, or once the program has read
 * the error and launched that kernel again with success. A poll fails too, but closes nothing.
 *
 * A back end need only return the error from `submit` or `kernel_prepare`. */
#ifndef ROSEHIP_RUNTIME_CORE_SKIPPED_H
#define ROSEHIP_RUNTIME_CORE_SKIPPED_H

#include "runtime/core/stream.h"

/* A bit for each device that has such a failure to tell. */
extern _Atomic uint64_t devices_with_skips;

static inline bool any_skipped(void)
{
    return unlikely(atomic_load_explicit(&devices_with_skips, memory_order_relaxed));
}

/* Work for `stream` has not run; `function` is its kernel, if known. Returns `error`. */
hipError_t skipped_note(struct stream *stream, const struct function *function, hipError_t error);

/* A CUDA kernel has been stopped. Every wait for the device fails from now on, and no CUDA kernel
 * runs on it, until it is reset. Returns whether this is its first fault. */
bool skipped_note_fault(struct device *device, hipError_t error);

/* The rest has something to do only if any_skipped(). */

/* The command has been submitted. */
void skipped_follow(struct stream *stream, const struct command *command);
/* The calling thread has read its last error. */
void skipped_error_read(void);
void skipped_forget(struct device *device);

/* What a wait of the program returns, once its work has ended. */
hipError_t skipped_tell_device(struct device *device);
hipError_t skipped_tell_stream(struct stream *stream, enum wait_mode mode);
hipError_t skipped_tell_event(struct event *event, enum wait_mode mode);

#endif
