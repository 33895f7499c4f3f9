/* The limits of the process's control groups, v1 and v2: the least over its own group and all that
 * lie above it. UINT64_MAX means none. */
#ifndef ROSEHIP_RUNTIME_CPU_CGROUP_H
#define ROSEHIP_RUNTIME_CPU_CGROUP_H

#include <stdint.h>

/* In bytes. */
uint64_t cgroup_memory_limit(void);
/* The CPU quota in cores, rounded up. */
uint64_t cgroup_core_limit(void);

#endif
