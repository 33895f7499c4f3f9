#include "runtime/check/pattern.h"

#include "base/descriptor.h"
#include "base/machine/sharing.h"
#include "base/pages.h"
#include "runtime/check/block.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    STRETCH_BYTES = 4096,
    STRETCH_LOCKS = 64,
    /* A large allocation maps one file this many times at most. */
    MOST_TILES = 256,
    SMALLEST_TILE = 1 << 20,
};

union word {
    uint8_t bytes[WORD_BYTES];
    uint32_t whole;
};

/* An unlikely integer. As a float or a double it is nearly 0, for a host that reads it. */
static const union word pattern_word = {.whole = 0x8097c3b5};

/* Guards each pattern's users, and each operation's list of what it has lifted. */
static pthread_mutex_t users_lock = PTHREAD_MUTEX_INITIALIZER;
/* Held to lift. Stores take no lock: they change a byte's state first, and then the byte.
 * Lifting changes the byte first, and a load that finds it lifted takes no lock either. */
static pthread_mutex_t stretch_locks[STRETCH_LOCKS] = {[0 ... STRETCH_LOCKS - 1] =
                                                           PTHREAD_MUTEX_INITIALIZER};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are plain names.
#define REPLACE(place, from, to)                                                                   \
    __atomic_compare_exchange_n(place, &(__typeof__(*(place))){from}, to, false, __ATOMIC_SEQ_CST, \
                                __ATOMIC_SEQ_CST)

static uint8_t pattern_at(uint64_t address)
{
    return pattern_word.bytes[address % WORD_BYTES];
}

static uint8_t state_for_garbage(uint8_t value)
{
    return BYTE_GARBAGE + value % (BYTE_WRITTEN - BYTE_GARBAGE);
}

static bool predicts_value(uint8_t state)
{
    return state != BYTE_WRITTEN && state != BYTE_LIFTED;
}

/* ---- Filling ---- */

static void write_pattern(char *start, const char *end)
{
    for (; start < end && (uintptr_t)start % WORD_BYTES; start++)
        *start = (char)pattern_at((uintptr_t)start);
    for (; end - start >= WORD_BYTES; start += WORD_BYTES)
        memcpy(start, &pattern_word, WORD_BYTES);
    memcpy(start, &pattern_word, (size_t)(end - start));
}

