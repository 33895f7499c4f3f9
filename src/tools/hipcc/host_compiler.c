/* nvcc gives C and C++ sources to the host's compiler, GCC unless -ccbin names another. The host
 * code of CUDA and HIP source needs Clang, which takes that compiler's headers and libraries. */
#include "tools/hipcc/nvcc.h"

#include "base/file.h"
#include "base/kit.h"
#include "base/machine/machine.h"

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
    const char *path = strchr(name, '/') ? name : find_in_path("PATH", name);
    return path && is_program(path);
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

static bool has_cxx_library(const char *compiler, const char *folder)
{
    return file_exists(formatted("%s/libstdc++.so", folder)) ||
           ask(compiler, "-print-file-name=libstdc++.so")[0] == '/';
}

/* Clang would take the newest GCC in /usr, though one that is installed for C alone has no C++
 * library, and a cluster's module lies elsewhere. */
static void take_installation(struct options *options, const char *compiler)
{
    const char *library = ask(compiler, "-print-libgcc-file-name"), *folder = folder_of(library);
    bool is_ours = strstr(folder, formatted("/%s", machine_family()));
    if (library[0] == '/' && is_ours && file_exists(formatted("%s/crtbegin.o", folder)) &&
        has_cxx_library(compiler, folder))
        strings_add(&options->gcc_flags, formatted("--gcc-install-dir=%s", folder));
}

static bool chooses_gcc(const struct strings *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (starts_with_any(flags->items[i], "--gcc- --sysroot --target -target --config"))
            return true;
    return false;
}

/* A g++ with a C library of its own, as conda's, suits only a Rosehip whose kit it is in. */
void host_compiler_follow(struct options *options)
{
    bool has_work = options->inputs.count || options->libraries.count;
    if (!has_work || options->nvcc.names_compiler || chooses_gcc(&options->compile_flags) ||
        chooses_gcc(&options->link_line))
        return;
    const char *of_kit = kit_program(USUAL_COMPILER), *compiler = of_kit ?: USUAL_COMPILER;
    const char *root = ask(compiler, "-print-sysroot");
    bool has_own_root = *root && !equal(root, "/");
    if (has_own_root && !of_kit)
        return;
    take_installation(options, compiler);
    if (has_own_root)
        strings_add(&options->gcc_flags, formatted("--sysroot=%s", root));
}

void host_compiler_find(struct options *options, const char *given, struct strings *flags)
{
    if (!given || !*given) {
        const char *usual = kit_program(USUAL_COMPILER) ?: USUAL_COMPILER;
        options->nvcc.host_compiler = can_run(usual) ? usual : NULL;
        return;
    }
    const char *within = formatted("%s/" USUAL_COMPILER, given);
    const char *compiler = is_program(within) ? within : given;
    if (!can_run(compiler))
        die("cannot find the host compiler '%s' that -ccbin names", given);
    options->nvcc.host_compiler = compiler;
    options->nvcc.names_compiler = true;
    take_installation(options, compiler);
    if (string_after(path_name(compiler), "mpi"))
        add_wrapper_flags(compiler, flags);
}
