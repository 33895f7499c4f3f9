/* How much of the machine's memory the CPU devices may use. Linux hands out address space freely
 * and kills the process later, so an allocation that cannot fit has to be refused here. */
#ifndef ROSEHIP_RUNTIME_CPU_MEMORY_BUDGET_H
#define ROSEHIP_RUNTIME_CPU_MEMORY_BUDGET_H

#include "runtime/core/device.h"

/* `device` is NULL for pinned and managed memory, which counts against the machine alone. */
bool budget_take(struct device *device, size_t size);
void budget_return(struct device *device, size_t size);

/* How much freed memory may stay resident beside what is in use. */
size_t budget_spare(void);

hipError_t budget_measure(struct device *device, size_t *out_free, size_t *out_total);

#endif
