/* A watched thread has no right to the keys of host_pages.h. An access then raises a SIGSEGV, is
 * judged, and is let through for one instruction. Linux would fail a system call on those pages, so
 * it is told to turn the thread's calls into a SIGSYS (syscall user dispatch), whose handler makes
 * them with all rights. The program's own handlers run unwatched. Whatever cannot be done in these
 * ways ends the watch until the thread's next HIP call. */
#include "runtime/check/host_watch.h"

#include "base/linux_numbers.h"
#include "base/pages.h"
#include "base/process.h"
#include "base/thread.h"
#include "runtime/check/check.h"
#include "runtime/check/host_pages.h"
#include "runtime/check/host_reports.h"
#include "runtime/cpu/fault.h"
#include "runtime/cpu/scheduler.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A trap takes some microseconds. These bound how many a program pays for. */
enum {
    MOST_SAVED_TRAPS = 1 << 16,
    TRAPS_PER_CALL = 4,
    MOST_TRAPS_AFTER_CALL = 1 << 13,
    PAGES_PER_TRAP = 16, /* that are cleared in about as long */
    MOST_PAGES_CLEARED = 256,
};

enum { CALL_WAS_DISPATCHED = 2 }; /* SYS_USER_DISPATCH, which the C library lacks */

static const int own_signals[] = {SIGSEGV, SIGTRAP, SIGSYS};

static const char *_Atomic obstacle = "this CPU or kernel has no protection keys";
static atomic_int saved_traps = MOST_SAVED_TRAPS;
static atomic_bool have_traps_run_out;
static atomic_bool is_behind;   /* host_is_behind, as last seen */
static atomic_int unborn_count; /* threads that will start with a SIGTRAP */

static FAST_THREAD_LOCAL struct {
    volatile char selector; /* which Linux reads at each system call */
    bool dispatches, steps, has_raced;
    /* All its system calls have been seen since its signals were looked over. */
    bool has_sound_signals;
    int traps_left;
    uint16_t cleared_pages;
    uint64_t cleared_end;
    struct host_access access; /* that it steps over */
} self;

static bool is_watched(void)
{
    return self.selector == SYSCALL_DISPATCH_FILTER_BLOCK;
}

static void note_watched(bool watched)
{
    self.selector = watched ? SYSCALL_DISPATCH_FILTER_BLOCK : SYSCALL_DISPATCH_FILTER_ALLOW;
}

/* For the thread as it is now or, given a context, from its handler's return on. */
static void set_rights(void *context, bool is_bound)
{
    for (enum guard guard = GUARD_WRITES; guard <= GUARD_ALL; guard++) {
        unsigned denied = guard == GUARD_ALL ? PKEY_DISABLE_ACCESS : PKEY_DISABLE_WRITE;
        if (context)
            trap_set_rights(context, host_keys[guard], is_bound ? denied : 0);
        else
            pkey_set(host_keys[guard], is_bound ? denied : 0);
    }
}

static bool blocks_own_signal(const sigset_t *mask)
{
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        if (sigismember(mask, own_signals[i]))
            return true;
    return false;
}

static void stand_before_own_signals(void)
{
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        fault_stand_first(own_signals[i]);
}

static bool start_dispatch(void)
{
    struct sigaction action;
    if (self.dispatches || sigaction(SIGSYS, NULL, &action) != 0)
        return self.dispatches;
    struct trap_return exempt = trap_return_of(&action);
    self.dispatches = prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, exempt.start,
                            exempt.size, &self.selector) == 0;
    return self.dispatches;
}

/* ---- Accesses. Each handler returns whether the thread is still watched. ---- */

static void step(void *context)
{
    self.steps = true;
    trap_set_stepping(context, true);
}

static void allow_traps(void)
{
    self.traps_left = saved_traps < MOST_TRAPS_AFTER_CALL ? saved_traps : MOST_TRAPS_AFTER_CALL;
}

static void spend_traps(int count)
{
    self.traps_left -= count;
    saved_traps -= count;
}

/* A thread that walks through memory clears twice as many pages each time. */
static void clear_pages(void)
{
    uint64_t page = page_size(), start = self.access.address / page * page;
    size_t most = start == self.cleared_end ? 2 * (size_t)self.cleared_pages : 1;
    size_t count =
        host_clear_pages(&self.access, most < MOST_PAGES_CLEARED ? most : MOST_PAGES_CLEARED);
    if (count) {
        self.cleared_pages = (uint16_t)count;
        self.cleared_end = start + count * page;
    }
    spend_traps((int)count / PAGES_PER_TRAP);
}

