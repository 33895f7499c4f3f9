/* The host's side of printf and assert; abi/nvidia_kernel.h describes the ring. A thread polls it,
 * so that output appears while a kernel runs and none is ever dropped. */
#include "abi/primitives.h"
#include "base/array.h"
#include "base/map.h"
#include "runtime/core/printf.h"
#include "runtime/nvidia/gpu.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SHORTEST_NAP_NS = 20000, LONGEST_NAP_NS = 2000000 };

/* The arguments of an assertion: three strings, the line, the block and the thread. */
enum { ASSERTION_LINE = 3, ASSERTION_BLOCK = 4, ASSERTION_THREAD = 7, ASSERTION_COUNT = 10 };

struct argument {
    uint64_t value;
    struct text text;
    bool is_text;
};

/* A message whose last letter has not come yet. */
struct draft {
    ARRAY(struct argument) arguments;
    bool text_continues, failed;
};

struct mailbox {
    struct nvidia_letter *letters, *letters_on_gpu;
    struct nvidia_counters *counters;
    pid_t owner;
    pthread_mutex_t lock; /* guards the rest */
    uint64_t next_ticket;
    struct map drafts;
    bool asserted, called_wildly, closed;
};

static const void *key_of(const struct nvidia_letter *letter)
{
    return (const void *)(uintptr_t)(letter->message + 1); // NOLINT(performance-no-int-to-ptr)
}

static void add_to_draft(struct mailbox *mailbox, const struct nvidia_letter *letter)
{
    struct draft *draft = map_get(&mailbox->drafts, key_of(letter));
    if (!draft) {
        draft = calloc(1, sizeof *draft);
        if (!draft || !map_put(&mailbox->drafts, key_of(letter), draft)) {
            free(draft);
            return;
        }
    }
    struct argument fresh = {.value = letter->value, .is_text = letter->kind == NVIDIA_LETTER_TEXT};
    if (!draft->text_continues && !array_push(&draft->arguments, fresh))
        draft->failed = true;
    if (draft->failed || !fresh.is_text)
        return;
    size_t size = strnlen(letter->text, sizeof letter->text);
    text_append(&draft->arguments.items[draft->arguments.count - 1].text, letter->text, size);
    draft->text_continues = size == sizeof letter->text;
}

static int print(const struct draft *draft)
{
    struct message *message = message_begin();
    for (size_t i = 0; i < draft->arguments.count; i++) {
        const struct argument *argument = &draft->arguments.items[i];
        if (argument->is_text)
            message_add_string(message, text_string(&argument->text), argument->text.size + 1);
        else
            message_add_value(message, argument->value);
    }
    return message_end(message);
}

static void report_failure(const struct draft *draft)
{
    const struct argument *arguments = draft->arguments.items;
    if (draft->arguments.count != ASSERTION_COUNT)
        return;
    struct device_assertion failed = {.expression = text_string(&arguments[0].text),
                                      .file = text_string(&arguments[1].text),
                                      .function = text_string(&arguments[2].text),
                                      .line = (uint32_t)arguments[ASSERTION_LINE].value};
    for (int axis = 0; axis < 3; axis++) {
        failed.block[axis] = (uint32_t)arguments[ASSERTION_BLOCK + axis].value;
        failed.thread[axis] = (uint32_t)arguments[ASSERTION_THREAD + axis].value;
    }
    report_assertion(&failed);
}

/* Returns what printf does. Only the first failed assertion is reported, as on the CPU. */
static int finish_draft(struct mailbox *mailbox, const struct nvidia_letter *letter)
{
    struct draft *draft = map_remove(&mailbox->drafts, key_of(letter));
    bool is_assertion = letter->kind == NVIDIA_LETTER_ASSERT, whole = draft && !draft->failed;
    int result = whole && !is_assertion ? print(draft) : -1;
    if (whole && is_assertion && !mailbox->asserted)
        report_failure(draft);
    mailbox->asserted |= is_assertion;
    if (draft) {
        for (size_t i = 0; i < draft->arguments.count; i++)
            text_free(&draft->arguments.items[i].text);
        array_free(&draft->arguments);
        free(draft);
    }
    return result;
}

static void report_wild_call(struct mailbox *mailbox, const struct nvidia_letter *letter)
{
    if (!mailbox->called_wildly)
        report("a kernel %s", wild_call_cause(letter->message, letter->value));
    mailbox->called_wildly = true;
}

