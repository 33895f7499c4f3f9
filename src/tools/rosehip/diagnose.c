/* Tries the tools and engines that Rosehip needs of this machine, and says what is wrong. */
#include "tools/rosehip/commands.h"

#include "base/cache.h"
#include "base/engines.h"
#include "base/file.h"
#include "base/kit.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"
#include "tools/common/tool.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TRIAL_SECONDS = 120 };

static void add_problem(struct text *problems, const char *problem, const char *cure)
{
    text_printf(problems, "\nProblem:      %s\nCure:         %s\n", problem, cure);
}

struct trial {
    struct process_result result;
    bool succeeded;
    const char *line; /* the first that it printed, or else how it ended */
};

static struct trial try_command(const char *const *argv, const char *input)
{
    struct text output = {0};
    struct process_result result = scratch_run((struct process){.argv = argv,
                                                                .input = input,
                                                                .input_size = strlen(input),
                                                                .output = &output,
                                                                .errors = &output,
                                                                .time_limit = TRIAL_SECONDS},
                                               0);
    if (!output.size) {
        text_printf(&output, "%s ", argv[0]);
        process_describe(result, &output);
    }
    const char *all = text_string(&output), *line = strstr(all, "error: ") ?: all;
    while (line > all && line[-1] != '\n')
        line--;
    return (struct trial){result, process_succeeded(result),
                          formatted("%.*s", (int)strcspn(line, "\n"), line)};
}

#define TRY(input, ...) try_command((const char *const[]){__VA_ARGS__, NULL}, input)

static const char *llvm_cure(void)
{
    return file_exists(installed(PREFIX_KIT)) ? "install Rosehip again: its kit is damaged"
                                              : KIT_CURE;
}

/* Returns whether the program, which is one of LLVM's, starts and has our version. */
static bool check_version(struct text *problems, const char *label, const char *program)
{
    struct trial trial = TRY("", program, "--version");
    const char *number = strpbrk(trial.line, "0123456789");
    if (!trial.succeeded || !number) {
        add_problem(problems, formatted("%s does not work: %s", label, trial.line), llvm_cure());
        return false;
    }
    number = formatted("%.*s", (int)strspn(number, "0123456789."), number);
    printf("%-14s%s (%s)\n", formatted("%s:", label), number, program);
    bool matches = string_after(number, ROSEHIP_LLVM_TEXT ".");
    if (!matches)
        add_problem(problems, formatted("%s has version %s, not %d", label, number, ROSEHIP_LLVM),
                    llvm_cure());
    return matches;
}

static void check_kernel_compiler(struct text *problems)
{
    struct trial trial = TRY("_Z1fv", installed(PREFIX_KERNEL_COMPILER), "demangle");
    if (!trial.succeeded)
        add_problem(problems, formatted("kernels cannot be compiled: %s", trial.line), llvm_cure());
}

static void check_host_toolchain(struct text *problems)
{
    static const char source[] =
        "#include <cstdio>\n"
        "#include <new>\n"
        "int main() { delete new int; std::printf(\"GCC %d's\\n\", _GLIBCXX_RELEASE); }\n";
    const char *program = scratch_path("trial");
    struct trial built = TRY(source, installed(PREFIX_CLANG), "-x", "c++", "-", "-o", program);
    if (!built.succeeded) {
        add_problem(problems, formatted("a C++ program cannot be built: %s", built.line),
                    "install g++, or put the g++ of a loaded module in PATH");
        return;
    }
    struct trial ran = TRY("", program);
    if (ran.succeeded)
        printf("C++ library:  %s\n", ran.line);
    else if (ran.result.end == PROCESS_NOT_STARTED)
        add_problem(problems, formatted("`rosehip test` cannot run what it builds: %s", ran.line),
                    "set TMPDIR to a folder that is not mounted noexec");
    else
        add_problem(problems, formatted("a C++ program does not run: %s", ran.line),
                    "put the libraries of the g++ in PATH in LD_LIBRARY_PATH");
}

static void *open_engine(const char *path, void *unused)
{
    (void)unused;
    return engine_open_file(path, RTLD_LAZY | RTLD_LOCAL);
}

/* Few programs need them all, so they are listed apart from the problems. */
static void check_engines(bool on_nvidia)
{
    enum engine_id first = on_nvidia ? FIRST_NVIDIA_ENGINE : 0;
    for (enum engine_id id = first; id < (on_nvidia ? ENGINE_COUNT : FIRST_NVIDIA_ENGINE); id++) {
        const struct known_engine *engine = &known_engines[id];
        struct text reason = {0};
        printf("%-14s%s, for %s", id == first ? "Engines:" : "", engine->name, engine->users);
        if (!engine_search(id, open_engine, NULL, &reason))
            printf(", is missing (%s). It comes with %s", text_string(&reason), engine->source);
        putchar('\n');
    }
}

static bool are_one_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static void check_shadow(struct text *problems, const char *variable, const char *ours)
{
    const char *found = find_in_path(variable, path_name(ours));
    if (found && !are_one_file(found, ours))
        add_problem(problems,
                    formatted("%s leads to %s, which is not this Rosehip's", variable, found),
                    formatted("put %s first in %s", folder_of(ours), variable));
}

static void check_environment(struct text *problems)
{
    static const char *const prefixes[] = {"ROCM_PATH", "HIP_PATH"};
    if (!find_in_path("PATH", "hipcc"))
        add_problem(problems, "there is no hipcc in PATH",
                    formatted("add %s to PATH", installed("bin")));
    check_shadow(problems, "PATH", installed(PREFIX_HIPCC));
    check_shadow(problems, "LD_LIBRARY_PATH", installed("lib/librosehip.so"));
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const char *folder = getenv(prefixes[i]);
        if (folder && *folder && !are_one_file(folder, installed("")))
            add_problem(problems, formatted("%s leads builds to %s", prefixes[i], folder),
                        formatted("unset it, or set it to %s", installed("")));
    }
    if (!find_in_path("PATH", "addr2line"))
        add_problem(problems, "there is no addr2line, so the checker cannot name the host's lines",
                    "install binutils");
    if (!cache_is_usable())
        add_problem(problems, "the cache cannot be used, so each run compiles its kernels again",
                    "set ROSEHIP_CACHE_DIR to a folder that you own and only you can write");
}

void diagnose(bool on_nvidia)
{
    struct text problems = {0};
    scratch_start();
    bool has_clang = check_version(&problems, "Clang", kit_clang());
    bool has_linker = check_version(&problems, "lld", kit_linker());
    check_kernel_compiler(&problems);
    if (has_clang && has_linker)
        check_host_toolchain(&problems);
    check_engines(on_nvidia);
    check_environment(&problems);
    fputs(problems.size ? text_string(&problems) : "\nNo problem was found.\n", stdout);
}
