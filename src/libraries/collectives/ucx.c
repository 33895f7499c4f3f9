#include "libraries/collectives/ucx.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { EXIT_WAIT_MS = 5000 };

struct ucx_functions ucx;

static const char *const symbols[] = {UCX_FUNCTIONS(ENGINE_SYMBOL) NULL};
static struct engine engine = {.id = ENGINE_UCX, .symbols = symbols, .functions = &ucx};

static bool is_loaded;
static atomic_bool is_ending;
static atomic_int users;

static void await_users(void)
{
    is_ending = true;
    for (int waited = 0; users > 0 && waited < EXIT_WAIT_MS; waited++)
        usleep(1000);
}

static void forget_users_in_child(void)
{
    users = 0;
}

/* Loading UCX sets handlers for these signals and a stack for them, which are the program's and the
 * runtime's. */
static void load(void)
{
    static const int signals[] = {SIGILL, SIGSEGV, SIGBUS, SIGFPE, SIGHUP};
    struct sigaction actions[COUNT_OF(signals)];
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], NULL, &actions[i]);
    stack_t stack;
    sigaltstack(NULL, &stack);
    is_loaded = engine_open_file(known_engines[ENGINE_UCX].files[0], RTLD_NOW | RTLD_LOCAL) &&
                engine_load(&engine);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &actions[i], NULL);
    sigaltstack(&stack, NULL);
    atexit(await_users);
    pthread_atfork(NULL, NULL, forget_users_in_child);
}

bool ucx_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded;
}

bool ucx_enter(void)
{
    users++;
    if (!is_ending)
        return true;
    users--;
    return false;
}

void ucx_leave(void)
{
    users--;
}

bool ucx_is_ending(void)
{
    return is_ending;
}
