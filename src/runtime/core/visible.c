#include "runtime/core/visible.h"

#include "runtime/core/backend.h"

#include <stdlib.h>
#include <string.h>

/* Narrows and reorders `indices` by a list such as "2,0". As on ROCm, the list ends at the first
 * entry that names no device. Returns how many are left; if none, `indices` is as it was. */
static int keep_listed(const char *list, int indices[MAX_DEVICES], int count)
{
    int all[MAX_DEVICES], kept = 0;
    uint64_t seen = 0;
    memcpy(all, indices, sizeof all);
    for (char *end;; list = end + 1) {
        long position = strtol(list, &end, 10);
        if (end == list || position < 0 || position >= count || (*end && *end != ','))
            break;
        if (!(seen >> position & 1))
            indices[kept++] = all[position];
        seen |= UINT64_C(1) << position;
        if (!*end)
            break;
    }
    return kept;
}

static bool repeats(const char *list, const char *variable)
{
    const char *other = getenv(variable);
    return other && !strcmp(list, other);
}

/* How many GPUs a list names, by number or by UUID. */
static int count_entries(const char *list)
{
    if (!(*list >= '0' && *list <= '9') && !string_after(list, "GPU-") &&
        !string_after(list, "MIG-"))
        return 0;
    int entries = 1;
    for (; *list; list++)
        if (*list == ',')
            entries++;
    return entries;
}

/* A batch system writes the job's GPUs into every vendor's variable. That is one choice, made among
 * the machine's GPUs: NVIDIA's driver has applied it already, and it says nothing of CPU devices.
 */
static int keep_visible(const char *variable, int indices[MAX_DEVICES], int count)
{
    const char *list = getenv(variable);
    if (!list || !*list)
        return count;
    bool repeats_cuda = repeats(list, "CUDA_VISIBLE_DEVICES");
    if (repeats_cuda && backend->obeys_cuda_visible_devices)
        return count;
    int kept = keep_listed(list, indices, count);
    bool is_jobs =
        repeats_cuda || repeats(list, "SLURM_STEP_GPUS") || repeats(list, "SLURM_JOB_GPUS");
    if (kept > 0 || !is_jobs)
        return kept;
    int entries = count_entries(list);
    return entries < count ? entries : count;
}

int visible_devices(int count, int out_indices[MAX_DEVICES])
{
    for (int i = 0; i < MAX_DEVICES; i++)
        out_indices[i] = i;
    count = keep_visible("ROCR_VISIBLE_DEVICES", out_indices, count);
    return keep_visible("HIP_VISIBLE_DEVICES", out_indices, count);
}
