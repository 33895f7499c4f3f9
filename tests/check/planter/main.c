/* Runs generated kernels under the checker: as they are, when it must stay silent, or each with one
 * fault planted. The differential tester's interpreter is the oracle. It keeps every access to each
 * byte and compares them all, so it shares no method with the checker. */
#include "../../differential/tester/generate.h"
#include "../../differential/tester/oracle.h"
#include "../../differential/tester/trial.h"
#include "base/file.h"
#include "base/map.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH = 20, SEEDS_PER_FAULT = 1000 };
enum fault { DROPPED_BARRIER, SHIFTED_INDEX, PLAIN_ATOMIC, FAULT_COUNT };

static const char *const fault_names[] = {"barrier dropped", "index shifted", "atomic made plain"};

/* ---- The oracle ---- */

struct record {
    struct access access; /* with the value of one byte */
    struct record *next;
};

static struct map records; /* by byte */
static const char *confirmed;

static bool races(const struct access *a, const struct access *b)
{
    bool stores_alike = a->writes && b->writes && !a->atomic && !b->atomic && a->value == b->value;
    if ((!a->writes && !b->writes) || (a->atomic && b->atomic) || stores_alike)
        return false;
    if (a->block != b->block)
        return !a->in_shared;
    return a->wave != b->wave && a->barriers_passed == b->barriers_passed;
}

static bool repeats(const struct access *a, const struct access *b)
{
    return a->block == b->block && a->wave == b->wave && a->barriers_passed == b->barriers_passed &&
           a->writes == b->writes && a->atomic == b->atomic && a->value == b->value;
}

