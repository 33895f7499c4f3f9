/* The pass that turns the scalar kernel into vector code. */
#ifndef ROSEHIP_COMPILER_CPU_WIDEN_WIDEN_H
#define ROSEHIP_COMPILER_CPU_WIDEN_WIDEN_H

#include "compiler/ir/unit.h"

/* Follows the plan. Adds the struct cpu_kernel, and leaves the scalar code unused. */
void widen_kernel(struct unit *unit);

#endif
