/* What the machine offers this process. */
#ifndef ROSEHIP_RUNTIME_CPU_HOST_H
#define ROSEHIP_RUNTIME_CPU_HOST_H

#include "runtime/core/runtime.h"

enum { MAX_CORES = 4096 };

/* How many threads work at once. */
extern uint32_t core_count;

/* Sets core_count: from ROSEHIP_THREADS, or from the affinity mask, the CPU quota and this
 * process's share of an MPI or Slurm job. */
hipError_t host_count_cores(void);

/* Lets a new worker run on all the cores counted, even if the thread that started it has since been
 * pinned to one. */
void host_claim_cores(void);

/* Ties a worker to one of core_count slices of the CPUs: slice `home`, counted from that of CPU
 * `origin`. Under a hypervisor Linux takes an idle CPU for a busy one, and wakes a thread that is
 * free to go anywhere on the CPU of its waker. */
void host_keep_apart(uint32_t home, int origin);

/* A device name that shows the CPU's own. */
void host_name(char *out_name, size_t size);

#endif
