#include "symptoms.h"

#include "../../differential/tester/oracle.h"
#include "../../differential/tester/trial.h"
#include "base/map.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define HOST_BLOCK UINT_MAX
enum { OTHER_GARBAGE = 0xa7 };

/* A wave's latest reads, writes or atomics of one byte. */
struct record {
    unsigned block, wave, barriers_passed;
    bool writes, atomic;
    uint8_t value;
    bool varied, varied_since_barrier; /* it has also written other values */
    struct record *next;
};

static struct map records; /* by byte */
static struct symptoms seen;

static void note(enum symptom symptom)
{
    seen.first = seen.first ?: symptom;
    seen.all |= symptom;
}

static void compare(const struct record *old, const struct access *access, uint8_t value)
{
    if ((!old->writes && !access->writes) || (old->atomic && access->atomic))
        return;
    bool alike =
        old->writes && access->writes && !old->atomic && !access->atomic && old->value == value;
    if (old->block != access->block) {
        if (!access->in_shared && (!alike || old->varied))
            note(access->block == HOST_BLOCK ? HOST_RACES : BLOCKS_RACE);
    } else if (old->wave != access->wave && old->barriers_passed == access->barriers_passed) {
        if (!alike || old->varied_since_barrier)
            note(access->in_shared ? WAVES_RACE_IN_SHARED : WAVES_RACE_IN_GLOBAL);
    }
}

static void see_byte(const struct access *access, const uint8_t *address, uint8_t value)
{
    struct record *first = map_get(&records, address), *own = NULL;
    for (struct record *record = first; record; record = record->next) {
        compare(record, access, value);
        if (record->block == access->block && record->wave == access->wave &&
            record->writes == access->writes && record->atomic == access->atomic)
            own = record;
    }
    if (!own) {
        if (!(own = malloc(sizeof *own)) || !map_put(&records, address, own))
            err(2, "malloc");
        *own = (struct record){.block = access->block,
                               .wave = access->wave,
                               .writes = access->writes,
                               .atomic = access->atomic,
                               .value = value,
                               .next = first};
    }
    own->varied |= own->value != value;
    own->varied_since_barrier = own->barriers_passed == access->barriers_passed &&
                                (own->varied_since_barrier || own->value != value);
    own->barriers_passed = access->barriers_passed;
    own->value = value;
}

/* The stores of the latest step. */
static struct {
    unsigned step, count;
    struct lane {
        const uint8_t *address;
        number value;
        bool adds_something;
    } lanes[MAX_THREADS];
} together;

static void see_lane(const struct access *store)
{
    if (together.step != store->step)
        together.count = 0;
    together.step = store->step;
    for (const struct lane *lane = together.lanes; lane < together.lanes + together.count; lane++)
        if (lane->address == store->address &&
            (lane->adds_something || memcmp(&lane->value, &store->value, store->size) != 0))
            note(LANES_RACE);
    bool changes = memcmp(store->address, &store->value, store->size) != 0;
    together.lanes[together.count++] =
        (struct lane){store->address, store->value, store->adds && changes};
}

static void see(const struct access *access)
{
    if (!access->address)
        note(OUT_OF_BOUNDS);
    if (seen.all & OUT_OF_BOUNDS) /* the interpreter finishes the statement at a false address */
        return;
    if (access->step && access->writes && !access->atomic)
        see_lane(access);
    for (unsigned i = 0; i < access->size; i++)
        see_byte(access, access->address + i, (uint8_t)(access->value >> 8 * i));
}

static void forget_records(void)
{
    for (struct map_entry *entry = NULL; (entry = map_next(&records, entry));) {
        for (struct record *record = entry->value, *next; record; record = next) {
            next = record->next;
            free(record);
        }
    }
    map_free(&records);
    records = (struct map){0};
}

/* Returns the memory, which the caller frees. */
static uint8_t *run(const struct program *program, unsigned wave_size, struct watcher *watcher)
{
    uint8_t *memory = initial_memory(program->memory_bytes);
    together.count = 0;
    if (!oracle_run(program, &program->launches[0], wave_size, memory, watcher) &&
        !(seen.all & OUT_OF_BOUNDS))
        note(UNDEFINED_OTHERWISE);
    return memory;
}

static bool has_unwritten_locals(const struct program *program)
{
    bool found = false;
    for (unsigned i = 0; i < program->function_count; i++)
        found |= program->functions[i].unwritten != 0;
    for (unsigned i = 0; i < program->array_count; i++)
        found |= program->arrays[i].space == PRIVATE && program->arrays[i].unwritten;
    return found;
}

struct symptoms symptoms_of(const struct program *program, unsigned wave_size)
{
    seen = (struct symptoms){0};
    struct watcher watcher = {.see = see};
    uint8_t *memory = run(program, wave_size, &watcher);
    const struct host_access *host = &program->setting.host;
    see(&(struct access){.address = memory + host->offset,
                         .size = host->size,
                         .block = HOST_BLOCK,
                         .writes = host->stores,
                         .value = host->value});
    forget_records();
    free(memory);
    if (has_unwritten_locals(program)) {
        struct watcher other = {.garbage = OTHER_GARBAGE};
        free(run(program, wave_size, &other));
        if (other.uses != watcher.uses)
            note(GARBAGE_USED);
    }
    return seen;
}

uint8_t *touches_of(const struct program *program, unsigned wave_size)
{
    seen = (struct symptoms){0};
    uint8_t *memory = run(program, wave_size, &(struct watcher){.see = see});
    for (unsigned i = 0; i < program->memory_bytes; i++) {
        memory[i] = UNTOUCHED;
        for (const struct record *r = map_get(&records, memory + i); r; r = r->next)
            memory[i] = r->writes || memory[i] == WRITTEN ? WRITTEN : READ;
    }
    forget_records();
    /* Global arrays lie in the order of their numbers. */
    unsigned end = program->memory_bytes;
    for (unsigned i = program->array_count; i-- > INPUT_ARRAYS;) {
        const struct array *array = &program->arrays[i];
        if (array->space >= SHARED)
            continue;
        if (array->behind_fences)
            memset(memory + array->offset, WRITTEN, end - array->offset);
        end = array->offset;
    }
    return memory;
}
