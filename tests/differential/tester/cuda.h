/* Runs programs that are printed as CUDA. Each batch is a shared library with a runtime of its own
 * choice, so NVIDIA's nvcc can build it as well as ours. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_CUDA_H
#define ROSEHIP_TESTS_DIFFERENTIAL_CUDA_H

#include "program.h"

/* Exits if it cannot. */
void cuda_load(const char *library);

/* Runs a launch over `memory`, which has program->memory_bytes. Returns whether CUDA took it. */
bool cuda_launch(const struct program *program, const struct launch *launch, uint8_t *memory);

#endif
