/* Catch2's headers and its main, for a file that has no checkout of hip-tests around it. */
#include "tools/rosehip/test.h"

#include "base/file.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"

#include <pthread.h>

/* A link into the kit, and alone in its folder, so that the kit's Thrust stays out of sight. */
#define KIT_CATCH "share/rosehip/catch/catch2"

/* It must suit the machine's C++ library, so it cannot come built. If this fails, so does each
 * test's link. */
static const char *build_main(const char *header, unsigned worker)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const char *object;
    pthread_mutex_lock(&lock);
    if (!object) {
        object = scratch_path("catch_main.o");
        const char *const command[] = {installed(PREFIX_CLANG),
                                       "-c",
                                       "-w",
                                       "-DCATCH_CONFIG_MAIN",
                                       "-include",
                                       header,
                                       "-x",
                                       "c++",
                                       "/dev/null",
                                       "-o",
                                       object,
                                       NULL};
        scratch_run((struct process){.argv = command}, worker);
    }
    pthread_mutex_unlock(&lock);
    return object;
}

void test_add_catch(const struct test_job *job, struct strings *arguments)
{
    const char *folder = installed(KIT_CATCH), *header = formatted("%s/catch.hpp", folder);
    if (file_exists(header))
        STRINGS_ADD(arguments, "-isystem", folder, "-isystem", folder_of(folder),
                    build_main(header, job->worker));
    else
        STRINGS_ADD(arguments, "-idirafter", "=/usr/include/catch2", "-lCatch2WithMain");
}
