/* roctx returns ROCm's values, traced or not. roctx_timeline.sh reads what this program leaves. */
#include "check.h"

#include <pthread.h>
#include <rocprofiler-sdk-roctx/roctx.h>
#include <roctracer/roctracer_ext.h>
#include <roctracer/roctx.h>
#include <unistd.h>

static void *stop_elsewhere(void *id)
{
    CHECK(roctxRangePop() == -1);
    CHECK(roctxRangePush("other thread") == 0);
    roctxRangeStop(*(roctx_range_id_t *)id);
    CHECK(roctxRangePop() == 0);
    return NULL;
}

static void make_requests(int declined)
{
    roctx_thread_id_t thread = 0;
    CHECK(roctxGetThreadId(&thread) == 0 && thread == (roctx_thread_id_t)getpid());
    CHECK(roctxGetThreadId(NULL) != 0 && roctxNameOsThread(NULL) != 0);
    CHECK(roctxNameOsThread("solver") == 0);
    CHECK(roctxProfilerPause(thread) == declined && roctxProfilerResume(thread) == declined);
    CHECK(roctxNameHipDevice("a", 0) == declined && roctxNameHipStream("b", NULL) == declined);
    CHECK(roctxNameHsaAgent("c", NULL) == declined);
    roctracer_start();
    roctracer_stop();
}

/* It has an argument when it is traced. */
int main(int argc, char **argv)
{
    (void)argv;
    make_requests(argc > 1 ? -1 : 0);
    CHECK(roctx_version_major() == 4 && roctx_version_minor() == 1);
    CHECK(roctxRangePop() == -1);
    CHECK(roctxRangePush("outer") == 0);
    CHECK(roctxRangePush(NULL) == 1);
    roctxMark("\"}}\n\t\\ %s \xc3\xa9\xf0\x9f\x8c\xb9 \xff\xed\xa0\x80\xc0\x80\xe2");
    CHECK(roctxRangePop() == 1);

    roctx_range_id_t first = roctxRangeStart("first"), second = roctxRangeStart("second");
    CHECK(first == 1 && second == 2);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, stop_elsewhere, &first) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    roctxRangeStop(first);
    roctxRangeStop(0);
    roctxRangeStop(second);

    CHECK(roctxRangePop() == 0);
    CHECK(roctxRangePop() == -1);
    CHECK(roctxRangePush("never ended") == 0);
    return check_status();
}
