/* Runs generated kernels under the checker: correct ones, when it must stay silent, or each with
 * one fault planted. A kernel's number decides all about it, so any can be run again alone.
 * docs/debugging.md describes the planter. */
#include "../../differential/tester/trial.h"
#include "additions.h"
#include "base/array.h"
#include "base/file.h"
#include "symptoms.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BATCH = 20, SEEDS_PER_FAULT = 10000, LOOKALIKE_PERCENT = 7 };
enum { WAVES_RACE = WAVES_RACE_IN_SHARED | WAVES_RACE_IN_GLOBAL };

/* A fault counts only if it has no other symptoms than these. Or else the checker could seem to
 * find it by reporting an easier one. */
static const struct fault {
    const char *name;
    unsigned symptoms;
    addition *plant;
    addition *hide[2]; /* these cost time, so the oracle is asked before them too */
} faults[] = {
    {"barrier dropped", WAVES_RACE, drop_barrier, {0}},
    {"index shifted", OUT_OF_BOUNDS | WAVES_RACE | BLOCKS_RACE, shift_index, {0}},
    {"atomic made plain", WAVES_RACE | BLOCKS_RACE, make_atomic_plain, {0}},
    {"lanes at one address", LANES_RACE, let_lanes_meet, {0}},
    {"unwritten variable", GARBAGE_USED, leave_variable_unwritten, {0}},
    {"unwritten array element", GARBAGE_USED, leave_element_unwritten, {0}},
    {"large grid, between blocks", BLOCKS_RACE, make_atomic_plain, {enlarge_grid}},
    {"large grid, global", WAVES_RACE_IN_GLOBAL, drop_barrier, {enlarge_grid, pass_some_barriers}},
    {"large grid, shared", WAVES_RACE_IN_SHARED, drop_barrier, {enlarge_grid, pass_some_barriers}},
    {"many barriers, global", WAVES_RACE_IN_GLOBAL, drop_barrier, {pass_many_barriers}},
    {"many barriers, shared", WAVES_RACE_IN_SHARED, drop_barrier, {pass_many_barriers}},
    {"host load", HOST_RACES, load_on_host, {0}},
    {"host store", HOST_RACES, store_on_host, {0}},
};

/* In an order that additions.h allows. */
static const struct lookalike {
    const char *name;
    addition *add;
} lookalikes[] = {
    {"lanes that agree", let_lanes_meet},
    {"unwritten variable, not used", leave_variable_unwritten},
    {"unwritten array element, not used", leave_element_unwritten},
    {"many barriers", pass_many_barriers},
    {"last block resets the counter", count_last_block},
    {"lock released by a plain store", take_lock},
    {"partly written words", mask_partial_words},
    {"large grid", enlarge_grid},
    {"shifted base pointer", bias_pointer},
    {"host load of other bytes", load_on_host},
    {"host store to other bytes", store_on_host},
};

static struct {
    unsigned planted, confirmed, found;
} by_fault[COUNT_OF(faults)];

static struct {
    unsigned kernels, silent;
} by_lookalike[COUNT_OF(lookalikes)];

struct expectation {
    const char *report;  /* its name, or NULL for silence */
    unsigned lookalikes; /* a bit for each */
    bool is_by_host;
};

/* ---- Making kernels ---- */

static struct planting start_planting(struct program *program, unsigned wave_size, bool faulty)
{
    return (struct planting){
        .g = {.program = program, .random = program->seed * 0xda942042e4dd58b5},
        .wave_size = wave_size,
        .faulty = faulty};
}

/* Returns the name of the report that is due, or NULL if the oracle does not confirm the fault. */
static const char *confirm(const struct planting *p, const struct fault *fault)
{
    struct symptoms symptoms = symptoms_of(p->g.program, p->wave_size);
    if (!symptoms.all || symptoms.all & ~fault->symptoms)
        return NULL;
    return symptoms.first == OUT_OF_BOUNDS  ? "out-of-bounds"
           : symptoms.first == GARBAGE_USED ? "uninitialized"
                                            : "race";
}

static const char *confirm_hidden(struct planting *p, const struct fault *fault)
{
    for (size_t i = 0; i < COUNT_OF(fault->hide) && fault->hide[i]; i++)
        if (!fault->hide[i](p))
            return NULL;
    return confirm(p, fault);
}