static void map_pattern(char *start, size_t size)
{
    size_t tile = SMALLEST_TILE;
    while (tile < size / MOST_TILES)
        tile *= 2;
    int file = DESCRIPTOR(memfd_create("rosehip-unwritten", MFD_CLOEXEC));
    char *view = file >= 0 && ftruncate(file, (off_t)tile) == 0
                     ? mmap(NULL, tile, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
    if (view == MAP_FAILED) { /* the program may have used up its descriptors */
        write_pattern(start, start + size);
    } else {
        write_pattern(view, view + tile);
        munmap(view, tile);
        for (size_t done = 0; done < size; done += tile)
            check_need(mmap(start + done, size - done < tile ? size - done : tile,
                            PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file,
                            0) != MAP_FAILED);
    }
    if (file >= 0)
        close(file);
}

void pattern_fill(char *base, size_t size, bool is_first)
{
    if (size < PATTERN_MAPPED_SIZE) {
        write_pattern(base, base + size);
        return;
    }
    size_t page = page_size(), head = -(uintptr_t)base % page;
    size_t whole = (size - head) / page * page;
    write_pattern(base, base + head);
    write_pattern(base + head + whole, base + size);
    if (is_first)
        map_pattern(base + head, whole);
    else
        madvise(base + head, whole, MADV_DONTNEED);
}

/* ---- Lifting ---- */

static size_t stretch_count(const struct object *object)
{
    return object->size / STRETCH_BYTES + 1;
}

/* users_lock is held. */
static void prepare_to_lift(struct object *object)
{
    if (!object->pattern.lifted)
        object->pattern.lifted = calloc(stretch_count(object), sizeof(atomic_bool));
    check_need(object->pattern.lifted != NULL);
}

static void become_user(struct block *block, struct object *object)
{
    struct operation *operation = block->operation;
    struct pattern_use *latest =
        &block->pattern_uses[hash_address((uintptr_t)object) >> (64 - PATTERN_USE_BITS)];
    if (latest->serial == operation->serial && latest->object == object)
        return;
    *latest = (struct pattern_use){operation->serial, object};
    pthread_mutex_lock(&users_lock);
    if (!map_get(&operation->lifted, object)) {
        check_need(map_put(&operation->lifted, object, object));
        object->pattern.users++;
    }
    prepare_to_lift(object);
    pthread_mutex_unlock(&users_lock);
}

static void note_lifted(struct object *object, uint64_t offset, uint64_t size)
{
    for (size_t i = offset / STRETCH_BYTES; i <= (offset + size - 1) / STRETCH_BYTES; i++)
        if (!object->pattern.lifted[i])
            object->pattern.lifted[i] = true;
}

/* Takes the word at `offset` as written if it is not what its states predict. */
static bool find_unseen_write(struct object *object, uint64_t offset)
{
    const struct shadow *shadow = &object->shadow;
    union word seen = {
        .whole = __atomic_load_n((uint32_t *)(uintptr_t)(shadow->base + offset), __ATOMIC_ACQUIRE)};
    uint8_t *states = shadow->states + offset;
    size_t count = object->size - offset < WORD_BYTES ? object->size - offset : WORD_BYTES;
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        uint8_t state = __atomic_load_n(&states[i], __ATOMIC_RELAXED);
        if (state == BYTE_UNWRITTEN)
            differs |= seen.bytes[i] != pattern_at(i);
        else if (predicts_value(state))
            differs |= state != state_for_garbage(seen.bytes[i]);
    }
    /* An object's last few bytes may well be written with the pattern's own. */
    if (count < WORD_BYTES && offset && !differs)
        differs = object->pattern.is_overwritten || find_unseen_write(object, offset - WORD_BYTES);
    if (!differs)
        return false;
    if (!object->pattern.is_overwritten)
        object->pattern.is_overwritten = true;
    memset(states, BYTE_WRITTEN, count);
    return true;
}

/* Bytes of one word, whose lock is held. A store may be under way to the others. */
static void lift_bytes(struct object *object, uint64_t offset, uint64_t end)
{
    uint8_t *states = object->shadow.states, *bytes = (uint8_t *)object->range.base;
    if (end - offset == WORD_BYTES && !*(uint32_t *)(states + offset) &&
        REPLACE((uint32_t *)(bytes + offset), pattern_word.whole, 0)) {
        machine_keep_order();
        memset(states + offset, BYTE_LIFTED, WORD_BYTES);
        return;
    }
    if (find_unseen_write(object, offset - offset % WORD_BYTES))
        return;
    for (; offset < end; offset++) {
        uint8_t state = states[offset];
        if (state == BYTE_UNWRITTEN)
            REPLACE(&bytes[offset], pattern_at(offset), 0);
        if (predicts_value(state))
            REPLACE(&states[offset], state, BYTE_LIFTED);
    }
}

static uint64_t next_boundary(uint64_t offset, uint64_t unit, uint64_t end)
{
    uint64_t next = offset - offset % unit + unit;
    return next < end ? next : end;
}

/* The first byte from `offset` on whose state predicts its value, or `end`. */
static uint64_t next_predicted(const uint8_t *states, uint64_t offset, uint64_t end)
{
    while (offset < end && !predicts_value(states[offset]))
        offset++;
    return offset;
}

