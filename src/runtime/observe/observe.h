/* ROSEHIP_LOG and `rosehip trace`. They watch calls as the API's observer, and work by wrapping the
 * back end, so they cost nothing while they are off. */
#ifndef ROSEHIP_RUNTIME_OBSERVE_OBSERVE_H
#define ROSEHIP_RUNTIME_OBSERVE_OBSERVE_H

#include "base/text.h"
#include "runtime/api/api.h"

/* Once the devices are open: may set api_observer, and wrap the back end. */
hipError_t observe_start(void);

/* log.c: "name=value, name=value". */
void add_call_arguments(struct text *out, const struct api_call *call);

/* trace.c */
hipError_t trace_start(const char *path);
void trace_call(const struct api_call *call, uint64_t start_ns, uint64_t end_ns);

#endif
