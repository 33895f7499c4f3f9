/* Puts each kind of finding into words. A repeat costs little. No lock of the checker is held. */
#ifndef ROSEHIP_RUNTIME_CHECK_DESCRIBE_H
#define ROSEHIP_RUNTIME_CHECK_DESCRIBE_H

#include "runtime/check/block.h"

struct host_race;

struct fault {
    uint32_t site, thread;
    const struct check_bounds *bounds;
    uint64_t offset, size;
};

void describe_bad_address(struct block *block, const struct fault *fault);
void describe_misaligned(struct block *block, const struct fault *fault);
void describe_bad_free(struct block *block, uint64_t address);
void describe_use(struct block *block, uint32_t thread, uint32_t site, uint32_t taint);
/* Of a matrix instruction. `thread` is lane 0. */
void describe_part_of_wave(struct block *block, uint32_t thread, uint32_t site, uint64_t active);
/* A thread's call of one of CUDA's functions that take a mask. */
struct masked {
    uint32_t site, thread, mask;
};
void describe_unnamed_lane(struct block *block, struct masked call);
/* The call names `thread`, which has another mask there, or has gone to `site` instead. */
void describe_dissenting_lane(struct block *block, struct masked call, uint32_t thread,
                              uint32_t mask);
void describe_absent_lane(struct block *block, struct masked call, uint32_t thread, uint32_t site);
/* Of a native call. `extent` is the bytes from the region's start to its end. */
void describe_bad_region(struct block *block, const struct native_region *region, uint64_t extent);
void describe_bad_index(struct block *block, const struct native_region *region);
void describe_unwritten_region(struct block *block, const struct native_region *region,
                               uint64_t address);
/* `own` and `earlier` are stamps, and `other` made the second. */
void describe_race(struct block *block, uint64_t address, uint64_t own,
                   const struct operation *other, uint64_t earlier);
void describe_host_race(const struct host_race *race);
void describe_barrier(struct block *block, struct passage barrier, struct passage strayed);
void describe_leak(const struct object *object);

#endif
