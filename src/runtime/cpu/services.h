/* printf, malloc and assert for kernels; abi/primitives.h gives the contract. */
#ifndef ROSEHIP_RUNTIME_CPU_SERVICES_H
#define ROSEHIP_RUNTIME_CPU_SERVICES_H

#include "abi/cpu_kernel.h"
#include "runtime/core/device.h"

uint64_t serve_lane(struct cpu_thread *thread, uint32_t id, uint64_t a, uint64_t b, uint64_t c);

/* Frees all that the device's kernels took with malloc. */
void device_heap_clear(const struct device *device);

#endif
