/* Writes archives in the format of GNU ar. */
#ifndef ROSEHIP_TESTS_ARCHIVES_H
#define ROSEHIP_TESTS_ARCHIVES_H

#include "base/text.h"

#include <ar.h>

/* `name` is the header's field: "short.o/", "/OFFSET", or "/" and "//" for the tables. */
static inline void add_member(struct text *archive, const char *name, const void *bytes,
                              size_t size)
{
    if (!archive->size)
        text_add(archive, ARMAG);
    text_printf(archive, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, name, 0, 0, 0, 644, size);
    text_append(archive, bytes, size);
    text_append(archive, "\n", size % 2);
}

#endif