static void lift(struct object *object, uint64_t offset, uint64_t end)
{
    const uint8_t *states = object->shadow.states;
    while ((offset = next_predicted(states, offset, end)) < end) {
        uint64_t stop = next_boundary(offset, STRETCH_BYTES, end);
        pthread_mutex_t *lock = &stretch_locks[offset / STRETCH_BYTES % STRETCH_LOCKS];
        pthread_mutex_lock(lock);
        note_lifted(object, offset, 1);
        while ((offset = next_predicted(states, offset, stop)) < stop) {
            uint64_t next = next_boundary(offset, WORD_BYTES, stop);
            lift_bytes(object, offset, next);
            offset = next;
        }
        pthread_mutex_unlock(lock);
    }
}

void pattern_lift(struct block *block, const struct shadow *shadow, uint64_t address, uint64_t size)
{
    struct object *object = object_of(shadow);
    if (object->pattern.stage != PATTERN_KEPT)
        return;
    become_user(block, object);
    lift(object, address - shadow->base, address - shadow->base + size);
    machine_keep_order();
}

enum byte_state pattern_spoil(struct block *block, const struct shadow *shadow, uint64_t address,
                              uint64_t size)
{
    struct object *object = object_of(shadow);
    if (object->pattern.stage != PATTERN_KEPT)
        return object->pattern.stage == PATTERN_NONE ? BYTE_UNWRITTEN : BYTE_WRITTEN;
    become_user(block, object);
    note_lifted(object, address - shadow->base, size);
    return BYTE_LIFTED;
}

/* ---- Putting back ---- */

/* Other work may be storing to the bytes, which must then keep what it gave them. */
static void restore_bytes(const struct object *object, uint64_t offset, uint64_t end)
{
    const uint32_t lifted_word = UINT32_MAX / UINT8_MAX * BYTE_LIFTED;
    uint8_t *states = object->shadow.states, *bytes = (uint8_t *)object->range.base;
    for (uint8_t *state; (state = memchr(states + offset, BYTE_LIFTED, end - offset));) {
        offset = (uint64_t)(state - states);
        uint8_t *byte = bytes + offset;
        if (offset % WORD_BYTES == 0 && *(uint32_t *)state == lifted_word &&
            REPLACE((uint32_t *)byte, 0, pattern_word.whole)) {
            if (!REPLACE((uint32_t *)state, lifted_word, BYTE_UNWRITTEN))
                REPLACE((uint32_t *)byte, pattern_word.whole, 0);
        } else if (!REPLACE(byte, 0, pattern_at(offset))) {
            REPLACE(state, BYTE_LIFTED, state_for_garbage(*byte));
        } else if (!REPLACE(state, BYTE_LIFTED, BYTE_UNWRITTEN)) {
            REPLACE(byte, pattern_at(offset), 0);
        }
    }
}

static void restore_object(struct object *object)
{
    for (size_t i = 0; i < stretch_count(object) && object->pattern.stage == PATTERN_KEPT; i++) {
        if (!object->pattern.lifted[i])
            continue;
        object->pattern.lifted[i] = false;
        uint64_t offset = i * STRETCH_BYTES;
        restore_bytes(object, offset, next_boundary(offset, STRETCH_BYTES, object->size));
    }
}

void pattern_restore(struct operation *operation)
{
    if (!operation->lifted.count)
        return;
    pthread_mutex_lock(&users_lock);
    for (struct map_entry *entry = NULL; (entry = map_next(&operation->lifted, entry));) {
        struct object *object = entry->value;
        if (--object->pattern.users == 0)
            restore_object(object);
    }
    map_free(&operation->lifted);
    pthread_mutex_unlock(&users_lock);
}

void pattern_give_up(const struct shadow *shadow)
{
    struct object *object = object_of(shadow);
    pthread_mutex_lock(&users_lock);
    if (object->pattern.stage == PATTERN_KEPT) {
        prepare_to_lift(object);
        lift(object, 0, object->size);
    }
    object->pattern.stage = PATTERN_GIVEN_UP;
    machine_keep_order();
    memset(shadow->states, BYTE_WRITTEN, object->size);
    pthread_mutex_unlock(&users_lock);
}
