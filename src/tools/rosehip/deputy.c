#include "tools/rosehip/deputy.h"

#include "tools/common/tool.h"

#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHELL_SIGNAL_BASE = 128 };

static _Noreturn void become(const char *const *argv, const char *const *environment, pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent)
        execvpe(*argv, (char *const *)argv, (char *const *)environment);
    fprintf(stderr, "rosehip: error: cannot run %s: %s\n", *argv, strerror(errno));
    _exit(EXIT_FAILURE);
}

/* What the terminal sends has reached the program as well, but for a hangup, which a session's
 * leader alone may get. */
static bool is_for_program(const siginfo_t *info, pid_t child)
{
    if (info->si_code == SI_KERNEL)
        return info->si_signo != SIGINT && info->si_signo != SIGQUIT && info->si_signo != SIGWINCH;
    return info->si_signo != SIGCHLD && info->si_pid != child;
}

struct process_result deputy_run(const char *const *argv, const char *const *environment)
{
    static const int job_control[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t awaited, usual;
    sigfillset(&awaited);
    for (size_t i = 0; i < COUNT_OF(job_control); i++)
        sigdelset(&awaited, job_control[i]);
    sigprocmask(SIG_BLOCK, &awaited, &usual);
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid(), child = fork();
    if (child < 0)
        die("cannot run %s: %s", *argv, strerror(errno));
    if (child == 0) {
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &usual, NULL);
        become(argv, environment, parent);
    }
    int status = 0;
    for (siginfo_t info; waitpid(child, &status, WNOHANG) == 0;)
        if (sigwaitinfo(&awaited, &info) > 0 && is_for_program(&info, child))
            kill(child, info.si_signo);
    return WIFEXITED(status) ? (struct process_result){PROCESS_EXITED, WEXITSTATUS(status)}
                             : (struct process_result){PROCESS_SIGNALLED, WTERMSIG(status)};
}

void deputy_end(struct process_result result)
{
    if (result.end == PROCESS_EXITED)
        exit(result.code);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, result.code);
    prctl(PR_SET_DUMPABLE, 0); /* the core that matters is the program's */
    signal(result.code, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &own, NULL);
    raise(result.code);
    exit(SHELL_SIGNAL_BASE + result.code);
}
