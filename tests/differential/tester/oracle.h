/* Interprets a program's tree, a statement at a time for all threads of a block. It knows nothing
 * of LLVM, vectors or the compiler under test. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_ORACLE_H
#define ROSEHIP_TESTS_DIFFERENTIAL_ORACLE_H

#include "program.h"

struct access {
    const uint8_t *address; /* NULL if it is out of bounds */
    unsigned size, block, wave, barriers_passed;
    bool in_shared, writes, atomic;
    /* Of a plain write: */
    number value;
    unsigned step; /* the same for the lanes that store together, and 0 for none */
    bool adds;     /* it is written as a sum or difference of its own place and something */
};

struct watcher {
    /* Is shown every access to shared memory and to global memory that can be written, unless the
     * array is behind fences. A write has not happened yet. */
    void (*see)(const struct access *access);
    /* Is shown, for each thread at each vote or shuffle, the lanes that take part. */
    void (*see_meeting)(unsigned block, unsigned thread, uint64_t lanes);
    uint8_t garbage; /* each byte of a local that was never written */
    /* Becomes a digest of every branch, every address and every result of arithmetic that is stored
     * to global memory. */
    uint64_t uses;
};

/* Runs a launch over `memory`, which has program->memory_bytes. Returns false if the program does
 * something undefined, as one may after shrinking. `watcher` may be NULL. */
bool oracle_run(const struct program *program, const struct launch *launch, unsigned wave_size,
                uint8_t *memory, struct watcher *watcher);

#endif
