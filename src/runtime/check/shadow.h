/* The checker's memory beside the program's: which bytes have been written, and by whom. */
#ifndef ROSEHIP_RUNTIME_CHECK_SHADOW_H
#define ROSEHIP_RUNTIME_CHECK_SHADOW_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WORD_SHIFT = 2,
    WORD_BYTES = 1 << WORD_SHIFT,
    GROUP_WORDS = 8, /* whose cells are checked at once */
    LINE_WORDS = 64, /* under one lock */
    LINE_ENTRIES = 6,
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

/* The accesses to LINE_WORDS words. As long as few waves have touched them, each in a row, one
 * entry stands for all the cells that an access would fill. A word that is `in_cells` is in no
 * entry, and the cells of any other hold only dead stamps. Of the entries that have a word, at most
 * one is a store, for WRITE_CELL, and at most one is not, for FIRST_CELL. */
struct line {
    uint64_t latest; /* no stamp here, or in the cells, has a later time */
    uint64_t in_cells;
    atomic_bool lock; /* in global memory */
    uint8_t count;
    uint8_t origins[LINE_ENTRIES]; /* the word whose thread each entry's stamp names */
    uint64_t in_entries;
    struct entry {
        uint64_t words;
        uint64_t stamp; /* with the run's element_shift in the place of the bytes */
    } entries[LINE_ENTRIES];
};

/* What is remembered of the bytes from `base` up to `end`. */
struct shadow {
    uint64_t base, end;
    uint8_t *states;        /* by byte; NULL if all count as written */
    uint32_t *taints;       /* of shared memory, by word: why a byte is BYTE_TAINTED */
    struct line *lines;     /* NULL without CHECK_RACE */
    uint64_t *cells[CELLS]; /* by word; the same */
    bool is_shared;
    _Atomic uint64_t sound; /* so many of the first states are known to be BYTE_WRITTEN */
    uint64_t latest_writer; /* the latest solitary kernel that may write here, by its serial */
    void *memory;
    size_t memory_size;
};

static inline bool shadow_holds(const struct shadow *shadow, uint64_t address)
{
    return address - shadow->base < shadow->end - shadow->base;
}

/* The number of bytes before the first that does not count as written. */
size_t count_written(const uint8_t *states, size_t size);

void shadow_create(struct shadow *shadow, size_t size, bool has_states, bool is_shared);
/* The accesses that are remembered for the word of global memory that holds `address`; 0 for none.
 * It needs CHECK_RACE. It takes no lock and allocates nothing, so a signal handler may call it. */
void shadow_stamps(const struct shadow *shadow, uint64_t address, uint64_t out_stamps[CELLS]);
void shadow_forget_accesses(const struct shadow *shadow, size_t size);
void shadow_free(struct shadow *shadow);

#endif
