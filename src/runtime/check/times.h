/* Hands out the times that stamps in global memory bear. A time names its operation and its block.
 */
#ifndef ROSEHIP_RUNTIME_CHECK_TIMES_H
#define ROSEHIP_RUNTIME_CHECK_TIMES_H

#include "runtime/check/operation.h"

/* More times for a block that has used up those that it had. */
struct extension {
    uint64_t first_time, end_time; /* equal if there is none */
    uint64_t serial, block;
};

void times_start(void);

/* Gives each block of a new operation its first stretch. */
void times_allot(struct operation *operation);
/* `used` is the length of the block's latest stretch. */
struct extension times_extend(const struct operation *operation, uint64_t block, uint64_t used);
struct extension times_extension_at(uint64_t time);

/* No operation is left. Returns true if time starts again, so that all stamps must be erased. */
bool times_restart(void);

#endif