/* A fence could order what the oracle takes for a race, so these kernels have none. Nor have they
 * what makes an index valid for other reasons than the bounds of its array. */
static struct expectation make_faulty(struct program *program, uint64_t which, unsigned wave_size)
{
    size_t kind = which % COUNT_OF(faults);
    const struct fault *fault = &faults[kind];
    struct features excluded = {.waits = true,
                                .handovers = true,
                                .lockstep = true,
                                .misaligned = true,
                                .dynamic_shared = true,
                                .large_grids = true};
    for (unsigned tries = 0; tries < SEEDS_PER_FAULT; tries++) {
        /* The generator goes by a seed's low bits too, so they must not start alike. */
        generate(program, which * (SEEDS_PER_FAULT + 1) + tries, excluded);
        program->launch_count = 1;
        struct planting p = start_planting(program, wave_size, true);
        if (!fault->plant(&p))
            continue;
        by_fault[kind].planted++;
        const char *report = confirm(&p, fault);
        if (report && fault->hide[0])
            report = confirm_hidden(&p, fault);
        if (report) {
            by_fault[kind].confirmed++;
            return (struct expectation){.report = report, .is_by_host = program->setting.host.size};
        }
    }
    errx(2, "the oracle confirms no fault for kernel %" PRIu64, which);
}

/* Every other kernel has the look-alike whose turn it is, and any kernel may have more. */
static struct expectation make_clean(struct program *program, uint64_t which, unsigned wave_size)
{
    struct expectation expected = {0};
    generate(program, which, (struct features){.misaligned = true, .large_grids = true});
    struct planting p = start_planting(program, wave_size, false);
    for (size_t i = 0; i < COUNT_OF(lookalikes) && !program->setting.host.size; i++) {
        p.g.function = KERNEL;
        bool has_turn = which % (2 * COUNT_OF(lookalikes)) == i;
        if ((has_turn || chance(&p.g, LOOKALIKE_PERCENT)) && lookalikes[i].add(&p)) {
            expected.lookalikes |= 1U << i;
            program->launch_count = 1;
        }
    }
    if (symptoms_of(program, wave_size).all)
        errx(2, "the oracle finds a fault in kernel %" PRIu64, which);
    return expected;
}

/* ---- Running them ---- */

/* Returns what the kernel's process printed. */
static struct text run_alone(const struct trial *trial, const char *object,
                             const struct program *program, struct verdict *verdict)
{
    struct text printed = {0};
    FILE *log = tmpfile();
    int saved = dup(STDERR_FILENO);
    if (!log || saved < 0 || dup2(fileno(log), STDERR_FILENO) < 0)
        err(2, "cannot make a log");
    trial_run_built(trial, object, program, 1, verdict);
    dup2(saved, STDERR_FILENO);
    close(saved);
    if (fseek(log, 0, SEEK_SET) || file_read_descriptor(fileno(log), FILE_NO_LIMIT, &printed))
        err(2, "cannot read the log");
    fclose(log);
    return printed;
}

/* What a CPU with no protection keys says of a program whose host accesses the device's memory. */
static bool is_unwatched(const char *printed)
{
    const char *reason = string_after(printed, "rosehip: note: the host's own accesses are not");
    return reason && string_ends_with(reason, "no protection keys\n") &&
           strchr(reason, '\n') == strrchr(reason, '\n');
}

static bool is_met(struct expectation expected, const struct verdict *verdict, const char *printed)
{
    if (is_unwatched(printed))
        return !expected.report ? verdict->outcome == AGREED : expected.is_by_host;
    if (!expected.report)
        return verdict->outcome == AGREED && !verdict->has_findings && !*printed;
    char heading[64];
    snprintf(heading, sizeof heading, "rosehip: %s ", expected.report);
    return verdict->has_findings && strstr(printed, heading);
}

static void count(uint64_t which, struct expectation expected, bool met)
{
    by_fault[which % COUNT_OF(faults)].found += expected.report && met;
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        bool has_it = expected.lookalikes >> i & 1;
        by_lookalike[i].kernels += has_it;
        by_lookalike[i].silent += has_it && met;
    }
}

/* LLVM's optimiser and code generator take nearly all the time, and come after the checks are in
 * place. So most kernels get the code that a program of many kernels starts on. */