/* The stack may be a small one of the program's, so the report is left to on_step. */
static bool on_access(const siginfo_t *info, void *context)
{
    self.access = (struct host_access){(uintptr_t)info->si_addr, trap_instruction(context),
                                       trap_access(context)};
    spend_traps(1);
    /* Beside registered memory lies the heap, where the holder of any lock may be at work. */
    if (host_pages_hold(self.access.address)) {
        if (!(is_behind = host_is_behind()))
            return false;
        host_await_work();
        self.has_raced = host_reports_before_step(&self.access);
        if (!self.has_raced)
            clear_pages();
    }
    step(context);
    return true;
}

static bool on_step(void *context)
{
    self.steps = false;
    trap_set_stepping(context, false);
    if (self.has_raced)
        host_reports_after_step(&self.access, trap_instruction(context));
    self.has_raced = false;
    if (self.traps_left > 0)
        return true;
    host_reports_drop_doubtful();
    have_traps_run_out = true;
    return false;
}

static bool on_birth(void *context)
{
    unborn_count--;
    trap_set_stepping(context, false);
    allow_traps();
    return start_dispatch();
}

/* ---- System calls ---- */

/* A handler's return would undo these, or they would change what the watch relies on. */
static bool needs_own_context(long number)
{
    static const long numbers[] = {
#ifdef SYS_fork
        SYS_fork,  SYS_vfork,  SYS_arch_prctl,
#endif
        SYS_clone, SYS_clone3, SYS_rt_sigreturn, SYS_sigaltstack, SYS_pkey_alloc, SYS_prctl};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (number == numbers[i])
            return true;
    return false;
}

static bool starts_thread(long number, const long *arguments)
{
    const uint64_t of_thread = CLONE_THREAD | CLONE_SETTLS;
    if (number == SYS_clone3 && arguments[0])
        return (*(const uint64_t *)arguments[0] & of_thread) == of_thread;
    return number == SYS_clone && ((uint64_t)arguments[0] & of_thread) == of_thread;
}

/* Only the C library can block the signals below SIGRTMIN that it keeps for itself, as it does for
 * a moment to start a thread. Ours may then stay open. */
static bool keep_mask(ucontext_t *context)
{
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &context->uc_sigmask, NSIG / CHAR_BIT);
    if (sigismember(&context->uc_sigmask, SIGRTMIN - 1))
        for (size_t i = 0; i < COUNT_OF(own_signals); i++)
            sigdelset(&context->uc_sigmask, own_signals[i]);
    return !blocks_own_signal(&context->uc_sigmask);
}

static bool on_call(const siginfo_t *info, void *context)
{
    long number = info->si_syscall, a[TRAP_CALL_ARGUMENTS];
    trap_call_arguments(context, a);
    if (number == SYS_tgkill) /* as abort does */
        host_reports_flush();
    if (!is_behind || needs_own_context(number)) {
        trap_repeat_call(context, number);
        if (is_behind && starts_thread(number, a)) {
            unborn_count++;
            step(context); /* which the new thread inherits */
        }
        return false;
    }
    long result = syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    trap_finish_call(context, result == -1 ? -errno : result);
    if (number == SYS_rt_sigaction && result == 0)
        fault_stand_first((int)a[0]);
    return number != SYS_rt_sigprocmask || keep_mask(context);
}

/* ---- Every signal that has a handler ---- */

static bool is_of_own_key(const siginfo_t *info)
{
    return info->si_code == SEGV_PKUERR && ((int)info->si_pkey == host_keys[GUARD_WRITES] ||
                                            (int)info->si_pkey == host_keys[GUARD_ALL]);
}

/* Returns false if the signal is not the watch's own. */
static bool handle(int signal, const siginfo_t *info, void *context, bool *watched)
{
    bool has_stepped = signal == SIGTRAP && info->si_code == TRAP_TRACE;
    if (signal == SIGSEGV && is_of_own_key(info))
        *watched = *watched && on_access(info, context);
    else if (signal == SIGSYS && info->si_code == CALL_WAS_DISPATCHED && self.dispatches)
        *watched = on_call(info, context);
    else if (has_stepped && self.steps)
        *watched = on_step(context);
    else if (has_stepped && unborn_count > 0)
        *watched = on_birth(context);
    else
        return false;
    set_rights(context, *watched && !self.steps);
    self.has_sound_signals &= *watched;
    return true;
}

