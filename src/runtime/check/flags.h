/* Flags between kernels and the host, or the copies and fills that act for it. signals.c has those
 * between waves. The host's own loads and stores are not all seen, so it is taken to read a flag as
 * soon as it could, and to have set any that a kernel polls. The order that follows is coarse: it
 * holds for whole operations. */
#ifndef ROSEHIP_RUNTIME_CHECK_FLAGS_H
#define ROSEHIP_RUNTIME_CHECK_FLAGS_H

#include "runtime/check/block.h"

void flags_note_access(struct block *block, const struct shadow *shadow, const struct run *run);

/* Before a kernel's access is checked for races. */
static inline void flags_check(struct block *block, const struct shadow *shadow,
                               const struct run *run)
{
    bool is_plain = run->action == ACTION_WRITE ||
                    (run->action == ACTION_READ && !block->table->sites[run->site].polls);
    if (unlikely(!is_plain) && space_of(shadow) == IN_GLOBAL)
        flags_note_access(block, shadow, run);
}

/* After a kernel's atomic read. */
void flags_acquire(struct block *block, uint64_t mask, const struct check_lanes *lanes);
/* Before a race is reported, whose other side a flag may yet turn out to have ordered. */
void flags_catch_up(struct block *block);
/* Before a copy, a fill or the write of a value. */
void flags_note_transfer(struct block *block);

/* The host has seen a flag of this operation's. */
void flags_tell_host(uint64_t serial);

/* Whether two accesses that nothing orders only set and poll a flag. No lock is held. */
bool flags_excuse(struct operation *one, uint64_t one_stamp, struct operation *other,
                  uint64_t other_stamp);

/* Whether a kernel's access waits for a flag. */
bool flags_is_poll(const struct operation *operation, uint64_t stamp);

#endif
