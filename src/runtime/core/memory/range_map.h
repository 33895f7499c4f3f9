/* Finds the address range that holds a given address, at a cost that does not depend on how many
 * ranges there are. Ranges may overlap. The caller does the locking. */
#ifndef ROSEHIP_RUNTIME_CORE_MEMORY_RANGE_MAP_H
#define ROSEHIP_RUNTIME_CORE_MEMORY_RANGE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Embedded in the caller's struct, which sets base and size (not 0) before inserting it. */
struct range {
    char *base;
    size_t size;
    struct range *next;
};

enum { RANGE_LEVELS = 28 };

/* All zero is an empty map. */
struct range_map {
    struct range **buckets;
    unsigned bucket_bits;
    size_t count;
    size_t level_counts[RANGE_LEVELS];
    uint32_t levels_in_use; /* a bit for each nonzero count */
};

static inline bool range_holds(const struct range *range, const void *address)
{
    return (uintptr_t)address - (uintptr_t)range->base < range->size;
}

/* How many bytes of the range lie at and after `address`, which it holds. */
static inline size_t range_left(const struct range *range, const void *address)
{
    return range->size - ((uintptr_t)address - (uintptr_t)range->base);
}

/* Fails only when out of memory. */
bool range_map_insert(struct range_map *map, struct range *range);
void range_map_remove(struct range_map *map, struct range *range);

/* Of several ranges that hold `address`, returns the one that starts last, then the longest. */
struct range *range_map_find(const struct range_map *map, const void *address);

/* The ranges with exactly this base and size: the first, given NULL, or the one after `previous`.
 */
struct range *range_map_starting_at(const struct range_map *map, const void *base, size_t size,
                                    const struct range *previous);

/* Visits every range. `visit` may remove the one that it is given, and no other. */
void range_map_each(struct range_map *map, void (*visit)(struct range *range, void *context),
                    void *context);

#endif
