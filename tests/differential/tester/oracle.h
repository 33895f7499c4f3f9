/* Interprets a program's tree, a statement at a time for all threads of a block. It knows nothing
 * of LLVM, vectors or the compiler under test. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_ORACLE_H
#define ROSEHIP_TESTS_DIFFERENTIAL_ORACLE_H

#include "program.h"

struct access {
    const uint8_t *address; /* NULL if it is out of bounds */
    unsigned size, block, wave, barriers_passed;
    bool in_shared, writes, atomic;
    number value; /* of a plain write */
};

/* If set, it is shown every access to shared memory and to global memory that can be written. */
extern void (*oracle_watcher)(const struct access *access);

/* Runs a launch over `memory`, which has program->memory_bytes. Returns false if the program does
 * something undefined, as one may after shrinking. */
bool oracle_run(const struct program *program, const struct launch *launch, unsigned wave_size,
                uint8_t *memory);

#endif
