/* Which of a back end's devices the environment leaves to the program. */
#ifndef ROSEHIP_RUNTIME_CORE_VISIBLE_H
#define ROSEHIP_RUNTIME_CORE_VISIBLE_H

#include "runtime/core/device.h"

/* Lists them in order, out of `count`, and returns how many there are. */
int visible_devices(int count, int out_indices[MAX_DEVICES]);

#endif
