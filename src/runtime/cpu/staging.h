/* The CPU's way with the copies and fills that HIP does not make their caller wait for. */
#ifndef ROSEHIP_RUNTIME_CPU_STAGING_H
#define ROSEHIP_RUNTIME_CPU_STAGING_H

#include "runtime/core/memory/memory.h"

hipError_t staging_submit(struct stream *stream, const struct command *command,
                          struct transfer_leeway leeway);

#endif
