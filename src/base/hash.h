/* A fast 128-bit hash for checksums and cache keys. It is no defence against an attacker.
 * Bundles store its values, so they must never change. */
#ifndef ROSEHIP_BASE_HASH_H
#define ROSEHIP_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
struct hash {
    uint64_t low, high;
};

enum { HASH_HEX_SIZE = 33 };

/* Mixes in one field, with its length: adding "ab", "c" differs from adding "a", "bc". */
void hash_add(struct hash *hash, const void *bytes, size_t size);
void hash_add_string(struct hash *hash, const char *string);

struct hash hash_of(const void *bytes, size_t size);
/* For a map whose keys are values. It is never NULL. */
static inline const void *hash_as_key(struct hash hash)
{
    return (const void *)(uintptr_t)(hash.low | 1);
}

void hash_hex(struct hash hash, char out_hex[HASH_HEX_SIZE]);

#endif
