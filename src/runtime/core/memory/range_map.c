/* Each range belongs to a level, whose cells are at least as long as the range and less than four
 * times as long. It is hashed under the cell in which it starts. So a range that holds an address
 * starts in that address's cell or the one before, and few disjoint ranges share a cell. */
#include "runtime/core/memory/range_map.h"

#include <stdlib.h>

enum { SMALLEST_CELL_BITS = 8, FIRST_BUCKET_BITS = 8 };

static unsigned cell_bits(unsigned level)
{
    return SMALLEST_CELL_BITS + 2 * level;
}

static unsigned level_of(size_t size)
{
    unsigned level = 0;
    while (level + 1 < RANGE_LEVELS && (size - 1) >> cell_bits(level))
        level++;
    return level;
}

static struct range **bucket(const struct range_map *map, unsigned level, uint64_t cell)
{
    uint64_t hash = (cell * 32 + level) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return &map->buckets[hash >> (64 - map->bucket_bits)];
}

static struct range **bucket_of(const struct range_map *map, const struct range *range)
{
    unsigned level = level_of(range->size);
    return bucket(map, level, (uintptr_t)range->base >> cell_bits(level));
}

static void link_range(struct range *range, void *map)
{
    struct range **head = bucket_of(map, range);
    range->next = *head;
    *head = range;
}

static bool grow(struct range_map *map)
{
    struct range_map grown = *map;
    grown.bucket_bits = map->buckets ? map->bucket_bits + 1 : FIRST_BUCKET_BITS;
    grown.buckets = (struct range **)calloc((size_t)1 << grown.bucket_bits, sizeof(struct range *));
    if (!grown.buckets)
        return false;
    range_map_each(map, link_range, &grown);
    free((void *)map->buckets);
    *map = grown;
    return true;
}

bool range_map_insert(struct range_map *map, struct range *range)
{
    /* Most probes miss, so keep three buckets in four empty. */
    if (map->count >= ((size_t)1 << map->bucket_bits) / 4 && !grow(map))
        return false;
    link_range(range, map);
    unsigned level = level_of(range->size);
    map->count++;
    map->level_counts[level]++;
    map->levels_in_use |= 1U << level;
    return true;
}

void range_map_remove(struct range_map *map, struct range *range)
{
    struct range **link = bucket_of(map, range);
    while (*link != range)
        link = &(*link)->next;
    *link = range->next;
    unsigned level = level_of(range->size);
    map->count--;
    if (--map->level_counts[level] == 0)
        map->levels_in_use &= ~(1U << level);
}

static struct range *best_in_chain(struct range *range, const void *address, struct range *best)
{
    for (; range; range = range->next) {
        if (range_holds(range, address) &&
            (!best || range->base > best->base ||
             (range->base == best->base && range->size > best->size)))
            best = range;
    }
    return best;
}

struct range *range_map_find(const struct range_map *map, const void *address)
{
    struct range *best = NULL;
    for (uint32_t levels = map->levels_in_use; levels; levels &= levels - 1) {
        unsigned level = (unsigned)__builtin_ctz(levels);
        uint64_t cell = (uintptr_t)address >> cell_bits(level);
        best = best_in_chain(*bucket(map, level, cell), address, best);
        best = best_in_chain(*bucket(map, level, cell - 1), address, best);
    }
    return best;
}

struct range *range_map_starting_at(const struct range_map *map, const void *base, size_t size,
                                    const struct range *previous)
{
    if (map->count == 0)
        return NULL;
    struct range *range =
        previous ? previous->next : *bucket_of(map, &(struct range){(char *)base, size, NULL});
    while (range && (range->base != base || range->size != size))
        range = range->next;
    return range;
}

void range_map_each(struct range_map *map, void (*visit)(struct range *range, void *context),
                    void *context)
{
    for (size_t i = 0; map->buckets && i < (size_t)1 << map->bucket_bits; i++) {
        struct range *next;
        for (struct range *range = map->buckets[i]; range; range = next) {
            next = range->next;
            visit(range, context);
        }
    }
}
