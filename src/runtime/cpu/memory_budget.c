#include "runtime/cpu/memory_budget.h"

#include "base/file.h"
#include "runtime/cpu/cgroup.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static size_t machine_size, device_size;
static size_t available_at_first_query;
static atomic_size_t machine_used, device_used[MAX_DEVICES];

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t minus(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

static void find_sizes(void)
{
    machine_size = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    machine_size = least(machine_size, cgroup_memory_limit());
    /* The rest is for the host side of the program. */
    device_size = machine_size / 4 * 3 / MIB * MIB;
}

static void know_sizes(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_sizes);
}

static bool take(atomic_size_t *used, size_t limit, size_t size)
{
    size_t before = *used;
    do {
        if (size > limit - before)
            return false;
    } while (!atomic_compare_exchange_weak(used, &before, before + size));
    return true;
}

bool budget_take(struct device *device, size_t size)
{
    know_sizes();
    if (!take(&machine_used, machine_size, size))
        return false;
    if (!device || take(&device_used[device->ordinal], device_size, size))
        return true;
    machine_used -= size;
    return false;
}

void budget_return(struct device *device, size_t size)
{
    machine_used -= size;
    if (device)
        device_used[device->ordinal] -= size;
}

size_t budget_spare(void)
{
    enum { SHARE_OF_MACHINE = 8 };
    know_sizes();
    return least(machine_size / SHARE_OF_MACHINE, minus(device_size, machine_used));
}

static void find_available(void)
{
    static const char label[] = "\nMemAvailable:";
    struct text lines = {0};
    file_read("/proc/meminfo", FILE_NO_LIMIT, &lines);
    const char *line = strstr(text_string(&lines), label);
    size_t available = line ? strtoull(line + strlen(label), NULL, 10) * KIB : SIZE_MAX;
    available_at_first_query = least(machine_size, available);
    text_free(&lines);
}

/* What other processes use is sampled once, so that the answer moves with this program's own
 * allocations and nothing else. */
hipError_t budget_measure(struct device *device, size_t *out_free, size_t *out_total)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    know_sizes();
    pthread_once(&once, find_available);
    size_t usable = available_at_first_query / 4 * 3 / MIB * MIB;
    *out_free = least(minus(usable, device_used[device->ordinal]),
                      minus(available_at_first_query, machine_used));
    *out_total = device_size;
    return hipSuccess;
}
