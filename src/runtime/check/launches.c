/* Every launch returns its status to the program, but for <<<>>>: the stub that Clang makes drops
 * it. Such a failure is kept until the program is told of it. That is when the launching thread
 * asks for its last error and gets one, or when any call returns the same error. */
#include "runtime/check/launches.h"

#include "base/thread.h"
#include "runtime/api/api.h"
#include "runtime/api/configuration.h"
#include "runtime/check/operation.h"
#include "runtime/check/sides.h"
#include "runtime/core/module/module.h"
#include "runtime/cuda/error.h"

#include <string.h>
#include <unistd.h>

/* The first parameters of hipLaunchKernel. */
enum { KERNEL, GRID, BLOCK, ARGUMENTS, SHARED_BYTES };

struct failure {
    pid_t thread;
    hipError_t error;
    const char *error_name;
    struct origin origin;
    const struct name *kernel;
    dim3 grid, block;
    size_t shared_bytes;
    uint64_t count;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct failure) unread;
static void (*next_observer)(const struct api_call *call);

static void keep_failure(const struct api_call *call)
{
    const struct api_value *values = call->values;
    const char *symbol = name_of_stub(*(const void *const *)values[KERNEL].bytes);
    struct failure failure = {thread_number(),
                              call->result,
                              call_result_name(call),
                              origin_capture(),
                              name_find(symbol ?: "?"),
                              *(const dim3 *)values[GRID].bytes,
                              *(const dim3 *)values[BLOCK].bytes,
                              *(const size_t *)values[SHARED_BYTES].bytes,
                              .count = 1};
    pthread_mutex_lock(&lock);
    struct failure *same = unread.items, *end = unread.items + unread.count;
    while (same < end && (same->thread != failure.thread || same->error != failure.error ||
                          origin_place(&same->origin) != origin_place(&failure.origin)))
        same++;
    if (same < end)
        same->count++;
    else
        check_need(array_push(&unread, failure));
    pthread_mutex_unlock(&lock);
}

static void tell_program(const struct api_call *call)
{
    pid_t asking = string_ends_with(call->name, "LastError") ? thread_number() : 0;
    pthread_mutex_lock(&lock);
    size_t kept = 0;
    for (size_t i = 0; i < unread.count; i++)
        if (unread.items[i].thread != asking && unread.items[i].error != call->result)
            unread.items[kept++] = unread.items[i];
    unread.count = kept;
    pthread_mutex_unlock(&lock);
}

static void observe(const struct api_call *call)
{
    bool is_stubs = configuration_take_popped() &&
                    string_after(call_bare_name(call), "LaunchKernel") &&
                    call->value_count > SHARED_BYTES;
    if (next_observer)
        next_observer(call);
    if (call->result == hipErrorNoBinaryForGpu && strstr(call->name, "Launch"))
        finding_give_up("kernel: it could not be compiled");
    else if (call->result != hipSuccess && is_stubs)
        keep_failure(call);
    else if (call->result != hipSuccess)
        tell_program(call);
}

static void forget_in_child(void)
{
    unread.count = 0;
}

void launches_watch(void)
{
    hold_across_fork(&lock, RANK_BACKEND);
    pthread_atfork(NULL, NULL, forget_in_child);
    next_observer = api_observer;
    api_observer = observe;
}

static void describe(const struct failure *failure)
{
    struct finding *finding =
        finding_open(FINDING_LAUNCH, origin_place(&failure->origin), failure->error);
    if (!finding)
        return;
    const dim3 grid = failure->grid, block = failure->block;
    finding->count = failure->count;
    finding->subject = failure->error_name;
    text_printf(&finding->title, "of kernel %s failed, and nobody read the error",
                name_among_kernels(failure->kernel));
    struct side *side = add_side(finding);
    text_printf(&side->what,
                "%s for a grid of (%u, %u, %u), blocks of (%u, %u, %u) and %zu bytes of dynamic "
                "shared memory",
                finding->subject, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                failure->shared_bytes);
    check_need(array_push(&side->frames, (struct frame){.function = failure->kernel}));
    side = add_side(finding);
    text_add(&side->what, "launched");
    add_caller(side, &failure->origin);
    finding_publish(finding);
}

void launches_report_unread(void)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < unread.count; i++)
        describe(&unread.items[i]);
    unread.count = 0;
    pthread_mutex_unlock(&lock);
}
