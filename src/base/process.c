#include "base/process.h"

#include "base/file.h"
#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STREAMS = PROCESS_STREAMS, FLOOD_BYTES = 256 << 20, POLL_NANOSECONDS = 4000000 };

static int open_memory_file(int *out_descriptor)
{
    *out_descriptor = DESCRIPTOR(memfd_create("rosehip", MFD_CLOEXEC));
    return *out_descriptor < 0 || fcntl(*out_descriptor, F_SETFL, O_APPEND) < 0 ? errno : 0;
}

/* Leaves -1 for a stream that the child inherits, and for errors that go with the output. */
static int open_streams(const struct process *process, int streams[STREAMS])
{
    int error = 0;
    if (process->input) {
        error = open_memory_file(&streams[0]);
        if (!error)
            error = file_write_descriptor(streams[0], process->input, process->input_size);
        if (!error)
            lseek(streams[0], 0, SEEK_SET);
        struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
        if (!error && process->tied && fcntl(streams[0], F_SETLK, &whole) != 0)
            error = errno;
    }
    if (!error && process->output)
        error = open_memory_file(&streams[1]);
    if (!error && process->errors && process->errors != process->output)
        error = open_memory_file(&streams[2]);
    return error;
}

static int start(const struct process *process, const int streams[STREAMS], pid_t *out_child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (int i = 0; i < STREAMS && !error; i++)
        if (streams[i] >= 0)
            error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!error && process->errors && process->errors == process->output)
        error = posix_spawn_file_actions_adddup2(&actions, streams[1], STDERR_FILENO);

    /* Blocked and ignored signals are inherited, and the child must be able to wait for its own. */
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    int group = process->time_limit > 0 || process->tied ? POSIX_SPAWN_SETPGROUP : 0;
    posix_spawnattr_setflags(&attributes,
                             (short)(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | group));

    if (!error)
        error = posix_spawnp(out_child, process->argv[0], &actions, &attributes,
                             (char *const *)process->argv,
                             process->environment ? (char *const *)process->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool is_flooded(int stream)
{
    struct stat status;
    return stream >= 0 && fstat(stream, &status) == 0 && status.st_size > FLOOD_BYTES;
}

/* Returns when the child has ended or must be stopped, and leaves it to be reaped. */
static enum process_end watch(pid_t child, double time_limit, const int streams[STREAMS])
{
    for (double deadline = seconds_now() + time_limit; seconds_now() < deadline;) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
            return PROCESS_EXITED;
        if (is_flooded(streams[1]) || is_flooded(streams[2]))
            return PROCESS_FLOODED;
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    return PROCESS_TIMED_OUT;
}

static struct process_result finish(pid_t child, double time_limit, const int streams[STREAMS])
{
    enum process_end end = PROCESS_EXITED;
    if (time_limit > 0) {
        end = watch(child, time_limit, streams);
        kill(-child, SIGKILL);
    }
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return (struct process_result){end == PROCESS_EXITED ? PROCESS_REAPED : end, 0};
    if (end != PROCESS_EXITED)
        return (struct process_result){end, 0};
    return WIFEXITED(status) ? (struct process_result){PROCESS_EXITED, WEXITSTATUS(status)}
                             : (struct process_result){PROCESS_SIGNALLED, WTERMSIG(status)};
}

static struct stream_file file_of(int stream)
{
    struct stat status;
    if (stream < 0 || fstat(stream, &status) != 0)
        return (struct stream_file){0};
    return (struct stream_file){status.st_dev, status.st_ino};
}

/* The program may have closed all descriptors meanwhile, and opened others in their place. */
static bool has_stream(const struct child *child, int index)
{
    struct stream_file now = file_of(child->streams[index]), then = child->files[index];
    return child->streams[index] >= 0 && now.device == then.device && now.inode == then.inode;
}

void process_disown(struct child *child)
{
    for (int i = 0; i < STREAMS; i++) {
        if (has_stream(child, i))
            close(child->streams[i]);
        child->streams[i] = -1;
    }
}

int process_start(const struct process *process, struct child *out_child)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    *out_child = (struct child){.streams = {-1, -1, -1}};
    int error = open_streams(process, out_child->streams);
    for (int i = 0; i < STREAMS; i++)
        out_child->files[i] = file_of(out_child->streams[i]);
    if (!error)
        error = start(process, out_child->streams, &out_child->id);
    if (error)
        process_disown(out_child);
    pthread_setcancelstate(cancel_state, NULL);
    return error;
}

struct process_result process_finish(const struct process *process, struct child *child)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (process->running)
        *process->running = process->time_limit > 0 ? -child->id : child->id;
    struct process_result result = finish(child->id, process->time_limit, child->streams);
    if (process->running)
        *process->running = 0;
    struct text *captures[STREAMS] = {NULL, process->output, process->errors};
    for (int i = 0; i < STREAMS; i++)
        if (captures[i] && result.end != PROCESS_FLOODED && has_stream(child, i) &&
            lseek(child->streams[i], 0, SEEK_SET) == 0 &&
            file_read_descriptor(child->streams[i], FILE_NO_LIMIT, captures[i]))
            captures[i]->failed = true;
    process_disown(child);
    pthread_setcancelstate(cancel_state, NULL);
    return result;
}

struct process_result process_run(const struct process *process)
{
    struct child child;
    int error = process_start(process, &child);
    return error ? (struct process_result){PROCESS_NOT_STARTED, error}
                 : process_finish(process, &child);
}

bool process_was_disturbed(struct process_result result)
{
    int code = result.code;
    if (result.end == PROCESS_NOT_STARTED)
        return code == EMFILE || code == ENFILE || code == ENOMEM || code == EAGAIN;
    bool crashed = code == SIGSEGV || code == SIGBUS || code == SIGILL || code == SIGFPE ||
                   code == SIGABRT || code == SIGTRAP;
    return result.end == PROCESS_SIGNALLED && !crashed;
}

void process_describe(struct process_result result, struct text *out)
{
    switch (result.end) {
    case PROCESS_EXITED: text_printf(out, "exited with status %d", result.code); break;
    case PROCESS_SIGNALLED:
        text_printf(out, "was ended by signal %d (%s)", result.code, strsignal(result.code));
        break;
    case PROCESS_TIMED_OUT: text_add(out, "ran past its time limit"); break;
    case PROCESS_FLOODED: text_printf(out, "wrote more than %d MiB", FLOOD_BYTES >> 20); break;
    case PROCESS_REAPED: text_add(out, "ended with an unknown status"); break;
    case PROCESS_NOT_STARTED:
        text_printf(out, "could not be started: %s", strerror(result.code));
        break;
    }
}

bool process_is_traced(void)
{
    struct text status = {0};
    bool traced = !file_read("/proc/thread-self/status", FILE_NO_LIMIT, &status) &&
                  strstr(text_string(&status), "\nTracerPid:") &&
                  !strstr(text_string(&status), "\nTracerPid:\t0\n");
    text_free(&status);
    return traced;
}
