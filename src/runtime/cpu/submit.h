/* Tiny commands with nothing before them run in the caller, under the lock. The rest are queued. */
#ifndef ROSEHIP_RUNTIME_CPU_SUBMIT_H
#define ROSEHIP_RUNTIME_CPU_SUBMIT_H

#include "runtime/core/stream.h"

hipError_t cpu_submit(struct stream *stream, const struct command *command);

#endif
