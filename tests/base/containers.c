/* The map against a plain array, and the hash against values that bundles have stored. */
#include "base/array.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"

#include "check.h"
#include "random.h"

static void map_follows_a_model(void)
{
    enum { KEYS = 500 };
    static char keys[KEYS];
    void *model[KEYS] = {0};
    struct map map = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 200000; step++) {
        size_t k = random_below(&seed, KEYS);
        CHECK_EQ(map_get(&map, &keys[k]), model[k]);
        if (random_below(&seed, 2)) {
            model[k] = &keys[random_below(&seed, KEYS)];
            REQUIRE(map_put(&map, &keys[k], model[k]));
        } else {
            CHECK_EQ(map_remove(&map, &keys[k]), model[k]);
            model[k] = NULL;
        }
    }
    size_t walked = 0, expected = 0;
    for (struct map_entry *entry = NULL; (entry = map_next(&map, entry)); walked++)
        CHECK_EQ(entry->value, model[(const char *)entry->key - keys]);
    for (size_t k = 0; k < KEYS; k++)
        expected += model[k] != NULL;
    CHECK_EQ(walked, expected);
    CHECK_EQ(map.count, expected);
    CHECK_EQ(map_get(&map, NULL), NULL);
    map_free(&map);
}

static void arrays_and_text_grow(void)
{
    ARRAY(int) squares = {0};
    struct text text = {0};
    for (int i = 0; i < 1000; i++) {
        REQUIRE(array_push(&squares, i * i));
        text_printf(&text, "%03d", i);
    }
    CHECK_EQ(squares.items[999], 998001);
    CHECK(!array_reserve(&squares, SIZE_MAX / 2));
    CHECK_EQ(squares.count, 1000);
    CHECK_EQ(text.size, 3000);
    CHECK(string_ends_with(text_string(&text), "998999"));
    array_free(&squares);
    text_free(&text);
    CHECK_STR(text_string(&text), "");
}

static void hash_is_stable(void)
{
    static const char sentence[] = "The quick brown fox jumps over the lazy dog";
    char hex[HASH_HEX_SIZE];
    hash_hex(hash_of(sentence, sizeof sentence - 1), hex);
    CHECK_STR(hex, "7a433ca9c49a9347e34bbc7bbc071b6c"); /* MurmurHash3's published value */

    struct hash one = hash_of("ab", 2), other = hash_of("a", 1);
    hash_add(&one, "c", 1);
    hash_add(&other, "bc", 2);
    CHECK(one.low != other.low);
}

int main(void)
{
    map_follows_a_model();
    arrays_and_text_grow();
    hash_is_stable();
    return check_status();
}
