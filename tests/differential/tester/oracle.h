/* Interprets a program's tree, a statement at a time for all threads of a block. It knows nothing
 * of LLVM, vectors or the compiler under test. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_ORACLE_H
#define ROSEHIP_TESTS_DIFFERENTIAL_ORACLE_H

#include "program.h"

/* Runs a launch over `memory`, which has program->memory_bytes. Returns false if the program does
 * something undefined, as one may after shrinking. */
bool oracle_run(const struct program *program, const struct launch *launch, unsigned wave_size,
                uint8_t *memory);

#endif