static void watch(const struct access *whole)
{
    if (!whole->address && !confirmed)
        confirmed = "out-of-bounds";
    for (unsigned i = 0; i < whole->size && !confirmed; i++) {
        struct access byte = *whole;
        byte.value = (uint8_t)(whole->value >> 8 * i);
        struct record *first = map_get(&records, whole->address + i), *record = first;
        for (; record && !repeats(&record->access, &byte); record = record->next)
            if (races(&record->access, &byte))
                confirmed = "race";
        if (record)
            continue;
        if (!(record = malloc(sizeof *record)) || !map_put(&records, whole->address + i, record))
            err(2, "malloc");
        *record = (struct record){byte, first};
    }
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

/* What the first launch does wrong, or NULL. */
static const char *ask_oracle(const struct program *program, unsigned wave_size)
{
    uint8_t *memory = malloc(program->memory_bytes);
    if (!memory)
        err(2, "malloc");
    for (size_t i = 0; i < program->memory_bytes; i++)
        memory[i] = initial_byte(i);
    confirmed = NULL;
    oracle_watcher = watch;
    oracle_run(program, &program->launches[0], wave_size, memory);
    oracle_watcher = NULL;
    forget_records();
    free(memory);
    return confirmed;
}

/* ---- Planting ---- */

/* An address that is only taken, or that the printer's helpers go on from, is left alone. */
static bool is_accessed(const struct program *program, ref element)
{
    for (const struct node *node = program->nodes; node < program->nodes + program->node_count;
         node++)
        if ((node->kind == POINT && (node->kids[1] == element || node->kids[2] == element)) ||
            (node->kind == TICKET && node->kids[0] == element))
            return false;
    return true;
}

static bool suits(const struct program *program, ref place, enum fault fault)
{
    const struct node *node = &program->nodes[place];
    if (fault == SHIFTED_INDEX)
        return node->kind == ELEMENT && is_accessed(program, place);
    return fault == DROPPED_BARRIER ? node->kind == PHASE
                                    : node->kind == ATOMIC || node->kind == TICKET;
}

static bool plant(struct program *program, enum fault fault, unsigned choice)
{
    static const int shifts[] = {1, -1, 32, 64, -64, 256};
    ref places[MAX_NODES];
    unsigned count = 0;
    for (unsigned i = 1; i < program->node_count; i++)
        if (suits(program, (ref)i, fault))
            places[count++] = (ref)i;
    if (!count || program->node_count == MAX_NODES)
        return false;
    struct node *node = &program->nodes[places[choice % count]];
    choice /= count;
    if (fault == DROPPED_BARRIER) {
        *(choice % 2 ? &node->lacks_opening : &node->lacks_closing) = true;
    } else if (fault == SHIFTED_INDEX) {
        node->shift = shifts[choice % (sizeof shifts / sizeof *shifts)];
    } else {
        ref sum = (ref)program->node_count++;
        program->nodes[sum] = (struct node){.kind = BINARY,
                                            .type = program->nodes[node->kids[0]].type & ~1U,
                                            .op = ADD,
                                            .kids = {node->kids[0], node->kids[1]}};
        *node = (struct node){.kind = ASSIGN, .kids = {node->kids[0], sum}, .next = node->next};
    }
    return true;
}

/* ---- Running ---- */

static unsigned planted[FAULT_COUNT], confirmations[FAULT_COUNT], found[FAULT_COUNT], failures;

/* Takes seeds from *seed on until the oracle confirms a fault, and returns its kind. A fence could
 * order what the oracle takes for a race, so these kernels have none. Nor have they what
 * makes an index valid for other reasons than the bounds of its array. */
static const char *make_faulty(struct program *program, uint64_t *seed, enum fault fault,
                               unsigned wave_size)
{
    for (int tries = 0; tries < SEEDS_PER_FAULT; tries++) {
        generate(program, (*seed)++,
                 (struct features){.waits = true,
                                   .handovers = true,
                                   .lockstep = true,
                                   .misaligned = true,
                                   .dynamic_shared = true,
                                   .large_grids = true});
        program->launch_count = 1;
        if (!plant(program, fault, (unsigned)(*seed * 0x9e3779b97f4a7c15 >> 40)))
            continue;
        planted[fault]++;
        const char *kind = ask_oracle(program, wave_size);
        if (kind)
            return confirmations[fault]++, kind;
    }
    errx(2, "the oracle confirms no fault");
}

/* Returns what the kernels' processes printed. */
static struct text run_batch(const struct trial *trial, const struct program *programs,
                             unsigned count, struct verdict *verdicts)
{
    struct text printed = {0};
    FILE *log = tmpfile();
    int saved = dup(STDERR_FILENO);
    free(trial_build(trial, programs, count));
    if (!log || saved < 0 || dup2(fileno(log), STDERR_FILENO) < 0)
        err(2, "cannot make a log");
    trial_run(trial, programs, count, verdicts);
    dup2(saved, STDERR_FILENO);
    close(saved);
    if (fseek(log, 0, SEEK_SET) || file_read_descriptor(fileno(log), FILE_NO_LIMIT, &printed))
        err(2, "cannot read the log");
    fclose(log);
    return printed;
}

static void try_batch(const struct trial *trial, uint64_t *seed, unsigned count, bool faulty)
{
    static struct program programs[BATCH];
    struct verdict verdicts[BATCH];
    const char *kinds[BATCH] = {0};
    unsigned wave_size = string_after(trial->arch, "gfx9") ? 64 : 32;
    for (unsigned i = 0; i < count; i++) {
        if (faulty) {
            kinds[i] = make_faulty(&programs[i], seed, i % FAULT_COUNT, wave_size);
            continue;
        }
        generate(&programs[i], (*seed)++,
                 (struct features){.misaligned = true, .large_grids = true});
        if (ask_oracle(&programs[i], wave_size))
            errx(2, "the oracle finds a fault in seed %" PRIu64, programs[i].seed);
    }
    struct text printed = run_batch(trial, programs, count, verdicts);
    for (unsigned i = 0; i < count; i++) {
        char *wanted =
            string_format("%s in kernel k%" PRIu64 "\n", faulty ? kinds[i] : "", programs[i].seed);
        const char *report = wanted ? strstr(text_string(&printed), wanted) : NULL;
        found[i % FAULT_COUNT] += faulty && report;
        if (faulty ? !report : report || verdicts[i].outcome != AGREED) {
            printf("seed %" PRIu64 " on %s: %s %.600s\n", programs[i].seed, trial->arch,
                   faulty ? "missed" : "wrong result or false alarm",
                   faulty ? kinds[i] : text_string(&printed));
            if (getenv("SHOW_KERNELS"))
                print_program(stdout, &programs[i]);
            failures++;
        }
        free(wanted);
    }
    fflush(stdout);
    text_free(&printed);
}

int main(int argc, char **argv)
{
    bool faulty = argc == 4 && !strcmp(argv[1], "faulty");
    if (argc != 4 || (!faulty && strcmp(argv[1], "clean") != 0))
        errx(2, "usage: planter clean|faulty FIRST_SEED COUNT");
    uint64_t seed = strtoull(argv[2], NULL, 10), count = strtoull(argv[3], NULL, 10);
    char *scratch;
    if (folder_create_temporary(&scratch))
        err(2, "cannot make a folder");
    setenv("ROSEHIP_CACHE_DIR", scratch, 1);
    setenv("ROSEHIP_CHECK", "all", 1);
    setenv("ROSEHIP_VERIFY", "1", 1);
    for (uint64_t done = 0; done < count; done += BATCH) {
        struct trial trial = {.arch = done / BATCH % 2 ? "gfx90a" : "gfx1030",
                              .flags = "",
                              .folder = scratch,
                              .only_runs = faulty,
                              .time_limit = 300};
        try_batch(&trial, &seed, (unsigned)(count - done < BATCH ? count - done : BATCH), faulty);
    }
    folder_remove(scratch);
    for (int fault = 0; faulty && fault < FAULT_COUNT; fault++)
        printf("%s: %u planted, %u confirmed, %u found\n", fault_names[fault], planted[fault],
               confirmations[fault], found[fault]);
    printf("%" PRIu64 " kernels, %u failed\n", count, failures);
    return failures != 0;
}