/* A handler starts with no right to any key, whatever its thread has. */
static void on_signal(int signal, siginfo_t *info, void *context, const struct sigaction *next)
{
    set_rights(NULL, false);
    bool watched = is_watched();
    note_watched(false);
    int saved = errno;
    bool is_handled = handle(signal, info, context, &watched);
    if (!is_handled && watched && signal == SIGSEGV)
        host_reports_flush();
    errno = saved;
    if (!is_handled) {
        self.has_sound_signals = false;
        fault_go_on(signal, info, context, next);
        if (watched && !fault_is_default(next))
            stand_before_own_signals();
    }
    note_watched(watched);
}

/* ---- HIP calls ---- */

static bool look_over_signals(void)
{
    sigset_t mask;
    if (pthread_sigmask(SIG_BLOCK, NULL, &mask) != 0 || blocks_own_signal(&mask))
        return false;
    for (int signal = 1; signal < NSIG; signal++)
        fault_stand_first(signal);
    return true;
}

/* As ThreadSanitizer does, whose handlers make system calls with every signal blocked. */
static bool is_sigaction_replaced(void)
{
    struct sigaction told, real; /* Linux's own is smaller, and starts with the handler too */
    return sigaction(SIGSYS, NULL, &told) != 0 ||
           syscall(SYS_rt_sigaction, SIGSYS, NULL, &real, NSIG / CHAR_BIT) != 0 ||
           told.sa_handler != real.sa_handler;
}

static void find_obstacle(void)
{
    if (!obstacle && process_is_traced())
        obstacle = "the program is being debugged";
    if (!obstacle) {
        fault_filter = on_signal;
        stand_before_own_signals();
        if (is_sigaction_replaced())
            obstacle = "another tool handles the program's signals";
        else if (!start_dispatch())
            obstacle = "this kernel lacks syscall user dispatch";
    }
    if (obstacle)
        report("note: the host's own accesses are not checked for races: %s", obstacle);
}

static void resume(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!host_pages_exist())
        return;
    if (!(is_behind = host_is_behind())) {
        host_pages_relax();
        /* Until its next system call, which a loop of launches and waits never makes. */
        note_watched(self.has_sound_signals);
        return;
    }
    pthread_once(&once, find_obstacle);
    self.has_sound_signals =
        self.has_sound_signals || (!obstacle && look_over_signals() && start_dispatch());
    if (!self.has_sound_signals)
        return;
    fault_stand_first(SIGSEGV); /* another thread may have installed a handler */
    if (saved_traps < MOST_SAVED_TRAPS)
        saved_traps += TRAPS_PER_CALL;
    allow_traps();
    host_pages_guard();
    note_watched(true);
    set_rights(NULL, true);
}

static void stop(void)
{
    if (!is_watched())
        return;
    set_rights(NULL, false);
    note_watched(false);
}

/* Not from the handler, which may have interrupted the holder of the heap's lock. */
static void say_if_traps_ran_out(void)
{
    static atomic_bool has_said;
    if (have_traps_run_out && !atomic_exchange(&has_said, true))
        report("note: some of the host's accesses were not checked for races: it made too many "
               "to pages that unfinished work uses");
}

void host_watch_pause(void)
{
    if (!(active_checks & CHECK_RACE) || scheduler_owns_thread() || this_thread.at_return)
        return;
    self.has_sound_signals &= is_watched();
    stop();
    host_reports_flush();
    say_if_traps_ran_out();
    this_thread.at_return = resume;
}

bool host_watch_works(void)
{
    return !obstacle;
}

static void stop_at_exit(void)
{
    stop();
    host_reports_flush();
}

static void enter_child(void)
{
    self.dispatches = false;
    host_reports_drop_doubtful();
}

/* A thread that is older than a key has no right to it, and its system calls would fail. */
static void take_keys(void)
{
    if (!obstacle || !traps_are_known())
        return;
    if (!thread_is_alone())
        obstacle = "the program had threads before the checker was loaded";
    else if (host_pages_take_keys())
        obstacle = NULL;
}

__attribute__((constructor)) static void take_keys_early(void)
{
    if (*(getenv("ROSEHIP_CHECK") ?: ""))
        take_keys();
}

void host_watch_start(void)
{
    take_keys();
    check_need(pthread_atfork(stop, NULL, enter_child) == 0 && atexit(stop_at_exit) == 0);
}
