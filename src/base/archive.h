/* Reads the archives that ar writes. */
#ifndef ROSEHIP_BASE_ARCHIVE_H
#define ROSEHIP_BASE_ARCHIVE_H

#include <stdbool.h>
#include <stddef.h>

struct archive {
    bool thin;    /* members are only named, and stay in their own files */
    bool damaged; /* why archive_next stopped, if not at the end */
    const char *rest, *long_names;
    size_t rest_size, long_names_size;
};

/* Points into the archive. The name has no NUL, and the bytes are not aligned. */
struct archive_member {
    const char *name, *bytes;
    size_t name_size, size; /* the size is 0 in a thin archive */
};

/* False if the bytes are no archive. */
bool archive_open(struct archive *archive, const void *bytes, size_t size);

/* Passes over the archive's own tables. */
bool archive_next(struct archive *archive, struct archive_member *out);

#endif
