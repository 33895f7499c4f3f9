/* The waves of one block as coroutines; abi/cpu_kernel.h gives the contract. */
#ifndef ROSEHIP_RUNTIME_CPU_WAVES_H
#define ROSEHIP_RUNTIME_CPU_WAVES_H

#include "abi/cpu_kernel.h"

void waves_run(struct cpu_thread *thread, void (*wave)(void *context, uint32_t index),
               void *context, uint32_t count, uint64_t stack_bytes);
void waves_barrier(struct cpu_thread *thread);
uint32_t waves_named_barrier(struct cpu_thread *thread, uint32_t number, uint32_t threads,
                             uint32_t votes, uint32_t waits);
void waves_yield(struct cpu_thread *thread);

#endif
