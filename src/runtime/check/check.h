/* The checker, as the start of the runtime sees it. It wraps the CPU's back end to learn what
 * orders what, so a launch that is not checked passes none of this code. */
#ifndef ROSEHIP_RUNTIME_CHECK_CHECK_H
#define ROSEHIP_RUNTIME_CHECK_CHECK_H

#include "abi/check_list.h"
#include "runtime/cpu/backend.h"

/* Bits of check_list.h. Fixed once the runtime has started. */
extern unsigned active_checks;

/* Reads ROSEHIP_CHECK and its companions. */
hipError_t check_configure(void);

/* These two need an active check. */
const struct backend *check_wrap_backend(const struct backend *cpu);
const struct cpu_checker *check_cpu_parts(void);

#endif
