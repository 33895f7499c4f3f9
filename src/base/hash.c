/* Appleby's MurmurHash3 (x64, 128 bits), with the earlier state as its seed. */
#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const uint64_t multiplier_a = 0x87c37b91114253d5, multiplier_b = 0x4cf5ad432745937f;

static uint64_t rotate(uint64_t value, int bits)
{
    return value << bits | value >> (64 - bits);
}

static uint64_t avalanche(uint64_t value)
{
    value = (value ^ value >> 33) * 0xff51afd7ed558ccd;
    value = (value ^ value >> 33) * 0xc4ceb9fe1a85ec53;
    return value ^ value >> 33;
}

static uint64_t scramble_low(uint64_t word)
{
    return rotate(word * multiplier_a, 31) * multiplier_b;
}

static uint64_t scramble_high(uint64_t word)
{
    return rotate(word * multiplier_b, 33) * multiplier_a;
}

void hash_add(struct hash *hash, const void *bytes, size_t size)
{
    const char *next = bytes;
    uint64_t low = hash->low, high = hash->high, words[2];
    for (size_t blocks = size / sizeof words; blocks; blocks--, next += sizeof words) {
        memcpy(words, next, sizeof words);
        low = (rotate(low ^ scramble_low(words[0]), 27) + high) * 5 + 0x52dce729;
        high = (rotate(high ^ scramble_high(words[1]), 31) + low) * 5 + 0x38495ab5;
    }
    words[0] = words[1] = 0;
    if (size % sizeof words)
        memcpy(words, next, size % sizeof words);
    low ^= scramble_low(words[0]) ^ size;
    high ^= scramble_high(words[1]) ^ size;

    low += high;
    high = avalanche(high + low);
    hash->low = avalanche(low) + high;
    hash->high = high + hash->low;
}

void hash_add_string(struct hash *hash, const char *string)
{
    hash_add(hash, string, strlen(string) + 1);
}

struct hash hash_of(const void *bytes, size_t size)
{
    struct hash hash = {0};
    hash_add(&hash, bytes, size);
    return hash;
}

void hash_hex(struct hash hash, char out_hex[HASH_HEX_SIZE])
{
    snprintf(out_hex, HASH_HEX_SIZE, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
}
