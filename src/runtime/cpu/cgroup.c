#include "runtime/cpu/cgroup.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

#define CGROUP_ROOT "/sys/fs/cgroup"
#define NO_LIMIT UINT64_MAX

enum { SMALL_FILE = 1 << 16 };

struct controller {
    const char *name;
    uint64_t (*read_v1)(const char *folder), (*read_v2)(const char *folder);
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* The file's number at `place`, counted from 0. One that is absent or not positive is NO_LIMIT. */
static uint64_t read_number(const char *folder, const char *name, int place)
{
    struct text contents = {0};
    char *path = string_format("%s/%s", folder, name), *rest;
    if (path)
        file_read(path, SMALL_FILE, &contents);
    long long number = strtoll(text_string(&contents), &rest, 10);
    while (place-- > 0)
        number = strtoll(rest, &rest, 10);
    text_free(&contents);
    free(path);
    return number > 0 ? (uint64_t)number : NO_LIMIT;
}

static uint64_t memory_v1(const char *folder)
{
    return read_number(folder, "memory.limit_in_bytes", 0);
}

static uint64_t memory_v2(const char *folder)
{
    return read_number(folder, "memory.max", 0);
}

static uint64_t cores_of(uint64_t quota, uint64_t period)
{
    return quota == NO_LIMIT || period == NO_LIMIT ? NO_LIMIT : (quota + period - 1) / period;
}

static uint64_t cores_v1(const char *folder)
{
    return cores_of(read_number(folder, "cpu.cfs_quota_us", 0),
                    read_number(folder, "cpu.cfs_period_us", 0));
}

static uint64_t cores_v2(const char *folder)
{
    return cores_of(read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
}

/* A container may have mounted a group further down as its root. Then only a tail of the path lies
 * below the mount. */
static char *find_folder(const char *mount, const char *group)
{
    for (const char *tail = group; tail && *tail; tail = strchr(tail + 1, '/')) {
        char *folder = string_format("%s%s", mount, tail);
        if (folder && file_exists(folder))
            return folder;
        free(folder);
    }
    return string_format("%s%s", mount, group);
}

static uint64_t least_upwards(const char *mount, const char *group,
                              uint64_t (*read_limit)(const char *folder))
{
    uint64_t limit = NO_LIMIT;
    char *folder = mount ? find_folder(mount, group) : NULL;
    while (folder && strlen(folder) > strlen(mount)) {
        limit = least(limit, read_limit(folder));
        *strrchr(folder, '/') = '\0';
    }
    free(folder);
    return limit;
}

static bool is_listed(const char *name, const char *list)
{
    for (;; list++) {
        const char *rest = string_after(list, name);
        if (rest && (!*rest || *rest == ','))
            return true;
        if (!(list = strchr(list, ',')))
            return false;
    }
}

/* A line is "ID:CONTROLLERS:GROUP", with no controllers for v2. */
static uint64_t limit_of_line(const struct controller *controller, char *line)
{
    strsep(&line, ":");
    const char *names = strsep(&line, ":"), *group = line;
    if (!group || *group != '/')
        return NO_LIMIT;
    if (!*names)
        return least_upwards(CGROUP_ROOT, group, controller->read_v2);
    if (!is_listed(controller->name, names))
        return NO_LIMIT;
    /* Controllers that share a mount usually have a link each. */
    char *shared = string_format(CGROUP_ROOT "/%s", names);
    char *own = string_format(CGROUP_ROOT "/%s", controller->name);
    const char *mount = shared && file_exists(shared) ? shared : own;
    uint64_t limit = least_upwards(mount, group, controller->read_v1);
    if (mount)
        limit = least(limit, controller->read_v1(mount));
    free(shared);
    free(own);
    return limit;
}

static uint64_t find_limit(const struct controller *controller)
{
    struct text groups = {0};
    file_read("/proc/self/cgroup", SMALL_FILE, &groups);
    uint64_t limit = controller->read_v2(CGROUP_ROOT);
    for (char *rest = groups.data; rest;)
        limit = least(limit, limit_of_line(controller, strsep(&rest, "\n")));
    text_free(&groups);
    return limit;
}

uint64_t cgroup_memory_limit(void)
{
    return find_limit(&(struct controller){"memory", memory_v1, memory_v2});
}

uint64_t cgroup_core_limit(void)
{
    return find_limit(&(struct controller){"cpu", cores_v1, cores_v2});
}
