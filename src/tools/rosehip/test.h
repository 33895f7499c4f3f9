/* `rosehip test`. A job is one source file for one arch; it gives a result for each of its tests.
 */
#ifndef ROSEHIP_TOOLS_TEST_H
#define ROSEHIP_TOOLS_TEST_H

#include "tools/common/tool.h"

enum { TEST_MAX_SOURCE_SIZE = 64 << 20 };

enum verdict { VERDICT_PASSED, VERDICT_FAILED, VERDICT_SKIPPED, VERDICT_COUNT };

struct test_result {
    const char *name;
    enum verdict verdict;
    const char *reason; /* unless it passed */
    const char *output;
    double seconds;
};

struct test_settings {
    struct strings compiler_flags;
    double time_limit, build_time_limit;
    bool verbose;
};

struct test_job {
    const struct test_settings *settings;
    const char *path; /* as the user gave it */
    const char *arch; /* NULL: the compiler's default */
    bool is_cuda;
    unsigned worker;
    ARRAY(struct test_result) results;
};

/* Whether a source that was found in a folder is a test, rather than a part of one. */
bool test_is_runnable(const char *source);

/* Whether the source has names of CUDA's and none of HIP's. hipcc takes .cu files too. */
bool test_speaks_cuda(const char *source);

void test_run_job(struct test_job *job);

/* Prints a result as soon as it is known. Safe from any thread. */
void test_report(const struct test_job *job, const struct test_result *result);

void test_write_junit(const char *path, const struct test_job *jobs, size_t count);

/* Adds what a Catch2 file is built with. */
void test_add_catch(const struct test_job *job, struct strings *arguments);

#endif
