#include "runtime/cpu/submit.h"

#include "runtime/cpu/native.h"
#include "runtime/cpu/scheduler.h"
#include "runtime/cpu/transfer.h"
#include "runtime/cpu/waiter.h"

#include <string.h>

/* ---- Through the queue ---- */

/* What is left to do for a command once the lock has been released. */
struct submission {
    struct queue *queue;
    const struct command *command;
    struct variant *variant;
    bool held_back; /* the queue was full: the waiter waits for room */
    hipError_t result;
    struct waiter waiter;
};

static struct point point_of_relief(const struct queue *queue)
{
    struct task *task = queue->head;
    for (int i = 1; i < QUEUE_RELIEF; i++)
        task = task->next;
    return point_of(task);
}

/* With the lock held. */
static __attribute__((noinline)) void begin_submission(struct submission *submission,
                                                       struct queue *queue,
                                                       const struct command *command,
                                                       struct variant *variant)
{
    /* A host function may be what the queue is waiting for. */
    submission->held_back = queue->length >= QUEUE_LIMIT && !scheduler_owns_thread();
    if (submission->held_back) {
        submission->queue = queue;
        submission->command = command;
        submission->variant = variant;
        waiter_begin(&submission->waiter, point_of_relief(queue), NULL, 0);
        return;
    }
    struct point end;
    submission->result = queue_push(queue, command, variant, &end);
    bool all_quick = queue->slow_count == 0;
    if (submission->result == hipSuccess && ((command->flags & COMMAND_BLOCKING) || all_quick)) {
        waiter_begin(&submission->waiter, end, NULL, 0);
    } else {
        submission->waiter.step = WAITER_DONE;
        scheduler_kick();
    }
}

static __attribute__((noinline)) void submit_again(struct submission *submission)
{
    lock();
    begin_submission(submission, submission->queue, submission->command, submission->variant);
    unlock();
    waiter_finish(&submission->waiter);
}

/* Without the lock. */
static inline hipError_t finish_submission(struct submission *submission)
{
    waiter_finish(&submission->waiter);
    while (unlikely(submission->held_back))
        submit_again(submission);
    return submission->result;
}

/* ---- Kernels ---- */

/* The instructions of a kernel that is tiny, summed over its work-items; else 0. */
static uint64_t tiny_cost(const struct command *command, const struct variant *variant,
                          const struct cpu_kernel *code)
{
    uint64_t blocks = block_count(&command->kernel);
    uint64_t block_cost = code->cost * block_size_of(&command->kernel); /* 0 if it has no bound */
    bool has_partial_blocks = variant->shape == 0;
    if (code->flags || has_partial_blocks || (command->flags & COMMAND_COOPERATIVE) ||
        command->kernel.check)
        return 0;
    /* Each factor first, so that the product cannot overflow. */
    if (blocks > TINY_INSTRUCTIONS || block_cost > TINY_INSTRUCTIONS)
        return 0;
    return blocks * block_cost <= TINY_INSTRUCTIONS ? blocks * block_cost : 0;
}

static hipError_t submit_kernel(struct queue *queue, const struct command *command)
{
    const struct kernel_command *kernel = &command->kernel;
    struct variant *variant;
    TRY(variant_get(kernel, &variant));
    const struct cpu_kernel *code = variant->code;
    if (unlikely(variant->upgrade)) {
        upgrade_pursue(variant->upgrade, kernel->function, UPGRADE_LAUNCH_NS);
        code = upgrade_code(variant->upgrade) ?: code;
    }
    struct executor *executor = executor_get(kernel_stack_size(code));
    if (unlikely(!executor))
        return hipErrorLaunchOutOfResources;

    uint64_t blocks = block_count(kernel), cost = tiny_cost(command, variant, code);
    lock();
    if (likely(cost && queue_is_clear(queue))) {
        struct cpu_launch launch = launch_of(kernel);
        executor_run(executor, kernel->function, code, &launch, 0, blocks);
        variant_spend(variant, TINY_LAUNCH_NS + cost / INSTRUCTIONS_PER_NS);
        unlock();
        return hipSuccess;
    }
    struct submission submission;
    begin_submission(&submission, queue, command, variant);
    unlock();
    return finish_submission(&submission);
}

/* ---- Other commands ---- */

static bool run_native_if_tiny(struct native_command native)
{
    _Alignas(NATIVE_ARGUMENTS_ALIGN) char arguments[NATIVE_ARGUMENTS_LIMIT];
    if (native.call.expected_ns >= TINY_NATIVE_NS || (native.call.flags & NATIVE_MAY_WAIT) ||
        native.check)
        return false;
    native.call.arguments = memcpy(arguments, native.call.arguments, native.call.size);
    native_run(&native, 0, native.call.units);
    return true;
}

/* Does the command here and now if it is tiny. The queue is clear. */
static bool run_if_tiny(const struct command *command)
{
    if (command->kind == COMMAND_EVENT_RECORD) {
        struct mark *mark = command->event->native;
        mark_detach(mark);
        if (!(command->event->flags & hipEventDisableTiming))
            mark->time_ns = now_ns();
        return true;
    }
    if (command->kind == COMMAND_NATIVE)
        return run_native_if_tiny(command->native);
    if (command->kind != COMMAND_COPY && command->kind != COMMAND_FILL)
        return false;
    size_t size = transfer_size(command);
    if (size == 0 || size > TINY_BYTES)
        return false;
    if (command->kind == COMMAND_COPY)
        cpu_copy_part(&command->copy, 0, size);
    else
        cpu_fill_part(&command->fill, 0, size);
    return true;
}

static __attribute__((noinline)) hipError_t submit_other(struct queue *queue,
                                                         const struct command *command)
{
    lock();
    if (queue_is_clear(queue) && run_if_tiny(command)) {
        unlock();
        return hipSuccess;
    }
    struct submission submission;
    begin_submission(&submission, queue, command, NULL);
    unlock();
    return finish_submission(&submission);
}

hipError_t cpu_submit(struct stream *stream, const struct command *command)
{
    return command->kind == COMMAND_KERNEL ? submit_kernel(stream->native, command)
                                           : submit_other(stream->native, command);
}
