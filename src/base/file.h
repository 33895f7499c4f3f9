/* Whole-file operations. Those that return an int give 0 or an errno value. */
#ifndef ROSEHIP_BASE_FILE_H
#define ROSEHIP_BASE_FILE_H

#include "base/text.h"

#include <stdint.h>
#include <sys/types.h>

#define FILE_NO_LIMIT SIZE_MAX

/* Appends the contents to `out`. A file of more than `limit` bytes gives EFBIG. */
int file_read(const char *path, size_t limit, struct text *out);
int file_read_descriptor(int descriptor, size_t limit, struct text *out);

int file_write(const char *path, const void *bytes, size_t size);
int file_write_descriptor(int descriptor, const void *bytes, size_t size);

/* Readers see the old file or the whole of the new one. The file's mode is 0600. */
int file_replace(const char *path, const void *bytes, size_t size);

/* Lets `change` edit the contents of a file, which is made if need be. Other processes that do the
 * same wait meanwhile. What precedes the first change is not written again. */
int file_update(const char *path, void (*change)(struct text *contents, void *data), void *data);

bool file_exists(const char *path);

/* Makes a folder and its missing parents. One that exists is no error. */
int folder_create(const char *path, mode_t mode);

/* Makes a private folder in the first of $TMPDIR, /tmp, /var/tmp and /dev/shm that allows it. The
 * caller frees the path. */
int folder_create_temporary(char **out_path);

/* Removes a folder and all below it, following no links. */
int folder_remove(const char *path);

/* `path` as seen from the root. The caller frees it; NULL on failure. */
char *path_absolute(const char *path);

/* `pattern` with this process's id in place of the first %p. The caller frees it. */
char *path_for_process(const char *pattern);

/* The part of `path` after its last slash. */
const char *path_name(const char *path);

/* From the last dot of the name on, or "" at the end of `path`. */
const char *path_extension(const char *path);

#endif
