/* The program's own marks and ranges. Each end of a range is a record of its own, so that a range
 * in which the program died still shows. */
#include "runtime/observe/observe.h"

#include "base/map.h"
#include "base/thread.h"

#include <rocprofiler-sdk-roctx/roctx.h>
#include <roctracer/roctracer_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Thread_local int depth;

/* A viewer pairs the ends of a started range by its name as well as its id. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map started_names;

static bool is_traced(void)
{
    return timeline_open() == TIMELINE_OPEN;
}

static void add(enum timeline_phase phase, const char *message, roctx_range_id_t id)
{
    timeline_add(&(struct timeline_event){
        phase, .category = "roctx", .name = message ? message : "",
        .track = (uint64_t)thread_number(), .start_ns = now_ns(), .id = id});
}

uint32_t roctx_version_major(void)
{
    return ROCTX_VERSION_MAJOR;
}

uint32_t roctx_version_minor(void)
{
    return ROCTX_VERSION_MINOR;
}

void roctxMarkA(const char *message)
{
    if (is_traced())
        add(PHASE_MARK, message, 0);
}

int roctxRangePushA(const char *message)
{
    if (is_traced())
        add(PHASE_PUSH, message, 0);
    return depth++;
}

int roctxRangePop(void)
{
    if (depth == 0)
        return -1;
    if (is_traced())
        add(PHASE_POP, NULL, 0);
    return --depth;
}

static const void *key_of(roctx_range_id_t id)
{
    return (const void *)(uintptr_t)id;
}

roctx_range_id_t roctxRangeStartA(const char *message)
{
    static _Atomic(roctx_range_id_t) last_id;
    roctx_range_id_t id = ++last_id;
    if (!is_traced())
        return id;
    char *name = strdup(message ? message : "");
    pthread_mutex_lock(&lock);
    bool is_kept = name && map_put(&started_names, key_of(id), name);
    pthread_mutex_unlock(&lock);
    if (is_kept)
        add(PHASE_START, message, id);
    else
        free(name);
    return id;
}

void roctxRangeStop(roctx_range_id_t id)
{
    if (!id || !is_traced())
        return;
    pthread_mutex_lock(&lock);
    char *name = map_remove(&started_names, key_of(id));
    pthread_mutex_unlock(&lock);
    if (name)
        add(PHASE_STOP, name, id);
    free(name);
}

void roctracer_start(void)
{
    roctxMarkA(__func__);
}

void roctracer_stop(void)
{
    roctxMarkA(__func__);
}

int roctxGetThreadId(roctx_thread_id_t *tid)
{
    if (!tid)
        return -1;
    *tid = (roctx_thread_id_t)thread_number();
    return 0;
}

int roctxNameOsThread(const char *name)
{
    if (!name)
        return -1;
    if (is_traced())
        timeline_name("thread_name", (uint64_t)thread_number(), name);
    return 0;
}

/* A request to a profiler succeeds if there is none, and fails if the profiler lacks it. */
static int decline(void)
{
    return is_traced() ? -1 : 0;
}

int roctxProfilerPause(roctx_thread_id_t tid)
{
    (void)tid;
    return decline();
}

int roctxProfilerResume(roctx_thread_id_t tid)
{
    (void)tid;
    return decline();
}

int roctxNameHipDevice(const char *name, int device_id)
{
    (void)name, (void)device_id;
    return decline();
}

int roctxNameHipStream(const char *name, const struct ihipStream_t *stream)
{
    (void)name, (void)stream;
    return decline();
}

int roctxNameHsaAgent(const char *name, const struct hsa_agent_s *agent)
{
    (void)name, (void)agent;
    return decline();
}

__attribute__((constructor)) static void hold_lock_across_fork(void)
{
    hold_across_fork(&lock, RANK_STREAM);
}
