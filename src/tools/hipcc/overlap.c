/* The host pass needs the bundle only after it has parsed the source. So it runs on a second core
 * while the device passes do, and reads the bundle from a named pipe, where it waits if need be. */
#include "tools/hipcc/hipcc.h"

#include "base/file.h"
#include "tools/common/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HOST_JOB = 1, POLL_MICROSECONDS = 1000 };

/* The thread owns `result` and the streams of `process` until it is joined. */
static struct {
    struct process process;
    struct process_result result;
    const char *pipe;
    pthread_t thread;
    bool running;
} host;

/* Commands that are shown are also run in the order shown. */
bool overlap_possible(const struct options *options)
{
    return usable_cores() > 1 && !options->verbose && !options->show_commands &&
           !options->dry_run && !options->save_temps;
}

static void *run_host_pass(void *unused)
{
    host.result = scratch_run(host.process, HOST_JOB);
    return unused;
}

static bool still_running(void)
{
    host.running = host.running && pthread_tryjoin_np(host.thread, NULL) != 0;
    return host.running;
}

/* After a device pass has failed. This comes before the removal of the output. */
static void stop_host_pass(void)
{
    for (bool asked = false; still_running(); usleep(POLL_MICROSECONDS))
        asked = asked || scratch_stop(HOST_JOB);
}

void overlap_start(struct process process, const char *pipe)
{
    static bool registered;
    if (!registered)
        registered = atexit(stop_host_pass) == 0;
    if (mkfifo(pipe, S_IRUSR | S_IWUSR) != 0)
        die("cannot make %s: %s", pipe, strerror(errno));
    host.pipe = pipe;
    host.process = process;
    int error = pthread_create(&host.thread, NULL, run_host_pass, NULL);
    if (error)
        die("cannot start a thread: %s", strerror(error));
    host.running = true;
}

struct process_result overlap_finish(const char *bundle)
{
    struct text bytes = read_or_die(bundle);
    /* The pass never opens the pipe if it fails, or if the source has no device code. */
    int descriptor = -1;
    while (still_running() && (descriptor = open(host.pipe, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0)
        usleep(POLL_MICROSECONDS);
    if (descriptor >= 0) {
        int error = fcntl(descriptor, F_SETFL, 0) != 0
                        ? errno
                        : file_write_descriptor(descriptor, bytes.data, bytes.size);
        if (error)
            die("cannot hand the device code to Clang: %s", strerror(error));
        close(descriptor);
        pthread_join(host.thread, NULL);
        host.running = false;
    }
    text_free(&bytes);
    return host.result;
}
