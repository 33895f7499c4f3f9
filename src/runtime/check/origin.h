/* Where the program made a call of the API. */
#ifndef ROSEHIP_RUNTIME_CHECK_ORIGIN_H
#define ROSEHIP_RUNTIME_CHECK_ORIGIN_H

#include "runtime/check/frames.h"

enum { ORIGIN_FRAMES = 32 };

struct origin {
    const void *entry;                  /* an address in the entry point; NULL if not known */
    const char *entry_name;             /* a library's, which takes the place of `entry` */
    const void *callers[ORIGIN_FRAMES]; /* return addresses, innermost first */
};

/* Of the call that this thread is in. */
struct origin origin_capture(void);
/* The same, if the program called `entry_name` of the shared object that holds `inside`. */
struct origin origin_capture_in_library(const char *entry_name, const void *inside);

/* Such as "hipMalloc". */
const char *origin_entry_name(const struct origin *origin);

/* For finding_open: the same for the same stack. */
uint64_t origin_place(const struct origin *origin);

/* The stack from the program's call down to main, with inlined calls, and without the frames of
 * HIP's headers and of the C and C++ libraries. Slow for a new address: it runs addr2line. */
void origin_find_frames(const struct origin *origin, frame_list *out);

#endif
