/* Call stacks, of kernels and of the host, as reports show them. */
#ifndef ROSEHIP_RUNTIME_CHECK_FRAMES_H
#define ROSEHIP_RUNTIME_CHECK_FRAMES_H

#include "abi/cpu_check.h"
#include "base/array.h"
#include "runtime/check/names.h"

/* Its strings live as long as the process. */
struct frame {
    const struct name *function; /* never NULL; its forms are empty if it is not known */
    const char *path;            /* NULL if the line is not known */
    unsigned line;
    const char *source;  /* the line's text; NULL if it cannot be read */
    const char *heading; /* the text of the first line of a kernel's function, or NULL */
    unsigned twins;      /* earlier lines of a kernel's function that have the same text */
    const char *offset;  /* of host code with no line: "program+0x12ab" */
};

/* Innermost first. */
typedef ARRAY(struct frame) frame_list;

/* `first_line` is that of the function, or 0. */
struct frame frame_at_line(const char *symbol, const char *path, unsigned line,
                           unsigned first_line);

/* The site's stack, which ends in the kernel. */
void frames_of_site(frame_list *out, const struct check_table *table,
                    const struct check_site *site);

/* Whether a report has room for this frame. */
bool frames_show(const frame_list *frames, size_t index);

#endif
