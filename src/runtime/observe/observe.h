/* ROSEHIP_LOG and `rosehip trace`. They watch calls as the API's observer, and work by wrapping the
 * back end, so they cost nothing while they are off. */
#ifndef ROSEHIP_RUNTIME_OBSERVE_OBSERVE_H
#define ROSEHIP_RUNTIME_OBSERVE_OBSERVE_H

#include "base/text.h"
#include "runtime/api/api.h"
#include "runtime/cuda/error.h"

/* Once the devices are open: may set api_observer, and wrap the back end. */
hipError_t observe_start(void);

/* log.c: "name=value, name=value". */
void add_call_arguments(struct text *out, const struct api_call *call);

/* ---- timeline.c ---- */

enum { TIMELINE_FLUSH_NS = 20000000 }; /* so that a program that crashes loses little */

/* The values are the Trace Event Format's. */
enum timeline_phase {
    PHASE_WHOLE = 'X',
    PHASE_MARK = 'i',
    PHASE_PUSH = 'B',
    PHASE_POP = 'E',
    PHASE_START = 'b',
    PHASE_STOP = 'e',
    PHASE_NAME = 'M',
};

struct timeline_event {
    enum timeline_phase phase;
    const char *category, *name;
    const char *arguments; /* members of a JSON object, or NULL */
    uint64_t track, start_ns, ns;
    uint64_t id;    /* pairs a start with its stop */
    bool is_kernel; /* it counts in the table of kernels */
};

/* Opens the file at the first call. The other functions need TIMELINE_OPEN. */
enum timeline_state { TIMELINE_OFF, TIMELINE_OPEN, TIMELINE_FAILED };
enum timeline_state timeline_open(void);

void timeline_add(const struct timeline_event *event);
/* `what` is "process_name" or "thread_name". */
void timeline_name(const char *what, uint64_t track, const char *name);
void timeline_flush(void);

/* ---- trace.c ---- */

void trace_start(void);
void trace_call(const struct api_call *call, uint64_t start_ns, uint64_t end_ns);

#endif
