#include "runtime/cpu/fault.h"

#include "runtime/core/skipped.h"
#include "runtime/cpu/executor.h"
#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIGNAL_STACK_SIZE = 1 << 20 };

static struct fault {
    int signal;
    hipError_t error; /* in a CUDA program */
    const char *cause;
    struct sigaction earlier;
} faults[] = {
    {SIGSEGV, hipErrorIllegalAddress, .cause = "made an invalid memory access"},
    {SIGBUS, hipErrorIllegalAddress, .cause = "made an invalid memory access"},
    {SIGILL, hipErrorLaunchFailure, .cause = "ran an instruction that this CPU lacks"},
    {SIGFPE, hipErrorLaunchFailure, .cause = "raised an arithmetic exception"},
};

/* Some CPUs carry it out, though no GPU does. Nothing else in a kernel needs alignment. */
static const char misaligned[] = "made an atomic access that is not aligned to its size";

/* Not safe in just any signal handler, but kernel code holds none of the C library's locks. */
static void name_fault(const struct executor *executor, const struct function *function,
                       const char *cause)
{
    const uint32_t *block = executor->thread.block;
    if (ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
    struct text name = {0};
    text_add_demangled(&name, function->kernel->name);
    report("kernel %s %s in %sblock (%u, %u, %u)", text_string(&name), cause,
           executor->thread.spans_blocks ? "or just after " : "", block[0], block[1], block[2]);
    text_free(&name);
}

/* An assertion has spoken for itself. */
static _Noreturn void stop_kernel(struct executor *executor, hipError_t error, const char *cause)
{
    const struct function *function = executor->running;
    executor->running = NULL;
    if (executor->has_asserted)
        skipped_note_fault(function->module->device, hipErrorAssert);
    else if (skipped_note_fault(function->module->device, error))
        name_fault(executor, function, cause);
    executor_stop(executor);
}

void fault_abort(const char *cause)
{
    static pthread_mutex_t first_only = PTHREAD_MUTEX_INITIALIZER;
    struct executor *executor = this_executor;
    const struct function *function = executor->running;
    if (executor->escape)
        stop_kernel(executor, hipErrorLaunchFailure, cause);
    executor->running = NULL;
    executor->has_faulted = true;
    pthread_mutex_lock(&first_only);
    name_fault(executor, function, cause);
    abort();
}

static bool is_trap(int signal)
{
    return signal == SIGTRAP || signal == SIGSYS;
}

bool fault_is_default(const struct sigaction *action)
{
    return action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN;
}

static void pass_on(const struct sigaction *earlier, int signal, siginfo_t *info, void *context)
{
    if (fault_is_default(earlier)) {
        bool was_sent = info->si_code <= 0;
        if (earlier->sa_handler == SIG_IGN && was_sent)
            return;
        /* A real fault comes again when the handler returns. */
        sigaction(signal, earlier, NULL);
        if (was_sent || is_trap(signal))
            raise(signal);
        return;
    }
    if (earlier->sa_flags & SA_RESETHAND)
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (earlier->sa_flags & SA_SIGINFO)
        earlier->sa_sigaction(signal, info, context);
    else
        earlier->sa_handler(signal);
}

/* Odd while writers are held. */
static atomic_uint holds;

/* A fault may be delivered after the hold has ended, so any access is tried once more if there has
 * been a hold since the thread's last fault. A real fault then comes again. */
static bool was_held(int signal, const siginfo_t *info)
{
    enum { NAP_NS = 50000 };
    static FAST_THREAD_LOCAL unsigned holds_seen;
    if (signal != SIGSEGV || info->si_code <= 0 || holds == holds_seen)
        return false;
    int saved = errno;
    while ((holds_seen = holds) % 2)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    errno = saved;
    return true;
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
    if (was_held(signal, info))
        return;
    const struct fault *fault = faults;
    while (fault->signal != signal)
        fault++;
    if (!this_executor || !this_executor->running || info->si_code <= 0) {
        pass_on(&fault->earlier, signal, info, context);
        return;
    }
    bool is_misaligned = signal == SIGBUS && info->si_code == BUS_ADRALN;
    char cause[128];
    snprintf(cause, sizeof cause, "%s at %#lx", is_misaligned ? misaligned : fault->cause,
             (unsigned long)info->si_addr);
    const char *told = info->si_code == SI_KERNEL ? fault->cause : cause; /* it has no address */
    if (!this_executor->escape)
        fault_abort(told);
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL);
    stop_kernel(this_executor, fault->error, told);
}

