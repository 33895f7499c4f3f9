/* printf and assert write to the mailbox of abi/nvidia_kernel.h. The driver has the heap. */
#include "abi/nvidia_kernel.h"
#include "abi/primitives.h"

#include <stdbool.h>
#include <stddef.h>

#define OUT_OF_LINE static __attribute__((noinline))

void *malloc(size_t size);
void free(void *address);

/* The driver's malloc does not refuse every absurd size. */
#define LARGEST_BLOCK (UINT64_C(1) << 35)

enum { POLL_NANOSECONDS = 2000 };

static void await_turn(volatile struct nvidia_letter *letter, uint64_t turn)
{
    while (letter->turn != turn)
        __asm__ volatile("nanosleep.u32 %0;" ::"n"(POLL_NANOSECONDS));
}

static uint64_t draw(uint64_t *counter)
{
    return __scoped_atomic_fetch_add(counter, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

/* Returns the host's answer, for the kinds that have one. */
OUT_OF_LINE uint64_t post(struct nvidia_letter *mailbox, struct nvidia_counters *counters,
                          uint64_t message, uint32_t kind, uint64_t value, const char *text)
{
    __asm__ volatile(NVIDIA_MAILBOX_MARK);
    uint64_t ticket = draw(&counters->tickets);
    volatile struct nvidia_letter *letter = &mailbox[ticket % NVIDIA_MAILBOX_LETTERS];
    await_turn(letter, ticket);
    letter->message = message;
    letter->kind = kind;
    letter->value = value;
    for (uint32_t at = 0; kind == NVIDIA_LETTER_TEXT && at < value; at += 8) {
        uint64_t word = 0;
        for (uint32_t i = 0; i < 8 && at + i < value; i++)
            word |= (uint64_t)(unsigned char)text[at + i] << 8 * i;
        *(volatile uint64_t *)(letter->text + at) = word;
    }
    __nvvm_membar_sys();
    letter->turn = ticket + NVIDIA_TURN_WRITTEN;
    if (kind != NVIDIA_LETTER_PRINT_ASK && kind != NVIDIA_LETTER_ASSERT &&
        kind != NVIDIA_LETTER_WILD_CALL)
        return 0;
    await_turn(letter, ticket + NVIDIA_TURN_ANSWERED);
    __nvvm_membar_sys();
    uint64_t answer = letter->value;
    __nvvm_membar_sys();
    letter->turn = ticket + NVIDIA_TURN_FREE;
    return answer;
}

/* A null string goes as the value 0. */
OUT_OF_LINE void post_string(struct nvidia_letter *mailbox, struct nvidia_counters *counters,
                             uint64_t message, const char *text)
{
    if (!text)
        post(mailbox, counters, message, NVIDIA_LETTER_VALUE, 0, NULL);
    for (bool ended = !text; !ended; text += NVIDIA_LETTER_TEXT_SIZE) {
        uint32_t size = 0;
        while (size < NVIDIA_LETTER_TEXT_SIZE && !ended)
            ended = !text[size++];
        post(mailbox, counters, message, NVIDIA_LETTER_TEXT, size, text);
    }
}

OUT_OF_LINE void post_assertion(struct nvidia_letter *mailbox, struct nvidia_counters *counters,
                                const struct device_assertion *assertion)
{
    uint64_t message = draw(&counters->messages);
    post_string(mailbox, counters, message, assertion->expression);
    post_string(mailbox, counters, message, assertion->file);
    post_string(mailbox, counters, message, assertion->function);
    post(mailbox, counters, message, NVIDIA_LETTER_VALUE, assertion->line, NULL);
    for (int i = 0; i < 6; i++)
        post(mailbox, counters, message, NVIDIA_LETTER_VALUE,
             i < 3 ? assertion->block[i] : assertion->thread[i - 3], NULL);
    post(mailbox, counters, message, NVIDIA_LETTER_ASSERT, 0, NULL);
}

/* `id` and `result_used` are constants, so one case is left once this is inlined. */
// NOLINTBEGIN(performance-no-int-to-ptr): services pass addresses as numbers.
__attribute__((always_inline)) uint64_t __nvptx_service(const struct nvidia_launch *launch,
                                                        uint32_t result_used, uint32_t id,
                                                        uint64_t a, uint64_t b)
{
    struct nvidia_letter *mailbox = launch->mailbox;
    struct nvidia_counters *counters = launch->counters;
    switch (id) {
    case SERVICE_PRINTF_BEGIN: return draw(&counters->messages);
    case SERVICE_PRINTF_VALUE: post(mailbox, counters, a, NVIDIA_LETTER_VALUE, b, NULL); return a;
    case SERVICE_PRINTF_STRING: post_string(mailbox, counters, a, (const char *)b); return a;
    case SERVICE_PRINTF_END:
        return post(mailbox, counters, a,
                    result_used ? NVIDIA_LETTER_PRINT_ASK : NVIDIA_LETTER_PRINT, 0, NULL);
    case SERVICE_MALLOC: return a && a < LARGEST_BLOCK ? (uintptr_t)malloc(a) : 0;
    case SERVICE_FREE: free((void *)a); return 0;
    case SERVICE_ASSERT: post_assertion(mailbox, counters, (const void *)a); return 0;
    /* PTX does not promise that the numbers have no gaps. */
    case SERVICE_COMPUTE_UNIT:
        return (uint32_t)__nvvm_read_ptx_sreg_smid() % launch->multiprocessors;
    case SERVICE_WILD_CALL: return post(mailbox, counters, a, NVIDIA_LETTER_WILD_CALL, b, NULL);
    default: __builtin_trap();
    }
}
// NOLINTEND(performance-no-int-to-ptr)
