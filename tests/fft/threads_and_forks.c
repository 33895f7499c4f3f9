// Threads that plan and end leave no memory behind, and a fork may come while one of them plans.
// flags: -lhipfft
// devices: cpu
#include "check.h"

#include <hipfft/hipfft.h>

#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PRIME = 97, WARM_UP = 20, THREADS = 300, MOST_KIB_EACH = 8, FORKS = 5, PATIENCE_S = 60 };

static atomic_bool keeps_planning;

static void *plan(void *unused)
{
    do {
        hipfftHandle handle;
        CHECK_HIP(hipfftPlan1d(&handle, PRIME, HIPFFT_C2C, 1));
        CHECK_HIP(hipfftDestroy(handle));
    } while (keeps_planning);
    return unused;
}

static long peak_kib_after_threads(int count)
{
    for (int i = 0; i < count; i++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, plan, NULL) == 0);
        pthread_join(thread, NULL);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void test_threads_leave_no_memory(void)
{
    long before = peak_kib_after_threads(WARM_UP), after = peak_kib_after_threads(THREADS);
#ifdef __SANITIZE_ADDRESS__
    before = after; /* it holds on to what is freed */
#endif
    CHECK(after - before < THREADS * MOST_KIB_EACH);
}

static void test_forks_while_a_thread_plans(void)
{
    pthread_t thread;
    keeps_planning = true;
    REQUIRE(pthread_create(&thread, NULL, plan, NULL) == 0);
    for (int i = 0, status = 0; i < FORKS && status == 0; i++) {
        usleep(1000);
        if (fork() == 0) {
            alarm(PATIENCE_S);
            keeps_planning = false;
            plan(NULL);
            _exit(check_status());
        }
        wait(&status);
        CHECK(status == 0);
    }
    keeps_planning = false;
    pthread_join(thread, NULL);
}

int main(void)
{
    if (!on_emulator()) /* qemu keeps memory for each thread that has ended */
        test_threads_leave_no_memory();
    test_forks_while_a_thread_plans();
    return check_status();
}
