#include "runtime/cpu/host.h"

#include "base/file.h"
#include "base/machine/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

enum { MAX_CORES = 4096, SMALL_FILE = 1 << 16 };

uint32_t core_count;
static cpu_set_t allowed[MAX_CORES / CPU_SETSIZE];

/* Reads up to two numbers; one that is absent or not a number becomes 0. */
static void read_numbers(const char *folder, const char *name, long numbers[2])
{
    struct text contents = {0};
    char *path = string_format("%s/%s", folder, name), *rest;
    if (path)
        file_read(path, SMALL_FILE, &contents);
    numbers[0] = strtol(text_string(&contents), &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
    text_free(&contents);
    free(path);
}

static long limit_by_quota(long cores, long quota, long period)
{
    long allowance = quota > 0 && period > 0 ? (quota + period - 1) / period : cores;
    return allowance < cores ? allowance : cores;
}

static long limit_by_cgroups(long cores)
{
    struct text groups = {0};
    file_read("/proc/self/cgroup", SMALL_FILE, &groups);
    const char *unified = strstr(text_string(&groups), "0::/");
    unified = unified ? unified + strlen("0::") : "";
    char *folder = string_format(CGROUP_ROOT "%.*s", (int)strcspn(unified, "\n"), unified);
    long quota[2], period[2];
    while (folder && strlen(folder) >= strlen(CGROUP_ROOT)) {
        read_numbers(folder, "cpu.max", quota);
        cores = limit_by_quota(cores, quota[0], quota[1]);
        *strrchr(folder, '/') = '\0';
    }
    free(folder);
    text_free(&groups);

    read_numbers(CGROUP_ROOT "/cpu", "cpu.cfs_quota_us", quota);
    if (quota[0] <= 0)
        return cores;
    read_numbers(CGROUP_ROOT "/cpu", "cpu.cfs_period_us", period);
    return limit_by_quota(cores, quota[0], period[0]);
}

/* Ranks that are not bound, or are bound to a whole socket, all see the same cores. */
static long limit_by_ranks(long cores)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                            "MV2_COMM_WORLD_LOCAL_SIZE"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        long ranks = value ? strtol(value, NULL, 10) : 0;
        if (ranks > 1) {
            long share = sysconf(_SC_NPROCESSORS_ONLN) / ranks;
            if (share < 1)
                return 1;
            return share < cores ? share : cores;
        }
    }
    return cores;
}

hipError_t host_count_cores(void)
{
    long cores = 0;
    bool has_mask = sched_getaffinity(0, sizeof allowed, allowed) == 0;
    TRY(setting_number("ROSEHIP_THREADS", MAX_CORES, &cores));
    if (!cores)
        cores =
            limit_by_ranks(limit_by_cgroups(has_mask ? CPU_COUNT_S(sizeof allowed, allowed) : 1));
    core_count = (uint32_t)cores;
    return hipSuccess;
}

void host_claim_cores(void)
{
    sched_setaffinity(0, sizeof allowed, allowed);
}

void host_keep_apart(uint32_t home, int origin)
{
    uint32_t count = (uint32_t)CPU_COUNT_S(sizeof allowed, allowed), before = 0;
    if (home >= core_count || core_count > count)
        return;
    for (int cpu = 0; cpu < origin; cpu++)
        if (CPU_ISSET_S(cpu, sizeof allowed, allowed))
            before++;
    uint32_t slice = (before * core_count / count + home) % core_count;
    cpu_set_t chosen[COUNT_OF(allowed)] = {0};
    for (uint32_t cpu = 0, place = 0; place < count; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof allowed, allowed))
            continue;
        if (place * core_count / count == slice)
            CPU_SET_S(cpu, sizeof chosen, chosen);
        place++;
    }
    sched_setaffinity(0, sizeof chosen, chosen);
}

void host_name(char *out_name, size_t size)
{
    struct machine_name padded = machine_name();
    const char *name = padded.text + strspn(padded.text, " ");
    int length = (int)strlen(name);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    snprintf(out_name, size, "Rosehip CPU%s%.*s", length ? ": " : "", length, name);
}
