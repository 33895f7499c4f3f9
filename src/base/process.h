/* Runs another program, with no shell between. Safe from any thread of a user's process: the
 * child's streams are files in memory, so there is no SIGPIPE and no pipe for a concurrent fork
 * to hold open, and it does not matter whether the user reaps or ignores children. */
#ifndef ROSEHIP_BASE_PROCESS_H
#define ROSEHIP_BASE_PROCESS_H

#include "base/text.h"

#include <signal.h>
#include <sys/types.h>

struct process {
    const char *const *argv;        /* ends with NULL; argv[0] is looked up in $PATH */
    const char *const *environment; /* NULL: ours */
    const void *input;              /* standard input; NULL: ours */
    size_t input_size;
    struct text *output, *errors; /* are appended to, and may be the same; NULL: ours */
    /* 0: none. With a limit the child leads a process group, all of which is killed at the end. */
    double time_limit;
    bool tied; /* for tie.h: it leads a process group, and we hold a lock on its `input` */
    volatile sig_atomic_t *running; /* if set, holds what to pass to kill() while the child runs */
};

enum process_end {
    PROCESS_EXITED,      /* code: the exit status */
    PROCESS_SIGNALLED,   /* code: the signal */
    PROCESS_TIMED_OUT,   /* was killed at the time limit */
    PROCESS_FLOODED,     /* had a time limit and was killed for writing too much */
    PROCESS_REAPED,      /* has ended, but the user's program took the status: go by the output */
    PROCESS_NOT_STARTED, /* code: an errno value */
};

struct process_result {
    enum process_end end;
    int code;
};

struct process_result process_run(const struct process *process);

enum { PROCESS_STREAMS = 3 };

/* A process that has been started. */
struct child {
    pid_t id;
    int streams[PROCESS_STREAMS]; /* -1 for one that is not a file of ours */
    struct stream_file {
        dev_t device;
        ino_t inode;
    } files[PROCESS_STREAMS];
};

/* The halves of process_run. The first returns 0 or an errno value, and does not touch `output` or
 * `errors`. The second needs only those two, and the time limit; it may be another thread's. */
int process_start(const struct process *process, struct child *out_child);
struct process_result process_finish(const struct process *process, struct child *child);

/* Closes its streams, as in a fork's child, which cannot wait for it. */
void process_disown(struct child *child);

static inline bool process_succeeded(struct process_result result)
{
    return result.end == PROCESS_EXITED && result.code == 0;
}

/* Whether it was killed from outside, or lacked memory or descriptors to start: it may work yet. */
bool process_was_disturbed(struct process_result result);

/* Appends a phrase such as "exited with status 1". */
void process_describe(struct process_result result, struct text *out);

/* Whether a debugger is attached to the calling thread. */
bool process_is_traced(void);

#endif
