/* nvcc gives C and C++ sources to the host's compiler, GCC unless -ccbin names another. The host
 * code of CUDA source needs Clang, which then takes that compiler's headers and libraries. */
#include "tools/hipcc/nvcc.h"

#include "base/file.h"

#include <sys/stat.h>
#include <unistd.h>

#define USUAL_COMPILER "g++"

/* The starts of flags that tune GCC's code or messages, which Clang refuses. Link-time
 * optimisation is here because neither compiler's linker could read the other's objects. */
static const char gcc_flags[] =
    "-flto -fno-fat-lto -ffat-lto -fuse-linker-plugin -fopt-info -fipa- -fno-ipa- -ftree-loop- "
    "-ftree-vectorizer -ftree-parallelize -fno-tree-loop- -floop-nest -fgraphite -fvect-cost-model "
    "-fno-gnu-unique -fconcepts -fext-numeric-literals -fno-var-tracking -fvar-tracking "
    "-fno-lifetime-dse -flifetime-dse -fcx-fortran -fdump- -fdiagnostics-urls -fmax-errors";

bool host_compiler_keeps_to_itself(const char *flag)
{
    return starts_with_any(flag, gcc_flags);
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool can_run(const char *name)
{
    const char *path = getenv("PATH");
    if (strchr(name, '/') || !path)
        return is_program(name);
    for (char *rest = formatted("%s", path), *folder; (folder = strsep(&rest, ":"));)
        if (is_program(formatted("%s/%s", *folder ? folder : ".", name)))
            return true;
    return false;
}

/* Empty if the compiler has no answer. */
static char *ask(const char *compiler, const char *question)
{
    struct text answer = {0}, errors = {0};
    const char *const command[] = {compiler, question, NULL};
    struct process process = {.argv = command, .output = &answer, .errors = &errors};
    bool answered = process_succeeded(process_run(&process));
    return string_trim(formatted("%s", answered ? text_string(&answer) : ""));
}

/* MPI's wrappers show the compiler that they would run, and then its flags. */
static void add_wrapper_flags(const char *wrapper, struct strings *flags)
{
    struct strings words = {0};
    strings_add_words(&words, ask(wrapper, "-show"));
    if (words.count)
        strings_add_array(flags, words.items + 1, words.count - 1);
}

/* Clang would take the newest GCC's C++ library. A GCC that is installed for C alone has none. */
static const char *find_installation(const char *compiler)
{
    const char *library = ask(compiler, "-print-libgcc-file-name"), *folder = folder_of(library);
    bool is_whole = file_exists(formatted("%s/crtbegin.o", folder)) &&
                    file_exists(formatted("%s/libstdc++.so", folder));
    return library[0] == '/' && is_whole ? folder : NULL;
}

void host_compiler_find(struct options *options, const char *given, struct strings *flags)
{
    if (!given || !*given) {
        options->nvcc.host_compiler = can_run(USUAL_COMPILER) ? USUAL_COMPILER : NULL;
        return;
    }
    const char *within = formatted("%s/" USUAL_COMPILER, given);
    const char *compiler = is_program(within) ? within : given;
    if (!can_run(compiler))
        die("cannot find the host compiler '%s' that -ccbin names", given);
    options->nvcc.host_compiler = compiler;
    options->nvcc.gcc_folder = find_installation(compiler);
    if (string_after(path_name(compiler), "mpi"))
        add_wrapper_flags(compiler, flags);
}
