/* A process with a finding ends with CHECK_EXIT_STATUS, and so does the one that its forks stem
 * from. What cannot be caught in the process, such as exec or a crash, is left to the ledger that
 * `rosehip check` reads: see abi/check_list.h. */
#include "runtime/check/outcome.h"

#include "base/descriptor.h"
#include "base/file.h"
#include "base/hash.h"
#include "runtime/check/check.h"
#include "runtime/check/findings.h"
#include "runtime/check/host_watch.h"
#include "runtime/check/launches.h"
#include "runtime/check/objects.h"
#include "runtime/check/operation.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EXIT_WAIT_MS = 10000 };

/* `process` is 0 unless the checker is asked for. A vfork shares this memory, but has another id.
 */
static pid_t process, first_process;
static atomic_bool has_finding, has_ended;
static atomic_bool *forks_have_finding; /* shared among them */
static char *ledger;
static uint64_t run;

static void write_to_ledger(char mark)
{
    /* It is gone if this process has outlived the tool, or runs on another machine. */
    int file = ledger ? DESCRIPTOR(open(ledger, O_WRONLY | O_APPEND | O_CLOEXEC)) : -1;
    if (file < 0)
        return;
    file_write_descriptor(file, &mark, 1);
    close(file);
}

/* What a kernel would be found to do must not depend on whether the program waits for it. */
static void await_operations(void)
{
    bool idle = false;
    for (int waited = 0; !idle && waited < EXIT_WAIT_MS; waited++) {
        pthread_mutex_lock(&order_lock);
        idle = operations_collect();
        pthread_mutex_unlock(&order_lock);
        if (!idle)
            usleep(1000);
    }
    if (!idle)
        finding_give_up("work: it was still running 10 seconds after the program's end");
}

static void finish_checking(void)
{
    host_watch_pause(); /* it may hold a race back, in case the host was waiting for a flag */
    if (active_checks && runtime_start() == hipSuccess)
        await_operations();
    launches_report_unread();
}

static bool has_failed(void)
{
    return has_finding || (process == first_process && *forks_have_finding);
}

static _Noreturn void end_process(int status)
{
    for (;;)
        syscall(SYS_exit_group, status);
}

static void fail_if_found(void)
{
    if (!has_failed())
        return;
    findings_sum_up();
    if (!has_finding)
        report("a child process had findings");
    end_process(CHECK_EXIT_STATUS);
}

/* This library's destructors run after the program's own, which may still free memory. */
__attribute__((destructor)) static void at_exit(void)
{
    if (!process || atomic_exchange(&has_ended, true))
        return;
    finish_checking();
    if (active_checks & CHECK_LEAK)
        objects_report_leaks();
    if (has_failed())
        fflush(NULL);
    fail_if_found();
}

/* What is still allocated is no leak here, since no destructor has run. */
static void at_abrupt_exit(void)
{
    if (atomic_exchange(&has_ended, true))
        return;
    finish_checking();
    fail_if_found();
}

/* A handler runs with its signal blocked, and may have interrupted the holder of any lock. */
static bool may_be_in_handler(void)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return !sigisemptyset(&blocked);
}

/* These two take the place of the C library's, in a program that is linked with this library. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((visibility("default"))) void _exit(int status)
{
    if (!process || process != getpid())
        end_process(status);
    if (!may_be_in_handler())
        at_abrupt_exit();
    end_process(has_failed() ? CHECK_EXIT_STATUS : status);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((visibility("default"))) void _Exit(int status)
{
    _exit(status);
}

static void enter_child(void)
{
    process = getpid();
    has_finding = has_ended = false;
}

/* As the library is loaded, since a program may fork before it calls HIP, or never call it. */
__attribute__((constructor)) static void watch_process(void)
{
    if (process || !*(getenv("ROSEHIP_CHECK") ?: ""))
        return;
    forks_have_finding = mmap(NULL, sizeof *forks_have_finding, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    check_need(forks_have_finding != MAP_FAILED);
    process = first_process = getpid();
    const char *path = getenv(CHECK_LEDGER_VARIABLE);
    check_need(!path || (ledger = strdup(path)));
    run = path ? hash_of(path, strlen(path)).low : now_ns() * (uint64_t)process;
    check_need(pthread_atfork(NULL, NULL, enter_child) == 0 && at_quick_exit(at_abrupt_exit) == 0);
    write_to_ledger(LEDGER_WATCHING);
}

void outcome_start(void)
{
    watch_process();
}

void outcome_note_finding(void)
{
    watch_process();
    has_finding = *forks_have_finding = true;
    write_to_ledger(LEDGER_FINDING);
}

uint64_t outcome_run(void)
{
    return run;
}