static void install(int signal, struct sigaction *out_earlier)
{
    sigaction(signal, NULL, out_earlier);
    struct sigaction action = {
        .sa_sigaction = on_fault,
        .sa_mask = out_earlier->sa_mask,
        .sa_flags = SA_SIGINFO | SA_ONSTACK | (out_earlier->sa_flags & SA_NODEFER),
    };
    sigaction(signal, &action, NULL);
}

static void install_handlers(void)
{
    for (struct fault *fault = faults; fault < faults + COUNT_OF(faults); fault++)
        install(fault->signal, &fault->earlier);
}

static void start_handling(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
}

/* ---- Standing before the program's handlers ---- */

void fault_go_on(int signal, siginfo_t *info, void *context, const struct sigaction *next)
{
    if (!was_held(signal, info))
        pass_on(next, signal, info, context);
}

fault_handler *_Atomic fault_filter = fault_go_on;

/* The program may keep the handler that it replaces, to call it or to put it back. So each of its
 * own that we come before has a place, with a function of ours. The oldest gives way. */
#define FOR_PLACES(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
enum { PLACES = 8 };

static struct followers {
    struct sigaction actions[PLACES];
    unsigned count;
} followers[NSIG];

#define DEFINE_FRONT(place)                                                                        \
    static void front_##place(int signal, siginfo_t *info, void *context)                          \
    {                                                                                              \
        fault_filter(signal, info, context, &followers[signal].actions[place]);                    \
    }
FOR_PLACES(DEFINE_FRONT)
#define NAME_FRONT(place) front_##place,
static void (*const fronts[PLACES])(int, siginfo_t *, void *) = {FOR_PLACES(NAME_FRONT)};

static unsigned place_for(struct followers *known, const struct sigaction *action)
{
    for (unsigned place = 0; place < known->count && place < PLACES; place++)
        if (known->actions[place].sa_handler == action->sa_handler)
            return place;
    return known->count++ % PLACES;
}

void fault_stand_first(int signal)
{
    struct sigaction action;
    bool is_ours = signal == SIGSEGV || is_trap(signal);
    if (sigaction(signal, NULL, &action) != 0 || (fault_is_default(&action) && !is_ours))
        return;
    unsigned place = 0;
    while (place < PLACES && action.sa_sigaction != fronts[place])
        place++;
    /* One that the program has put back with signal() has lost its flags. */
    if (place < PLACES && (!is_ours || (action.sa_flags & SA_SIGINFO)))
        return;
    if (place == PLACES) {
        place = place_for(&followers[signal], &action);
        followers[signal].actions[place] = action;
    }
    action.sa_sigaction = fronts[place];
    action.sa_flags &= ~SA_RESETHAND;
    if (is_ours)
        action.sa_flags |= SA_SIGINFO;
    if (signal == SIGSEGV)
        action.sa_flags |= SA_ONSTACK;
    if (is_trap(signal)) { /* their handlers act for the thread, with its stack and its mask */
        action.sa_flags = (action.sa_flags | SA_NODEFER) & ~SA_ONSTACK;
        sigemptyset(&action.sa_mask);
    }
    sigaction(signal, &action, NULL);
}

void fault_hold_writers(void)
{
    start_handling();
    struct sigaction current;
    sigaction(SIGSEGV, NULL, &current);
    if (current.sa_sigaction != on_fault)
        fault_stand_first(SIGSEGV);
    holds++;
}

void fault_release_writers(void)
{
    holds++;
}

void fault_attach_thread(struct stack *stack)
{
    start_handling();
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE) &&
        stack_reserve(stack, SIGNAL_STACK_SIZE))
        sigaltstack(&(stack_t){.ss_sp = stack->top - stack->size, .ss_size = stack->size}, NULL);
}

void fault_detach_thread(struct stack *stack)
{
    stack_t current;
    if (stack->top && sigaltstack(NULL, &current) == 0 && current.ss_sp == stack->top - stack->size)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    stack_free(stack);
}
