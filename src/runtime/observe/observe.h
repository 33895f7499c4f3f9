/* ROSEHIP_LOG and `rosehip trace`. They watch calls as the API's observer, and work by wrapping the
 * back end, so they cost nothing while they are off. */
#ifndef ROSEHIP_RUNTIME_OBSERVE_OBSERVE_H
#define ROSEHIP_RUNTIME_OBSERVE_OBSERVE_H

#include "base/text.h"
#include "runtime/api/api.h"

/* Part of runtime_start, once the back end has been chosen. */
hipError_t observe_start(void);

/* log.c: "name=value, name=value". */
void add_call_arguments(struct text *out, const struct api_call *call);

/* trace.c */
hipError_t trace_start(const char *path);
void trace_call(const struct api_call *call, uint64_t start_ns, uint64_t end_ns);

#endif
