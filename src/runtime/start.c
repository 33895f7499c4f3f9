/* Starts the runtime: chooses the chip and the back end, and ties the parts together. Also keeps it
 * whole across fork. It is never torn down, so that calls from static destructors work. */
#include "abi/device_choice.h"
#include "base/arch.h"
#include "base/cache.h"
#include "base/descriptor.h"
#include "runtime/api/api.h"
#include "runtime/check/check.h"
#include "runtime/check/findings.h"
#include "runtime/check/launches.h"
#include "runtime/core/chip.h"
#include "runtime/core/graph/capture_rules.h"
#include "runtime/core/module/module.h"
#include "runtime/cpu/backend.h"
#include "runtime/nvidia/backend.h"
#include "runtime/observe/observe.h"

#include <stdlib.h>
#include <string.h>

extern const char program_arch[] __asm__(ARCH_PROGRAM_SYMBOL)
    __attribute__((weak, visibility("default")));

static struct text choice;
static hipError_t start_result;
static atomic_bool started;

/* The chip to behave as, or NULL after an error. It is named unless the default or a library of
 * HIP's gave it. A CUDA program ignores the name of an AMD chip, which is meant for the HIP
 * programs beside it. */
static const struct arch *choose_arch(bool *out_is_named)
{
    *out_is_named = true;
    const char *built_for = program_arch ? program_arch : first_registered_arch(out_is_named);
    const struct arch *own = built_for ? arch_find_chip(built_for) : NULL;
    bool is_cuda = own ? own->is_cuda : this_thread.in_cuda_call;
    const char *name = getenv("ROSEHIP_ARCH");
    if (name && *name) {
        const struct arch *named = arch_find_chip(name);
        if (!named || (named->is_cuda && own && !is_cuda)) {
            report("ROSEHIP_ARCH is '%s', which is no %s chip that Rosehip knows", name,
                   is_cuda ? "NVIDIA" : "AMD");
            return NULL;
        }
        if (named->is_cuda || !is_cuda) {
            *out_is_named = true;
            return named;
        }
    }
    *out_is_named |= own && is_cuda;
    return own ?: arch_find_chip(is_cuda ? ARCH_CUDA_DEFAULT : ARCH_DEFAULT);
}

/* The driver is loaded only if the program could run on it. */
static hipError_t try_nvidia(int *out_device_count, struct text *reason)
{
    if (active_checks) {
        text_add(reason, "ROSEHIP_CHECK is set, and the checker runs only on the CPU");
        return hipErrorNotSupported;
    }
    return nvidia_backend.start(out_device_count, reason);
}

static hipError_t start_any_backend(int *out_device_count, struct text *reason)
{
    if (try_nvidia(out_device_count, reason) == hipSuccess) {
        backend = &nvidia_backend;
        text_printf(&choice, "%s, because the driver shows a usable GPU", backend->name);
        return hipSuccess;
    }
    backend = &cpu_backend;
    text_printf(&choice, "%s, because %s", backend->name, text_string(reason));
    return cpu_backend.start(out_device_count, reason);
}

static hipError_t start_given_backend(const struct backend *given, int *out_device_count,
                                      struct text *reason)
{
    backend = given;
    text_printf(&choice, "%s, because ROSEHIP_DEVICE is %s", given->name, given->name);
    if (given == &cpu_backend)
        return cpu_backend.start(out_device_count, reason);
    hipError_t result = try_nvidia(out_device_count, reason);
    if (result != hipSuccess)
        report("ROSEHIP_DEVICE is nvidia, but %s", text_string(reason));
    if (active_checks)
        finding_give_up("program: ROSEHIP_DEVICE asks for a GPU");
    return result;
}

/* Gives NULL if the choice is the runtime's. */
static hipError_t read_device_setting(const struct backend **out_given)
{
    const char *name = getenv("ROSEHIP_DEVICE");
    if (!name || !*name || !strcmp(name, "auto")) {
        *out_given = NULL;
    } else if (!strcmp(name, cpu_backend.name)) {
        *out_given = &cpu_backend;
    } else if (!strcmp(name, nvidia_backend.name)) {
        *out_given = &nvidia_backend;
    } else {
        report("ROSEHIP_DEVICE is '%s', but must be auto, cpu or nvidia", name);
        return hipErrorNoDevice;
    }
    return hipSuccess;
}

static hipError_t start_backend(int *out_device_count)
{
    const struct backend *given;
    TRY(read_device_setting(&given));
    /* A program may take a failure here for a machine without a GPU, and pass. */
    hipError_t configured = check_configure();
    if (configured != hipSuccess) {
        finding_give_up("program: the checker's settings are wrong");
        return configured;
    }
    struct text reason = {0};
    hipError_t result = given ? start_given_backend(given, out_device_count, &reason)
                              : start_any_backend(out_device_count, &reason);
    text_free(&reason);
    return result;
}

static hipError_t start_parts(void)
{
    if (!cache_size_is_valid())
        report("ROSEHIP_CACHE_SIZE is ignored: it must be a number, alone or with K, M or G");
    bool is_named;
    const struct arch *arch = choose_arch(&is_named);
    if (!arch)
        return hipErrorNoDevice;
    int count;
    TRY(start_backend(&count));
    if (active_checks) {
        backend = check_wrap_backend(backend);
        cpu_checker = check_cpu_parts();
    }
    stream_capturer = &graph_capturer;
    chip_start(arch, is_named);
    TRY(devices_open(count));
    TRY(observe_start());
    if (active_checks)
        launches_watch();
    return hipSuccess;
}

static void start(void)
{
    unsigned plugs = descriptors_plug(); /* for those that a GPU's driver opens */
    start_result = start_parts();
    descriptors_unplug(plugs);
    started = start_result == hipSuccess;
    if (started)
        api_open();
}

static hipError_t start_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return start_result;
}

RUNTIME_STARTER(start_once);

const char *rosehip_device_choice(void)
{
    return text_string(&choice);
}

/* ---- fork ---- */

static bool backend_held;

static void before_fork(void)
{
    fork_locks_take();
    backend_held = started && backend->before_fork;
    if (backend_held)
        backend->before_fork();
}

static void after_fork(bool in_child)
{
    bool usable = backend_held ? backend->after_fork(in_child) : !started;
    if (in_child && !usable) {
        start_result = hipErrorNotInitialized;
        api_close();
    }
    fork_locks_release();
}

static void after_fork_in_parent(void)
{
    after_fork(false);
}

static void after_fork_in_child(void)
{
    after_fork(true);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
