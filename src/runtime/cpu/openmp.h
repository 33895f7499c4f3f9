/* An OpenMP runtime that binds its threads pins the program's first thread too, libgomp even before
 * main. That says where the thread runs, not which CPUs the process was given. */
#ifndef ROSEHIP_RUNTIME_CPU_OPENMP_H
#define ROSEHIP_RUNTIME_CPU_OPENMP_H

#include "runtime/cpu/host.h"

#include <sched.h>

struct cpu_mask {
    cpu_set_t sets[MAX_CORES / CPU_SETSIZE];
};

/* If a thread's mask is one of OpenMP's places, adds the other places. The runtimes make them of
 * the CPUs that the process started with, so taskset, MPI and Slurm keep their say. */
void openmp_widen_mask(struct cpu_mask *mask);

#endif
