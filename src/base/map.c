/* Linear probing in a table that is at most half full. Removal closes the gap, so there are no
 * tombstones and a long-lived map does not slow down. */
#include "base/map.h"

#include <stdint.h>
#include <stdlib.h>

static size_t home_of(const struct map *map, const void *key)
{
    return (size_t)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (map->capacity - 1);
}

/* The key's slot, or the unused one where it would go. */
static struct map_entry *slot_of(const struct map *map, const void *key)
{
    size_t i = home_of(map, key);
    while (map->slots[i].key && map->slots[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

static bool grow(struct map *map)
{
    struct map larger = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (struct map_entry *entry = NULL; (entry = map_next(map, entry));)
        *slot_of(&larger, entry->key) = *entry;
    free(map->slots);
    *map = larger;
    return true;
}

void *map_get(const struct map *map, const void *key)
{
    return map->count ? slot_of(map, key)->value : NULL;
}

bool map_put(struct map *map, const void *key, void *value)
{
    if (map->count * 2 >= map->capacity && !grow(map))
        return false;
    struct map_entry *slot = slot_of(map, key);
    map->count += !slot->key;
    *slot = (struct map_entry){key, value};
    return true;
}

void *map_remove(struct map *map, const void *key)
{
    struct map_entry *slot = map->count ? slot_of(map, key) : NULL;
    if (!slot || !slot->key)
        return NULL;
    void *value = slot->value;
    size_t mask = map->capacity - 1, gap = (size_t)(slot - map->slots);
    for (size_t i = (gap + 1) & mask; map->slots[i].key; i = (i + 1) & mask) {
        if (((i - home_of(map, map->slots[i].key)) & mask) >= ((i - gap) & mask)) {
            map->slots[gap] = map->slots[i];
            gap = i;
        }
    }
    map->slots[gap] = (struct map_entry){0};
    map->count--;
    return value;
}

void map_remove_if(struct map *map, bool (*chosen)(void *value, void *context), void *context)
{
    /* Closing a gap may bring another entry into the same slot. */
    for (size_t i = 0; i < map->capacity; i++)
        while (map->slots[i].key && chosen(map->slots[i].value, context))
            map_remove(map, map->slots[i].key);
}

struct map_entry *map_next(const struct map *map, const struct map_entry *previous)
{
    for (size_t i = previous ? (size_t)(previous - map->slots) + 1 : 0; i < map->capacity; i++)
        if (map->slots[i].key)
            return &map->slots[i];
    return NULL;
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}
