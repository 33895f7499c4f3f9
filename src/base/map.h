/* A hash map from non-null pointers to pointers. A zeroed one is empty. It does no locking. */
#ifndef ROSEHIP_BASE_MAP_H
#define ROSEHIP_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>

struct map_entry {
    const void *key; /* NULL in an unused slot */
    void *value;
};

struct map {
    struct map_entry *slots;
    size_t count, capacity;
};

/* Returns NULL for a key that is absent or NULL. */
void *map_get(const struct map *map, const void *key);

/* Adds or replaces. Returns false, with the map unchanged, when out of memory. */
bool map_put(struct map *map, const void *key, void *value);

/* Returns the value that the key had, or NULL. */
void *map_remove(struct map *map, const void *key);

/* Removes the entries whose value `chosen` returns true for. It may be asked twice about one that
 * it keeps, and may free one that it does not. */
void map_remove_if(struct map *map, bool (*chosen)(void *value, void *context), void *context);

/* Returns the entry after `previous` (NULL: the first) or NULL. No key may be added or removed
 * during a walk. */
struct map_entry *map_next(const struct map *map, const struct map_entry *previous);

void map_free(struct map *map);

#endif
