/* The checker's memory beside the program's: which bytes have been written, and by whom. */
#ifndef ROSEHIP_RUNTIME_CHECK_SHADOW_H
#define ROSEHIP_RUNTIME_CHECK_SHADOW_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WORD_BYTES = 4,
    GROUP_WORDS = 16,  /* checked at once */
    LOCKED_WORDS = 64, /* under one lock */
};

/* The accesses that are remembered for each word. */
enum { WRITE_CELL, FIRST_CELL, SECOND_CELL, CELLS };

enum byte_state {
    BYTE_UNWRITTEN,
    BYTE_TAINTED, /* in shared memory only */
    BYTE_LIFTED,  /* unwritten, in device memory, and in an operation's hands: see pattern.h */
    BYTE_GARBAGE, /* from here on: unwritten, and holding a value that gives this state */
    BYTE_WRITTEN = UINT8_MAX
};

/* What is remembered of the bytes from `base` up to `end`. */
struct shadow {
    uint64_t base, end;
    uint8_t *states;        /* by byte; NULL if all count as written */
    uint32_t *taints;       /* of shared memory, by word: why a byte is BYTE_TAINTED */
    uint64_t *cells[CELLS]; /* by word; NULL without CHECK_RACE */
    atomic_bool *locks;     /* NULL in shared memory */
    void *memory;
    size_t memory_size;
};

static inline bool shadow_holds(const struct shadow *shadow, uint64_t address)
{
    return address - shadow->base < shadow->end - shadow->base;
}

void shadow_create(struct shadow *shadow, size_t size, bool has_states, bool is_shared);
/* The accesses that are remembered for the word of global memory that holds `address`; 0 for none.
 * It needs CHECK_RACE. It takes no lock and allocates nothing, so a signal handler may call it. */
void shadow_stamps(const struct shadow *shadow, uint64_t address, uint64_t out_stamps[CELLS]);
void shadow_forget_accesses(const struct shadow *shadow, size_t size);
void shadow_free(struct shadow *shadow);

#endif
