/* Builds and runs the tests of one file, in a folder of their own. */
#include "tools/rosehip/test.h"

#include "base/file.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"
#include "tools/rosehip/hit.h"
#include "tools/rosehip/ledger.h"

#include <regex.h>
#include <time.h>

#define SUPPORT_FOLDER "share/rosehip/test"

enum { STATUS_SKIPPED = 77, HIT_STATUS_SKIPPED = 127 };

/* The loader, too, exits with 127. */
#define NOT_LOADED "error while loading shared libraries|symbol lookup error|relocation error"

/* Runs a program in the folder $0, which posix_spawn cannot do before glibc 2.29. The shell's own
 * status for a missing program would be that of a skip. */
#define RUN_IN_FOLDER                                                                              \
    "cd -- \"$0\" && { command -v -- \"$1\" > /dev/null && exec \"$@\"; echo \"there is no $1\"; " \
    "exit 1; }"

struct workspace {
    struct test_job *job;
    const char *source; /* absolute */
    const char *folder; /* where programs are built and run */
};

struct outcome {
    struct process_result result;
    const char *output;
    double seconds;
    size_t findings; /* of the checker, in any of its processes */
};

static bool matches(const char *source, const char *pattern)
{
    regex_t compiled;
    need(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE) == 0);
    bool found = regexec(&compiled, source, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static bool has_catch_cases(const char *source)
{
    return matches(source, "^[ \t]*((TEMPLATE_[A-Z_]*)?TEST_CASE[A-Z_]*|SCENARIO)[ \t]*\\(");
}

bool test_is_runnable(const char *source)
{
    return strstr(source, "HIT_START") || has_catch_cases(source) ||
           matches(source, "^[^/]*\\<main[ \t]*\\(");
}

bool test_speaks_cuda(const char *source)
{
    return matches(source, "\\<(cuda[A-Z_./]|CUDA_|__CUDA|thrust[:/]|cub[:/])") &&
           !matches(source, "\\<(hip[A-Z_/]|HIP_|__HIP|HIT_START)");
}

static struct outcome run(const struct workspace *space, const struct strings *command,
                          const char *folder, double time_limit)
{
    struct text output = {0};
    struct strings in_folder = {0};
    if (folder)
        STRINGS_ADD(&in_folder, "/bin/sh", "-c", RUN_IN_FOLDER, folder);
    strings_add_all(&in_folder, command);
    struct timespec start, end;
    const char *ledger = getenv("ROSEHIP_CHECK") ? ledger_create() : NULL;
    clock_gettime(CLOCK_MONOTONIC, &start);
    struct process_result result =
        scratch_run((struct process){.argv = in_folder.items,
                                     .environment = ledger ? ledger_environment(ledger) : NULL,
                                     .input = "",
                                     .output = &output,
                                     .errors = &output,
                                     .time_limit = time_limit},
                    space->job->worker);
    clock_gettime(CLOCK_MONOTONIC, &end);
    for (char *c = output.data; c && (c = memchr(c, 0, output.data + output.size - c));)
        *c = ' ';
    return (struct outcome){result, text_string(&output),
                            (double)(end.tv_sec - start.tv_sec) +
                                (double)(end.tv_nsec - start.tv_nsec) * 1e-9,
                            ledger ? ledger_close(ledger).findings : 0};
}

static struct outcome run_program(const struct workspace *space, const struct strings *command)
{
    return run(space, command, space->folder, space->job->settings->time_limit);
}

static void record(const struct workspace *space, struct test_result result)
{
    if (scratch_interrupted())
        return;
    if (!result.output)
        result.output = "";
    test_report(space->job, &result);
    need(array_push(&space->job->results, result));
}

/* `subject` is what ran. */
static struct test_result judge(const char *name, const char *subject, struct outcome outcome)
{
    struct test_result result = {name, VERDICT_PASSED, NULL, outcome.output, outcome.seconds};
    if (!process_succeeded(outcome.result)) {
        struct text reason = {0};
        text_printf(&reason, "%s ", subject);
        process_describe(outcome.result, &reason);
        result.verdict = VERDICT_FAILED;
        result.reason = text_string(&reason);
    } else if (outcome.findings) {
        result.verdict = VERDICT_FAILED;
        result.reason = "the checker had findings";
    }
    return result;
}

static void skip_if(struct test_result *result, bool asked)
{
    if (asked) {
        result->verdict = VERDICT_SKIPPED;
        result->reason = "the test asked to be skipped";
    }
}

/* And had no finding. */
static bool exited_with(struct outcome outcome, int status)
{
    return !outcome.findings && outcome.result.end == PROCESS_EXITED &&
           outcome.result.code == status;
}

/* The nearest folder above the source that holds `relative`, or NULL. */
static const char *find_above(const struct workspace *space, const char *relative)
{
    for (const char *folder = folder_of(space->source);; folder = folder_of(folder)) {
        if (file_exists(formatted("%s/%s", folder, relative)))
            return folder;
        if (equal(folder, "/"))
            return NULL;
    }
}

/* The test's own tree comes before the support files that Rosehip has. */
static struct strings compiler_command(const struct workspace *space)
{
    struct strings command = {0};
    bool is_cuda = space->job->is_cuda;
    strings_add(&command, installed(is_cuda ? PREFIX_NVCC : PREFIX_HIPCC));
    if (is_cuda)
        strings_add(&command, "-forward-unknown-to-host-compiler");
    if (space->job->arch)
        strings_add(&command,
                    formatted(is_cuda ? "-arch=%s" : "--offload-arch=%s", space->job->arch));
    strings_add_all(&command, &space->job->settings->compiler_flags);
    const char *own = find_above(space, "test_common.h");
    if (own)
        STRINGS_ADD(&command, "-I", own);
    STRINGS_ADD(&command, "-I", folder_of(space->source), "-idirafter", installed(SUPPORT_FOLDER));
    return command;
}

/* Builds in the user's folder, which their flags may be relative to. */
static struct outcome build(const struct workspace *space, struct strings *command,
                            const char *target)
{
    STRINGS_ADD(command, "-o", formatted("%s/%s", space->folder, path_name(target)));
    return run(space, command, NULL, space->job->settings->build_time_limit);
}

/* Builds the source with `more` arguments, and leaves `program` ready to run it. */
static bool build_source(const struct workspace *space, const struct strings *more,
                         struct strings *program)
{
    struct strings command = compiler_command(space);
    const char *stem = stem_of(space->source);
    strings_add(&command, space->source);
    strings_add_all(&command, more);
    struct test_result built = judge(space->job->path, "the build", build(space, &command, stem));
    if (built.verdict == VERDICT_FAILED)
        record(space, built);
    strings_add(program, formatted("%s/%s", space->folder, stem));
    return built.verdict != VERDICT_FAILED;
}

static void run_plain_file(const struct workspace *space)
{
    struct strings program = {0};
    if (!build_source(space, &(struct strings){0}, &program))
        return;
    struct outcome outcome = run_program(space, &program);
    struct test_result result = judge(space->job->path, "it", outcome);
    skip_if(&result, exited_with(outcome, STATUS_SKIPPED));
    record(space, result);
}

/* A checkout of hip-tests has its own headers, Catch2 and main. */
static struct strings catch_arguments(const struct workspace *space)
{
    struct strings arguments = {0};
    const char *tree = find_above(space, "include/hip_test_common.hh");
    if (tree)
        STRINGS_ADD(&arguments, "-I", formatted("%s/include", tree));
    const char *main_file = tree ? formatted("%s/hipTestMain/standalone_main.cc", tree) : NULL;
    if (main_file && file_exists(main_file))
        STRINGS_ADD(&arguments, "-I", formatted("%s/external/Catch2", tree), "-I",
                    formatted("%s/external/picojson", tree), "-x", "c++", main_file,
                    formatted("%s/hipTestMain/hip_test_context.cc", tree),
                    formatted("%s/hipTestMain/hip_test_features.cc", tree));
    else
        test_add_catch(space->job, &arguments);
    return arguments;
}

/* Catch2 lists a name that starts with # in quotes, and reads patterns on its command line. */
static const char *catch_pattern(const char *name)
{
    struct text pattern = {0};
    size_t quote = string_after(name, "\"#") != NULL;
    for (size_t i = quote; i + quote < strlen(name); i++)
        text_printf(&pattern, "%s%c", strchr("\\,[]\"~*", name[i]) ? "\\" : "", name[i]);
    return text_string(&pattern);
}

/* Each case has a process of its own, so that one crash does not hide the others. */
static void run_catch_file(const struct workspace *space)
{
    struct strings arguments = catch_arguments(space), command = {0};
    if (!build_source(space, &arguments, &command))
        return;
    strings_add(&command, "--list-test-names-only"); /* exits with the number of names */
    struct outcome listing = run_program(space, &command);
    if (listing.result.end != PROCESS_EXITED || !*listing.output) {
        struct test_result result = judge(space->job->path, "listing its cases", listing);
        skip_if(&result, result.verdict == VERDICT_PASSED);
        record(space, result);
        return;
    }
    STRINGS_ADD(&command, "--warn", "NoTests");
    char *rest = formatted("%s", listing.output);
    for (const char *name; (name = strsep(&rest, "\n")) && *name;) {
        command.items[1] = catch_pattern(name);
        struct outcome outcome = run_program(space, &command);
        struct test_result result =
            judge(formatted("%s: %s", space->job->path, name), "it", outcome);
        skip_if(&result, !result.reason && strstr(outcome.output, "HIP_SKIP_THIS_TEST"));
        record(space, result);
    }
}

/* Fills in a directive's placeholders. Those for a shell command are quoted. */
static const char *substitute(const struct workspace *space, const char *word, bool for_shell)
{
    const char *const values[][2] = {
        {"%hip-path", installed("")},
        {"%rocm-path", installed("")},
        {"%hc", installed(PREFIX_HIPCC)},
        {"%cxx", "c++"},
        {"%cc", "cc"},
        {"%S", folder_of(space->source)},
        {"%T", space->folder},
        {"%s", path_name(space->source)},
        {"%t", stem_of(space->source)},
    };
    struct text text = {0};
    while (*word) {
        size_t i = 0;
        while (i < COUNT_OF(values) && !string_after(word, values[i][0]))
            i++;
        if (i == COUNT_OF(values)) {
            text_append(&text, word++, 1);
            continue;
        }
        (for_shell ? text_add_quoted : text_add)(&text, values[i][1]);
        if (for_shell && equal(values[i][0], "%hc") && space->job->arch) {
            text_add(&text, " --offload-arch=");
            text_add_quoted(&text, space->job->arch);
        }
        word += strlen(values[i][0]);
    }
    return text_string(&text);
}

static struct outcome build_directive(const struct workspace *space,
                                      const struct hit_directive *directive)
{
    struct strings command = {0};
    if (directive->kind == HIT_BUILD_COMMAND) {
        struct text line = {0};
        for (size_t i = 0; i < directive->words.count; i++)
            text_printf(&line, "%s ", substitute(space, directive->words.items[i], true));
        STRINGS_ADD(&command, "sh", "-c", text_string(&line));
        return run(space, &command, space->folder, space->job->settings->build_time_limit);
    }
    command = compiler_command(space);
    for (size_t i = 0; i < directive->words.count; i++) {
        const char *name = substitute(space, directive->words.items[i], false);
        const char *path = formatted("%s/%s", folder_of(space->source), name);
        if (!file_exists(path) && equal(path_name(path), "test_common.cpp"))
            path = installed(SUPPORT_FOLDER "/test_common.cpp");
        strings_add(&command, name[0] == '-' || name[0] == '/' ? name : path);
    }
    for (size_t i = 0; i < directive->flags.count; i++)
        strings_add(&command, substitute(space, directive->flags.items[i], false));
    return build(space, &command, substitute(space, directive->target, false));
}

static struct test_result run_directive(const struct workspace *space,
                                        const struct hit_directive *directive, const char *name)
{
    struct strings command = {0};
    const char *target = path_name(substitute(space, directive->target, false));
    strings_add(&command, formatted("%s/%s", space->folder, target));
    for (size_t i = 0; i < directive->words.count; i++)
        strings_add(&command, substitute(space, directive->words.items[i], false));
    struct outcome outcome = run_program(space, &command);
    struct test_result result = judge(name, "it", outcome);
    if (result.verdict == VERDICT_PASSED && !strstr(outcome.output, "PASSED")) {
        result.verdict = VERDICT_FAILED;
        result.reason = "it did not print PASSED";
    }
    skip_if(&result,
            exited_with(outcome, HIT_STATUS_SKIPPED) && !matches(outcome.output, NOT_LOADED));
    return result;
}

static const char *directive_name(const struct workspace *space,
                                  const struct hit_directive *directive)
{
    struct text name = {0};
    text_add(&name, space->job->path);
    if (directive->name)
        text_printf(&name, ": %s", substitute(space, directive->name, false));
    else if (!equal(directive->target, "%t"))
        text_printf(&name, ": %s", substitute(space, directive->target, false));
    for (size_t i = 0;
         directive->kind == HIT_TEST && !directive->name && i < directive->words.count; i++)
        text_printf(&name, " %s", directive->words.items[i]);
    return text_string(&name);
}

/* A build counts by itself when it fails, and when the file has nothing to run. */
static void run_hit_file(const struct workspace *space, const struct hit_block *block)
{
    const struct hit_directive *first = block->directives.items;
    const struct hit_directive *end = first + block->directives.count;
    struct strings built = {0}, excluded = {0}, broken = {0};
    bool has_tests = false;
    for (const struct hit_directive *directive = first; directive < end; directive++)
        has_tests |= directive->kind == HIT_TEST;

    for (const struct hit_directive *directive = first; directive < end; directive++) {
        if (directive->kind == HIT_TEST)
            continue;
        struct test_result result = {directive_name(space, directive), VERDICT_SKIPPED,
                                     "excluded on this platform", NULL, 0};
        if (!directive->excluded)
            result = judge(result.name, "the build", build_directive(space, directive));
        struct strings *lists[] = {&built, &broken, &excluded};
        strings_add(lists[result.verdict], directive->target);
        if (result.verdict == VERDICT_FAILED || !has_tests)
            record(space, result);
    }
    for (const struct hit_directive *directive = first; directive < end; directive++) {
        if (directive->kind != HIT_TEST || strings_contain(&broken, directive->target))
            continue;
        const char *name = directive_name(space, directive);
        if (directive->excluded || (strings_contain(&excluded, directive->target) &&
                                    !strings_contain(&built, directive->target)))
            record(space, (struct test_result){name, VERDICT_SKIPPED, "excluded on this platform",
                                               NULL, 0});
        else
            record(space, run_directive(space, directive, name));
    }
}

void test_run_job(struct test_job *job)
{
    struct workspace space = {job, realpath(job->path, NULL), NULL};
    struct text source = {0};
    struct hit_block block = {0};
    const char *folder = scratch_path("test");
    int error = file_read(job->path, TEST_MAX_SOURCE_SIZE, &source);
    if (!error)
        error = folder_create(folder, 0700);
    space.folder = realpath(folder, NULL);
    if (!error)
        hit_parse(source.data, &block);

    if (error || block.error) {
        const char *reason =
            error ? strerror(error) : formatted("line %u: %s", block.error_line, block.error);
        record(&space, (struct test_result){job->path, VERDICT_FAILED, reason, NULL, 0});
    } else if (block.directives.count) {
        run_hit_file(&space, &block);
    } else if (has_catch_cases(without_bom(source.data))) {
        run_catch_file(&space);
    } else {
        run_plain_file(&space);
    }
    folder_remove(folder);
    hit_free(&block);
    text_free(&source);
}
