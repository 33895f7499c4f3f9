/* Promoting an array to values would silently drop an access at a constant index outside it. So
 * each array is pinned in memory until inlining has shown which indices are constant. */
#ifndef ROSEHIP_COMPILER_CPU_CHECK_PINS_H
#define ROSEHIP_COMPILER_CPU_CHECK_PINS_H

#include "compiler/ir/unit.h"

void pin_arrays(struct unit *unit);
/* Those with no such access. */
void unpin_sound_arrays(struct unit *unit);
void unpin_arrays(struct unit *unit);

#endif
