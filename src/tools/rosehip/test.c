/* Reads the command line, finds the tests and hands them to worker threads. */
#include "tools/rosehip/test.h"

#include "base/file.h"
#include "tools/common/scratch.h"
#include "tools/rosehip/commands.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>

static const char help[] =
    "Usage: rosehip test [options] FILE_OR_FOLDER...\n"
    "Builds and runs GPU tests: files with a HIT_START block, Catch2 files, and programs\n"
    "that exit with 0 on success (77: skipped).\n"
    "\n"
    "  --offload-arch=gfxNNN   Test as this chip; repeat it to run each test for several\n"
    "  -arch=sm_NN             The same for CUDA source, which every .cu file then is\n"
    "  --cuda                  Every .cu file is CUDA, not only those that use its names\n"
    "  -jN, --jobs=N           Tests at a time (default: the number of cores)\n"
    "  --timeout=SECONDS       Limit for each test (120)\n"
    "  --junit=FILE            Also write the results as JUnit XML\n"
    "  --check[=LIST]          Run under the checker, whose findings fail a test\n"
    "  --verbose               Show the output of passing tests too\n"
    "\n"
    "Other options go to the compiler, each as one argument: -Iinclude, -DNAME=1, -O0.\n";

enum { DEFAULT_TIME_LIMIT = 120, BUILD_TIME_LIMIT = 1800 };

struct run {
    struct test_settings settings;
    struct strings archs, cuda_archs, files;
    bool all_cu_is_cuda;
    const char *junit;
    unsigned workers;
    ARRAY(struct test_job) jobs;
    atomic_size_t next_job;
    atomic_uint next_worker;
};

static bool is_test_file(const char *path)
{
    const char *extension = path_extension(path);
    if (!equal(extension, ".hip") && !equal(extension, ".cpp") && !equal(extension, ".cc") &&
        !equal(extension, ".cxx") && !equal(extension, ".cu"))
        return false;
    /* One that cannot be read is kept, so that its job reports why. */
    struct text source = {0};
    bool is_test = file_read(path, TEST_MAX_SOURCE_SIZE, &source) || test_is_runnable(source.data);
    text_free(&source);
    return is_test;
}

static void search_folder(struct strings *files, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        die("cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *path =
            formatted("%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
        struct stat status;
        if (name[0] == '.' || equal(name, "CMakeFiles") || lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            search_folder(files, path);
        else if (is_test_file(path))
            strings_add(files, path);
    }
}

static void add_path(struct strings *files, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        die("cannot read %s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        search_folder(files, path);
    else
        strings_add(files, path);
}

static double positive_number(const char *text, const char *option)
{
    char *end;
    double number = strtod(text, &end);
    if (*end || !(number > 0 && number < 1e9))
        die("%s needs a positive number, not '%s'", option, text);
    return number;
}

static void parse_arguments(struct run *run, char **argv)
{
    for (char **next = argv + 1; *next; next++) {
        const char *word = *next, *value;
        if (asks_for_help(word)) {
            fputs(help, stdout);
            exit(0);
        } else if ((value = string_after(word, "--offload-arch="))) {
            struct strings *list =
                string_after(value, "sm_") ? &run->settings.compiler_flags : &run->archs;
            strings_add(list, list == &run->archs ? value : word);
        } else if ((value = string_after(word, "-arch="))) {
            strings_add(&run->cuda_archs, value);
            run->all_cu_is_cuda = true;
        } else if (equal(word, "--cuda")) {
            run->all_cu_is_cuda = true;
        } else if ((value = string_after(word, "--jobs=")) || (value = string_after(word, "-j"))) {
            run->workers = (unsigned)positive_number(*value || !next[1] ? value : *++next, "-j");
        } else if ((value = string_after(word, "--timeout="))) {
            run->settings.time_limit = positive_number(value, "--timeout");
        } else if ((value = string_after(word, "--junit="))) {
            run->junit = value;
        } else if (equal(word, "--check") || string_after(word, "--check=")) {
            request_checks(string_after(word, "--check=") ?: "all");
        } else if (equal(word, "--verbose")) {
            run->settings.verbose = true;
        } else if (word[0] == '-') {
            strings_add(&run->settings.compiler_flags, word);
        } else {
            add_path(&run->files, word);
        }
    }
    if (!run->files.count)
        die("no tests were found; see `rosehip test --help`");
}

static bool is_cuda_file(const struct run *run, const char *path)
{
    if (!equal(path_extension(path), ".cu"))
        return false;
    struct text source = {0};
    bool is_cuda = run->all_cu_is_cuda || (file_read(path, TEST_MAX_SOURCE_SIZE, &source) == 0 &&
                                           test_speaks_cuda(text_string(&source)));
    text_free(&source);
    return is_cuda;
}

static void add_jobs(struct run *run, const char *path)
{
    struct test_job job = {
        .settings = &run->settings, .path = path, .is_cuda = is_cuda_file(run, path)};
    const struct strings *archs = job.is_cuda ? &run->cuda_archs : &run->archs;
    for (size_t i = 0; i < archs->count; i++) {
        job.arch = archs->items[i];
        need(array_push(&run->jobs, job));
    }
}

static void *work(void *argument)
{
    struct run *run = argument;
    unsigned worker = run->next_worker++;
    for (size_t i; !scratch_interrupted() && (i = run->next_job++) < run->jobs.count;) {
        run->jobs.items[i].worker = worker;
        test_run_job(&run->jobs.items[i]);
    }
    return NULL;
}

static void run_jobs(struct run *run)
{
    if (!run->workers)
        run->workers = usable_cores();
    pthread_t threads[SCRATCH_MAX_JOBS - 1];
    size_t started = 0;
    while (started < COUNT_OF(threads) && started + 1 < run->workers &&
           started + 1 < run->jobs.count && pthread_create(&threads[started], NULL, work, run) == 0)
        started++;
    work(run);
    while (started)
        pthread_join(threads[--started], NULL);
}

int test_command(int argc, char **argv)
{
    (void)argc;
    struct run run = {
        .settings = {.time_limit = DEFAULT_TIME_LIMIT, .build_time_limit = BUILD_TIME_LIMIT}};
    parse_arguments(&run, argv);
    if (!run.archs.count)
        strings_add(&run.archs, NULL);
    if (!run.cuda_archs.count)
        strings_add(&run.cuda_archs, NULL);
    for (size_t i = 0; i < run.files.count; i++)
        add_jobs(&run, run.files.items[i]);
    scratch_start();
    run_jobs(&run);
    if (scratch_interrupted())
        return 1;

    unsigned counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < run.jobs.count; i++)
        for (size_t j = 0; j < run.jobs.items[i].results.count; j++)
            counts[run.jobs.items[i].results.items[j].verdict]++;
    if (counts[VERDICT_SKIPPED])
        printf("%u skipped\n", counts[VERDICT_SKIPPED]);
    printf("%u passed, %u failed\n", counts[VERDICT_PASSED], counts[VERDICT_FAILED]);
    if (run.junit)
        test_write_junit(run.junit, run.jobs.items, run.jobs.count);
    return counts[VERDICT_FAILED] != 0;
}