static const char *strategy_of(uint64_t which)
{
    static const char *const strategies[] = {"", "lean", "lean", "quick", "lean"};
    return strategies[which % COUNT_OF(strategies)];
}

static bool try_kernel(const struct trial *trial, const char *object, uint64_t which,
                       const struct program *program, struct expectation expected)
{
    struct verdict verdict;
    setenv("ROSEHIP_STRATEGY", strategy_of(which), 1);
    struct text printed = run_alone(trial, object, program, &verdict);
    bool met = is_met(expected, &verdict, text_string(&printed));
    count(which, expected, met);
    if (!met) {
        printf("kernel %" PRIu64 " on %s %s: %s; %s\n%.1500s", which, trial->arch, trial->flags,
               expected.report ? faults[which % COUNT_OF(faults)].name : "clean",
               verdict.outcome != AGREED ? outcome_names[verdict.outcome]
               : expected.report         ? "missed"
                                         : "false alarm",
               text_string(&printed));
        char path[64];
        snprintf(path, sizeof path, "planter-%s-%" PRIu64 ".hip",
                 expected.report ? "faulty" : "clean", which);
        trial_write(trial, program, &verdict, path);
    }
    text_free(&printed);
    return met;
}

/* Returns the number of failures. */
static unsigned try_batch(const char *folder, uint64_t first, unsigned size, bool faulty)
{
    static struct program programs[BATCH];
    struct expectation expected[BATCH];
    uint64_t batch = first / BATCH;
    struct trial trial = {.arch = batch % 2 ? "gfx90a" : "gfx1030",
                          .flags = batch % 3 == 2 ? "-O0 -g" : "-O2",
                          .folder = folder,
                          .checked = true,
                          .only_runs = faulty,
                          .time_limit = 60};
    for (unsigned i = 0; i < size; i++)
        expected[i] =
            (faulty ? make_faulty : make_clean)(&programs[i], first + i, trial_wave_size(&trial));
    char *object = trial_build(&trial, programs, size);
    unsigned failures = 0;
    for (unsigned i = 0; i < size; i++)
        failures += !try_kernel(&trial, object, first + i, &programs[i], expected[i]);
    free(object);
    return failures;
}

static void print_counts(bool faulty)
{
    for (size_t i = 0; faulty && i < COUNT_OF(faults); i++)
        printf("%s: %u planted, %u confirmed, %u found\n", faults[i].name, by_fault[i].planted,
               by_fault[i].confirmed, by_fault[i].found);
    for (size_t i = 0; !faulty && i < COUNT_OF(lookalikes); i++)
        printf("%s: %u kernels, %u silent\n", lookalikes[i].name, by_lookalike[i].kernels,
               by_lookalike[i].silent);
}

/* The library prepares to watch the host as it is loaded, so the variable must be set by then. */
static void restart_checked(char **argv)
{
    if (!strcmp(getenv("ROSEHIP_CHECK") ?: "", "all"))
        return;
    setenv("ROSEHIP_CHECK", "all", 1);
    execv("/proc/self/exe", argv);
    err(2, "cannot restart");
}

int main(int argc, char **argv)
{
    bool faulty = argc == 4 && !strcmp(argv[1], "faulty");
    if (argc != 4 || (!faulty && strcmp(argv[1], "clean") != 0))
        errx(2, "usage: planter clean|faulty FIRST COUNT");
    uint64_t first = parse_number(argv[2]), total = parse_number(argv[3]), end = first + total;
    restart_checked(argv);
    char *scratch;
    if (folder_create_temporary(&scratch))
        err(2, "cannot make a folder");
    setenv("ROSEHIP_CACHE_DIR", scratch, 1);
    setenv("ROSEHIP_TIERS", "0", 1);
    unsigned failures = 0;
    while (first < end) {
        uint64_t room = BATCH - first % BATCH, size = end - first < room ? end - first : room;
        failures += try_batch(scratch, first, (unsigned)size, faulty);
        first += size;
    }
    folder_remove(scratch);
    print_counts(faulty);
    printf("%" PRIu64 " kernels, %u failed\n", total, failures);
    /* The checker would turn any other exit into a failure, for the findings of the children. */
    fflush(stdout);
    return (int)syscall(SYS_exit_group, failures != 0);
}