/* Stops after one round of the ring, so that a kernel that prints for ever holds no caller. */
static bool serve(struct mailbox *mailbox)
{
    uint64_t first = mailbox->next_ticket;
    for (uint64_t ticket = first; ticket - first < NVIDIA_MAILBOX_LETTERS; ticket++) {
        struct nvidia_letter *shared = &mailbox->letters[ticket % NVIDIA_MAILBOX_LETTERS];
        if (__atomic_load_n(&shared->turn, __ATOMIC_ACQUIRE) != ticket + NVIDIA_TURN_WRITTEN)
            break;
        bool waits =
            shared->kind == NVIDIA_LETTER_PRINT_ASK || shared->kind == NVIDIA_LETTER_ASSERT;
        waits |= shared->kind == NVIDIA_LETTER_WILD_CALL;
        if (shared->kind == NVIDIA_LETTER_WILD_CALL)
            report_wild_call(mailbox, shared);
        else if (waits || shared->kind == NVIDIA_LETTER_PRINT)
            shared->value = (uint64_t)(int64_t)finish_draft(mailbox, shared);
        else
            add_to_draft(mailbox, shared);
        __atomic_store_n(&shared->turn, ticket + (waits ? NVIDIA_TURN_ANSWERED : NVIDIA_TURN_FREE),
                         __ATOMIC_RELEASE);
        mailbox->next_ticket++;
    }
    return mailbox->next_ticket != first;
}

hipError_t mailbox_drain(struct mailbox *mailbox, hipError_t result)
{
    pthread_mutex_lock(&mailbox->lock);
    if (result == hipSuccess || !mailbox->closed)
        serve(mailbox);
    bool asserted = mailbox->asserted;
    pthread_mutex_unlock(&mailbox->lock);
    return asserted && result == hipErrorLaunchFailure ? hipErrorAssert : result;
}

static void *poll_mailbox(void *data)
{
    struct mailbox *mailbox = data;
    for (long nap = LONGEST_NAP_NS;;) {
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
        pthread_mutex_lock(&mailbox->lock);
        bool busy = !mailbox->closed && serve(mailbox), closed = mailbox->closed;
        pthread_mutex_unlock(&mailbox->lock);
        if (closed)
            return NULL;
        if (busy)
            nap = SHORTEST_NAP_NS;
        else if (nap < LONGEST_NAP_NS)
            nap *= 2;
    }
}

/* What has been posted comes out before the process exits, and nothing while it does. */
static void close_mailbox(int status, void *data)
{
    (void)status;
    struct mailbox *mailbox = data;
    if (mailbox->owner != getpid())
        return;
    pthread_mutex_lock(&mailbox->lock);
    serve(mailbox);
    mailbox->closed = true;
    pthread_mutex_unlock(&mailbox->lock);
}

/* The ring is our own memory, so that it can still be polled after the context has been reset. */
static hipError_t prepare(struct mailbox *mailbox, struct device *device)
{
    size_t size = NVIDIA_MAILBOX_LETTERS * sizeof *mailbox->letters;
    mailbox->letters = aligned_alloc((size_t)getpagesize(), size);
    if (!mailbox->letters)
        return hipErrorOutOfMemory;
    TRY(DRIVER(cuMemHostRegister, mailbox->letters, size, CU_MEMHOSTREGISTER_DEVICEMAP));
    TRY(DRIVER(cuMemHostGetDevicePointer, (void **)&mailbox->letters_on_gpu, mailbox->letters, 0));
    for (uint64_t i = 0; i < NVIDIA_MAILBOX_LETTERS; i++)
        mailbox->letters[i].turn = i;
    TRY(DRIVER(cuMemAlloc, (void **)&mailbox->counters, sizeof *mailbox->counters));
    TRY(memory_zero(device, mailbox->counters, sizeof *mailbox->counters));
    TRY(gpu_start_thread(poll_mailbox, mailbox));
    on_exit(close_mailbox, mailbox);
    return hipSuccess;
}

static hipError_t create(struct device *device)
{
    struct mailbox *mailbox = malloc(sizeof *mailbox);
    if (!mailbox)
        return hipErrorOutOfMemory;
    *mailbox = (struct mailbox){.lock = PTHREAD_MUTEX_INITIALIZER, .owner = getpid()};
    hipError_t result = prepare(mailbox, device);
    if (result == hipSuccess) {
        gpu_of(device)->mailbox = mailbox;
        return hipSuccess;
    }
    if (mailbox->letters)
        driver.cuMemHostUnregister(mailbox->letters);
    free(mailbox->letters);
    if (mailbox->counters)
        driver.cuMemFree(mailbox->counters);
    free(mailbox);
    return result;
}

hipError_t mailbox_open(struct device *device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    hipError_t result = gpu_of(device)->mailbox ? hipSuccess : create(device);
    pthread_mutex_unlock(&lock);
    return result;
}

void mailbox_address(const struct mailbox *mailbox, struct nvidia_launch *launch)
{
    launch->mailbox = mailbox->letters_on_gpu;
    launch->counters = mailbox->counters;
}
