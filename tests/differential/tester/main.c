/* The differential tester. docs/testing.md describes it. */
#include "base/array.h"
#include "base/file.h"
#include "generate.h"
#include "shrink.h"
#include "trial.h"

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 20 }; /* each first launch reads its whole code object, so more gains nothing */

static const char usage[] =
    "usage: differential [OPTION...]\n"
    "  --seed=N --count=N  try the kernels of these seeds (default: 100 from 0)\n"
    "  --arch=gfx...       default: gfx1030 and gfx90a, 20 seeds each in turn\n"
    "  --arch=sm_...       print the kernels as CUDA\n"
    "  --compiler=PATH     build them with this nvcc, such as NVIDIA's\n"
    "  --flags='...'       more flags for hipcc, after the -O and -g that the seed gives\n"
    "  --without=A,B       leave these features out:"
#define LIST(name) " " #name
    FEATURES(LIST)
#undef LIST
        "\n"
        "  --strategies        force each strategy in turn, for 20 seeds\n"
        "  --tiers             run each kernel as quick code too\n"
        "  --shrink=N          shrink the first N failures (default: 1)\n"
        "  --reports=FOLDER    write each failure there as a program (default: .)\n"
        "  --stop=N            stop after N failures\n"
        "  --time-limit=N      seconds for one kernel (default: 60)\n"
        "  --print             print the kernels and run nothing\n"
        "  --save=FOLDER       only build, for --load with the same options on another machine\n"
        "  --load=FOLDER       only run\n";

struct options {
    uint64_t seed, count, shrinks, stop;
    const char *reports, *strategy;
    bool print, save, strategies, tiers;
    struct features excluded;
    struct trial trial;
};

