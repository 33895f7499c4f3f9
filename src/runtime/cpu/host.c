#include "runtime/cpu/host.h"

#include "base/machine/machine.h"
#include "base/text.h"
#include "runtime/cpu/cgroup.h"
#include "runtime/cpu/openmp.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

uint32_t core_count;
static struct cpu_mask allowed;

/* 0 unless the variable starts with a positive number. */
static long number_in(const char *variable)
{
    const char *value = getenv(variable);
    long number = value ? strtol(value, NULL, 10) : 0;
    return number > 0 ? number : 0;
}

static long limited(long cores, long limit)
{
    return limit > 0 && limit < cores ? limit : cores;
}

/* From a list for all nodes, in which "4(x2),3" stands for 4, 4, 3. */
static long slurm_tasks_on_node(void)
{
    const char *list = getenv("SLURM_STEP_TASKS_PER_NODE");
    for (long node = number_in("SLURM_NODEID"); list;) {
        char *rest;
        long tasks = strtol(list, &rest, 10);
        const char *repeats = string_after(rest, "(x");
        node -= repeats ? strtol(repeats, NULL, 10) : 1;
        if (node < 0)
            return tasks;
        list = strchr(rest, ',');
        list = list ? list + 1 : NULL;
    }
    return 0;
}

static long ranks_on_machine(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                            "MV2_COMM_WORLD_LOCAL_SIZE"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (number_in(variables[i]) > 1)
            return number_in(variables[i]);
    long tasks = slurm_tasks_on_node();
    return tasks > 1 ? tasks : 1;
}

/* Ranks that are not bound, or are bound to a whole socket, all see the same cores. */
static long share_of_job(void)
{
    long cores = limited(sysconf(_SC_NPROCESSORS_ONLN), number_in("SLURM_CPUS_ON_NODE"));
    long share = cores / ranks_on_machine();
    return limited(share > 1 ? share : 1, number_in("SLURM_CPUS_PER_TASK"));
}

static long default_cores(void)
{
    long cores = limited(share_of_job(), CPU_COUNT_S(sizeof allowed, allowed.sets));
    uint64_t quota = cgroup_core_limit();
    return limited(quota < (uint64_t)cores ? (long)quota : cores, MAX_CORES);
}

hipError_t host_count_cores(void)
{
    long cores = 0;
    if (sched_getaffinity(0, sizeof allowed, allowed.sets) == 0)
        openmp_widen_mask(&allowed);
    TRY(setting_number("ROSEHIP_THREADS", MAX_CORES, &cores));
    core_count = (uint32_t)(cores ? cores : default_cores());
    return hipSuccess;
}

void host_claim_cores(void)
{
    sched_setaffinity(0, sizeof allowed, allowed.sets);
}

void host_keep_apart(uint32_t home, int origin)
{
    uint32_t count = (uint32_t)CPU_COUNT_S(sizeof allowed, allowed.sets), before = 0;
    if (home >= core_count || core_count > count)
        return;
    for (int cpu = 0; cpu < origin; cpu++)
        if (CPU_ISSET_S(cpu, sizeof allowed, allowed.sets))
            before++;
    uint32_t slice = (before * core_count / count + home) % core_count;
    struct cpu_mask chosen = {0};
    for (uint32_t cpu = 0, place = 0; place < count; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof allowed, allowed.sets))
            continue;
        if (place * core_count / count == slice)
            CPU_SET_S(cpu, sizeof chosen, chosen.sets);
        place++;
    }
    sched_setaffinity(0, sizeof chosen, chosen.sets);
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
