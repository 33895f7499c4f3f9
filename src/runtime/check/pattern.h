/* Finds what the host, a system call or another process has written to device memory.
 *
 * Between operations, each unwritten byte holds a value that its state predicts, and never 0. A
 * word that holds anything else has been written unseen. Mostly that value is a pattern, which
 * stands for the 0 that fresh memory has in an unchecked run: an operation lifts it from what it is
 * about to read, and it is put back once no operation needs the zeros. */
#ifndef ROSEHIP_RUNTIME_CHECK_PATTERN_H
#define ROSEHIP_RUNTIME_CHECK_PATTERN_H

#include "runtime/check/shadow.h"

struct block;
struct object;
struct operation;

/* From this size on the pattern is a mapped file's, so that untouched pages cost nothing. The
 * others then cost far more, since they cannot be huge pages. */
enum { PATTERN_MAPPED_SIZE = 256 << 20 };

/* Of one object. */
struct pattern {
    _Atomic enum { PATTERN_NONE, PATTERN_KEPT, PATTERN_GIVEN_UP } stage;
    atomic_bool is_overwritten; /* somewhere, unseen */
    unsigned users;             /* unfinished operations that have lifted some */
    atomic_bool *lifted;        /* for each stretch of bytes; from malloc */
};

/* That an operation is among an object's users. A thread remembers some. */
struct pattern_use {
    uint64_t serial;
    const struct object *object;
};
enum { PATTERN_USE_BITS = 5 };

/* Fills memory that no work uses. Each time after the first it is the same memory, or its start. */
void pattern_fill(char *base, size_t size, bool is_first);

/* The block is about to read these bytes of global memory. */
void pattern_lift(struct block *block, const struct shadow *shadow, uint64_t address,
                  uint64_t size);
/* The block is about to copy unwritten bytes to some of these. Returns the state for them. */
enum byte_state pattern_spoil(struct block *block, const struct shadow *shadow, uint64_t address,
                              uint64_t size);
/* The operation has made its last access. */
void pattern_restore(struct operation *operation);

/* Leaves zeros in the pattern's place, and takes every byte as written from now on. */
void pattern_give_up(const struct shadow *shadow);

#endif