static void exclude(struct features *excluded, char *names)
{
    for (const char *word = strtok(names, ","); word; word = strtok(NULL, ",")) {
        bool known = false;
#define MATCH(name)                                                                                \
    if (!strcmp(word, #name))                                                                      \
        known = excluded->name = true;
        FEATURES(MATCH)
#undef MATCH
        if (!known)
            errx(2, "there is no feature '%s'", word);
    }
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {{"seed", 1, NULL, 's'},       {"count", 1, NULL, 'c'},
                                          {"arch", 1, NULL, 'a'},       {"flags", 1, NULL, 'f'},
                                          {"without", 1, NULL, 'w'},    {"shrink", 1, NULL, 'k'},
                                          {"reports", 1, NULL, 'r'},    {"stop", 1, NULL, 'x'},
                                          {"time-limit", 1, NULL, 't'}, {"print", 0, NULL, 'p'},
                                          {"strategies", 0, NULL, 'g'}, {"tiers", 0, NULL, 'q'},
                                          {"save", 1, NULL, 'o'},       {"load", 1, NULL, 'i'},
                                          {"compiler", 1, NULL, 'n'},   {0}};
    struct options o = {.count = 100,
                        .shrinks = 1,
                        .stop = UINT64_MAX,
                        .reports = ".",
                        .strategy = strdup(getenv("ROSEHIP_STRATEGY") ?: ""),
                        .trial = {.flags = "", .time_limit = 60}};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
        switch (letter) {
        case 's': o.seed = parse_number(optarg); break;
        case 'c': o.count = parse_number(optarg); break;
        case 'a': o.trial.arch = optarg; break;
        case 'n': o.trial.compiler = optarg; break;
        case 'f': o.trial.flags = optarg; break;
        case 'w': exclude(&o.excluded, optarg); break;
        case 'k': o.shrinks = parse_number(optarg); break;
        case 'r': o.reports = optarg; break;
        case 'x': o.stop = parse_number(optarg); break;
        case 't': o.trial.time_limit = (unsigned)parse_number(optarg); break;
        case 'p': o.print = true; break;
        case 'g': o.strategies = true; break;
        case 'q': o.tiers = true; break;
        case 'o':
        case 'i':
            o.trial.folder = optarg;
            o.save = letter == 'o';
            o.trial.prebuilt = letter == 'i';
            break;
        default: fputs(usage, stderr); exit(2);
        }
    if (!o.strategy)
        err(2, "strdup");
    if (optind < argc)
        errx(2, "unexpected argument '%s'", argv[optind]);
    return o;
}

struct failure {
    struct trial trial;
    struct verdict verdict;
};

static bool fails_alike(const struct program *program, void *context)
{
    struct failure *failure = context;
    struct verdict verdict = {0};
    if (trial_is_defined(&failure->trial, program))
        trial_run(&failure->trial, program, 1, &verdict);
    if (verdict.outcome != failure->verdict.outcome)
        return false;
    failure->verdict = verdict;
    return true;
}

static void report(struct program *program, struct failure failure, bool shrinks,
                   const char *folder)
{
    const char *outcome = outcome_names[failure.verdict.outcome];
    const char *strategy = getenv("ROSEHIP_STRATEGY") ?: "";
    printf("seed %" PRIu64 " on %s %s [%s]: %s\n", program->seed, failure.trial.arch,
           failure.trial.flags, strategy, outcome);
    fflush(stdout);
    failure.trial.quiet = true;
    if (shrinks && !failure.trial.prebuilt)
        shrink(program, fails_alike, &failure);
    char *path = string_format("%s/differential-%" PRIu64 ".%s", folder, program->seed,
                               program->is_cuda ? "cu" : "hip");
    trial_write(&failure.trial, program, &failure.verdict, path);
    free(path);
}

static bool is_cuda(const struct options *o)
{
    return o->trial.arch && trial_is_cuda(&o->trial);
}

/* With the two chips, every 28 batches take each level with and without -g. The user's flags come
 * last, and so win. The caller frees the result. */
static char *flags_of_batch(const struct options *o, uint64_t batch)
{
    static const char *const levels[] = {"-O3", "-O0", "-O2", "-Os", "-O1", "-Oz", "-Og"};
    static const char *const cuda_levels[] = {"-O3", "-G", "-O2", "-lineinfo", "-O0"};
    const char *level =
        is_cuda(o) ? cuda_levels[batch % COUNT_OF(cuda_levels)] : levels[batch % COUNT_OF(levels)];
    char *flags = o->excluded.levels ? strdup(o->trial.flags)
                                     : string_format("%s%s%s%s", level, batch / 2 % 2 ? " -g" : "",
                                                     *o->trial.flags ? " " : "", o->trial.flags);
    if (!flags)
        err(2, "malloc");
    return flags;
}

static const char *const strategies[] = {
    "",
#define STRATEGY(id, name) name,
#include "abi/strategies.def"
#undef STRATEGY
};

static void force(const char *strategy, bool quick)
{
    char *list = string_format("%s%s", quick ? "quick," : "", strategy);
    if (!list || setenv("ROSEHIP_STRATEGY", list, 1))
        err(2, "setenv");
    free(list);
}

/* Returns the number of failures so far. */
static uint64_t run_batch(const struct options *o, const struct trial *trial,
                          struct program *programs, unsigned count, uint64_t failures)
{
    struct verdict verdicts[BATCH] = {0};
    trial_run(trial, programs, count, verdicts);
    for (unsigned i = 0; i < count; i++)
        if (verdicts[i].outcome != AGREED)
            report(&programs[i], (struct failure){*trial, verdicts[i]}, failures++ < o->shrinks,
                   o->reports);
    return failures;
}

static uint64_t try_batch(const struct options *o, uint64_t first, unsigned count,
                          uint64_t failures)
{
    static struct program programs[BATCH];
    struct trial trial = o->trial;
    char *flags = flags_of_batch(o, first / BATCH);
    trial.flags = flags;
    if (!trial.arch)
        trial.arch = first / BATCH % 2 ? "gfx90a" : "gfx1030";
    for (unsigned i = 0; i < count; i++) {
        (is_cuda(o) ? generate_cuda : generate)(&programs[i], first + i, o->excluded);
        if (o->print)
            print_program(stdout, &programs[i]);
    }
    if (o->save)
        free(trial_build(&trial, programs, count));
    const char *strategy =
        o->strategies ? strategies[first / BATCH % COUNT_OF(strategies)] : o->strategy;
    for (int quick = 0; !o->save && !o->print && quick <= o->tiers; quick++) {
        force(strategy, quick);
        failures = run_batch(o, &trial, programs, count, failures);
    }
    free(flags);
    return failures;
}

int main(int argc, char **argv)
{
    struct options o = parse_options(argc, argv);
    char *scratch;
    if (folder_create_temporary(&scratch) || (o.save && folder_create(o.trial.folder, 0777)))
        err(2, "cannot make a folder");
    setenv("ROSEHIP_CACHE_DIR", scratch, 1);
    setenv("ROSEHIP_TIERS", "0", 1);
    setenv("ROSEHIP_VERIFY", "1", 1);
    if (!o.trial.folder)
        o.trial.folder = scratch;
    if (o.print)
        print_prelude(stdout, is_cuda(&o));

    uint64_t tried = 0, failures = 0;
    while (tried < o.count && failures < o.stop) {
        uint64_t room = BATCH - (o.seed + tried) % BATCH, left = o.count - tried;
        unsigned count = (unsigned)(left < room ? left : room);
        failures = try_batch(&o, o.seed + tried, count, failures);
        tried += count;
    }
    folder_remove(scratch);
    free((void *)o.strategy);
    if (!o.print && !o.save)
        printf("%" PRIu64 " kernels, %" PRIu64 " failed\n", tried, failures);
    return failures != 0;
}
