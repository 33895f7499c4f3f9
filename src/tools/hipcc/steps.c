/* Running the programs that do the work, and leaving nothing half-made. */
#include "tools/hipcc/hipcc.h"

#include "base/kit.h"
#include "base/machine/machine.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *unfinished_output;

struct strings clang_command(const struct options *options)
{
    struct strings command = {0};
    /* Each run gets nearly all of the user's flags, and needs only some. */
    STRINGS_ADD(
        &command, kit_clang(), "-Qunused-arguments", formatted("--target=%s", machine_triple()),
        formatted("--rocm-path=%s", installed("")), formatted("--hip-path=%s", installed("")));
    /* Clang would look for a toolkit of NVIDIA's, and read its version. */
    if (options->as_nvcc || options->as_clang)
        strings_add(&command, formatted("--cuda-path=%s", installed(PREFIX_TOOLKIT)));
    strings_add_all(&command, &options->gcc_flags);
    if (!options->as_clang || strstr(program_invocation_short_name, "++"))
        strings_add(&command, "--driver-mode=g++");
    return command;
}

static void show_command(const struct options *options, const char *const *words)
{
    struct text line = {0};
    text_add(&line, options->as_nvcc ? NVCC_LINE_START : "");
    for (; *words; words++) {
        text_add_quoted(&line, words[0]);
        text_add(&line, words[1] ? " " : "\n");
    }
    fputs(text_string(&line), stderr);
    text_free(&line);
}

struct process_result try_step(const struct options *options, struct process process)
{
    if (options->show_commands || options->dry_run)
        show_command(options, process.argv);
    if (options->dry_run)
        return (struct process_result){.end = PROCESS_EXITED};
    fflush(stdout);
    return scratch_run(process, 0);
}

void run_step(const struct options *options, const struct strings *command, struct process process)
{
    process.argv = command->items;
    require_success(command, try_step(options, process));
}

void require_success(const struct strings *command, struct process_result result)
{
    if (process_succeeded(result))
        return;
    if (result.end == PROCESS_EXITED || scratch_interrupted())
        exit(1);
    struct text how = {0};
    process_describe(result, &how);
    if (result.end == PROCESS_NOT_STARTED && equal(command->items[0], SYSTEM_CLANG))
        text_add(&how, " (" KIT_CURE ")");
    die("%s %s", command->items[0], text_string(&how));
}

static void remove_unfinished_output(void)
{
    struct stat status;
    if (unfinished_output && stat(unfinished_output, &status) == 0 && S_ISREG(status.st_mode))
        unlink(unfinished_output);
}

void output_begin(const struct options *options, const char *path)
{
    static bool registered;
    if (!path || equal(path, "-") || options->dry_run)
        return;
    struct stat output, input;
    bool exists = stat(path, &output) == 0 && S_ISREG(output.st_mode);
    for (size_t i = 0; exists && i < options->inputs.count; i++)
        if (stat(options->inputs.items[i].path, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            die("the output file %s is also an input", path);
    if (!registered)
        registered = atexit(remove_unfinished_output) == 0;
    unfinished_output = path;
}

void output_done(void)
{
    unfinished_output = NULL;
}
