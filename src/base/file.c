#include "base/file.h"

#include "base/descriptor.h"
#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int file_read_descriptor(int descriptor, size_t limit, struct text *out)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
        (size_t)status.st_size > limit)
        return EFBIG;
    char chunk[16384];
    for (;;) {
        ssize_t size = read(descriptor, chunk, sizeof chunk);
        if (size < 0 && errno == EINTR)
            continue;
        if (size < 0)
            return errno;
        if ((size_t)size > limit)
            return EFBIG;
        limit -= (size_t)size;
        text_append(out, chunk, (size_t)size);
        if (out->failed)
            return ENOMEM;
        if (size == 0)
            return 0;
    }
}

int file_read(const char *path, size_t limit, struct text *out)
{
    int descriptor = DESCRIPTOR(open(path, O_RDONLY | O_CLOEXEC));
    if (descriptor < 0)
        return errno;
    int error = file_read_descriptor(descriptor, limit, out);
    close(descriptor);
    return error;
}

int file_write_descriptor(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0)
            done += (size_t)written;
    }
    return 0;
}

static int write_and_close(int descriptor, const void *bytes, size_t size)
{
    int error = file_write_descriptor(descriptor, bytes, size);
    return close(descriptor) != 0 && !error ? errno : error;
}

int file_write(const char *path, const void *bytes, size_t size)
{
    int descriptor = DESCRIPTOR(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    return descriptor < 0 ? errno : write_and_close(descriptor, bytes, size);
}

/* The file has no name until it is whole, so nothing is left if the process is killed meanwhile.
 * This fails if the name is taken, and on some file systems. */
static bool create_whole(const char *path, const void *bytes, size_t size)
{
    char *folder = string_format("%.*s.", (int)(path_name(path) - path), path);
    int file =
        folder ? DESCRIPTOR(open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR)) : -1;
    free(folder);
    if (file < 0)
        return false;
    char link[sizeof "/proc/thread-self/fd/2147483647"];
    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", file);
    bool created = file_write_descriptor(file, bytes, size) == 0 &&
                   linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    close(file);
    return created;
}

int file_replace(const char *path, const void *bytes, size_t size)
{
    if (create_whole(path, bytes, size))
        return 0;
    char *draft = string_format("%s.XXXXXX", path);
    if (!draft)
        return ENOMEM;
    int descriptor = DESCRIPTOR(mkostemp(draft, O_CLOEXEC));
    int error = descriptor < 0 ? errno : write_and_close(descriptor, bytes, size);
    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error && descriptor >= 0)
        unlink(draft);
    free(draft);
    return error;
}

static int write_changes(int descriptor, const struct text *old, const struct text *new)
{
    size_t same = 0;
    while (same < old->size && same < new->size && old->data[same] == new->data[same])
        same++;
    if (old->size && lseek(descriptor, (off_t)same, SEEK_SET) < 0)
        return errno;
    int error = file_write_descriptor(descriptor, text_string(new) + same, new->size - same);
    /* Half of an addition is worse than none. */
    size_t end = error ? old->size : new->size;
    if ((error || end < old->size) && ftruncate(descriptor, (off_t)end) != 0 && !error)
        return errno;
    return error;
}

int file_update(const char *path, void (*change)(struct text *contents, void *data), void *data)
{
    int descriptor = DESCRIPTOR(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (descriptor < 0)
        return errno;
    struct stat status;
    struct text old = {0}, new = {0};
    TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX));
    bool is_regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    int error = is_regular ? file_read_descriptor(descriptor, FILE_NO_LIMIT, &old) : 0;
    if (!error) {
        text_append(&new, old.data, old.size);
        if (!new.failed)
            change(&new, data);
        error = new.failed ? ENOMEM : write_changes(descriptor, &old, &new);
    }
    flock(descriptor, LOCK_UN); /* a fork may have a copy of the descriptor */
    text_free(&old);
    text_free(&new);
    return close(descriptor) != 0 && !error ? errno : error;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

int folder_create(const char *path, mode_t mode)
{
    char *copy = strdup(path);
    if (!copy)
        return ENOMEM;
    /* A parent that cannot be made shows up as the last mkdir's error. */
    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(copy, mode);
        *slash = '/';
    }
    free(copy);
    return mkdir(path, mode) == 0 || errno == EEXIST ? 0 : errno;
}

static int create_temporary_in(const char *parent, char **out_path)
{
    *out_path = string_format("%s/rosehip-XXXXXX", parent);
    if (!*out_path)
        return ENOMEM;
    if (mkdtemp(*out_path))
        return 0;
    int error = errno;
    free(*out_path);
    *out_path = NULL;
    return error;
}

int folder_create_temporary(char **out_path)
{
    const char *const parents[] = {getenv("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    int error = ENOENT;
    for (size_t i = 0; error && i < COUNT_OF(parents); i++)
        if (parents[i] && *parents[i])
            error = create_temporary_in(parents[i], out_path);
    return error;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int folder_remove(const char *path)
{
    unsigned plugs = descriptors_plug();
    int error = nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 ? 0 : errno;
    descriptors_unplug(plugs);
    return error;
}

char *path_absolute(const char *path)
{
    if (*path == '/')
        return strdup(path);
    char *folder = getcwd(NULL, 0), *whole = folder ? string_format("%s/%s", folder, path) : NULL;
    free(folder);
    return whole;
}

char *path_for_process(const char *pattern)
{
    const char *mark = strstr(pattern, "%p");
    return mark ? string_format("%.*s%d%s", (int)(mark - pattern), pattern, getpid(), mark + 2)
                : strdup(pattern);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}
