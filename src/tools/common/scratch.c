#include "tools/common/scratch.h"

#include "base/file.h"
#include "tools/common/tool.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

static volatile sig_atomic_t caught, children[SCRATCH_MAX_JOBS];
static char *folder;

static bool signal_child(unsigned job, int number)
{
    pid_t child = children[job];
    return child && kill(child, number) == 0;
}

static void on_signal(int number)
{
    int saved = errno; // NOLINT(bugprone-signal-handler): errno is safe to read and write
    caught = number;
    for (unsigned job = 0; job < SCRATCH_MAX_JOBS; job++)
        signal_child(job, number);
    errno = saved;
}

void scratch_remove(void)
{
    if (folder)
        folder_remove(folder);
}

static void clean_up(void)
{
    scratch_remove();
    if (caught) {
        fflush(NULL);
        signal(caught, SIG_DFL);
        raise(caught);
    }
}

void scratch_start(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (signal(numbers[i], on_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    atexit(clean_up);
}

char *scratch_path(const char *name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static unsigned count;
    pthread_mutex_lock(&lock);
    int error = folder ? 0 : folder_create_temporary(&folder);
    unsigned number = count++;
    pthread_mutex_unlock(&lock);
    if (error)
        die("cannot make a temporary folder (see $TMPDIR): %s", strerror(error));
    return formatted("%s/%u-%s", folder, number, name);
}

struct process_result scratch_run(struct process process, unsigned job)
{
    process.running = &children[job];
    return caught ? (struct process_result){PROCESS_SIGNALLED, caught} : process_run(&process);
}

bool scratch_stop(unsigned job)
{
    return signal_child(job, SIGTERM);
}

bool scratch_interrupted(void)
{
    return caught;
}
