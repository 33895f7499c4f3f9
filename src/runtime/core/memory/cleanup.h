/* Releases what a stream's work uses, once that work is done. */
#ifndef ROSEHIP_RUNTIME_CORE_MEMORY_CLEANUP_H
#define ROSEHIP_RUNTIME_CORE_MEMORY_CLEANUP_H

#include "runtime/core/stream.h"

/* Calls `release`, which may take any lock, some time after the work that is now in the stream, and
 * at the latest when the program has waited for that work. Call it with no lock held. */
hipError_t cleanup_after(struct stream *stream, struct host_command release);

/* Ends every call in which the program waits for work. */
void cleanup_after_wait(void);

#endif
