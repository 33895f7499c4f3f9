/* The last step: a program, a shared library or a static one. */
#include "tools/hipcc/hipcc.h"

#include "base/arch.h"
#include "base/file.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"
#include "tools/hipcc/nvcc.h"

#include <unistd.h>

static bool uses_hip(const struct options *options)
{
    bool uses = !options->as_clang || options->hip_link || options->relocatable;
    for (size_t i = 0; i < options->inputs.count; i++)
        uses |=
            options->inputs.items[i].language && equal(options->inputs.items[i].language, "hip");
    return uses;
}

/* A program without kernels has no bundle to tell the runtime its arch. A library gets no such
 * record: the runtime would bind to it, and it could then never be unloaded. */
static bool records_arch(const struct options *options)
{
    return options->archs.count && !options->not_a_program && !options->no_runtime &&
           !options->static_library && !options->nvcc.only_device_link;
}

/* nvcc leaves the device code of a static library for a later link. */
static bool links_device_code(const struct options *options)
{
    bool is_left = options->as_nvcc && options->static_library && !options->nvcc.only_device_link;
    return !is_left && !options->nvcc.no_device_link;
}

static struct glue write_glue(const struct options *options)
{
    struct glue glue = {0};
    if (links_device_code(options))
        link_device_code(options, &glue);
    if (records_arch(options))
        text_printf(&glue.assembly,
                    ".section .rodata\n.weak " ARCH_PROGRAM_SYMBOL "\n"
                    ".type " ARCH_PROGRAM_SYMBOL ",%%object\n" ARCH_PROGRAM_SYMBOL ":\n"
                    ".asciz \"%s\"\n.size " ARCH_PROGRAM_SYMBOL ", .-" ARCH_PROGRAM_SYMBOL "\n",
                    options->archs.items[0]);
    return glue;
}

static void compile_glue(const struct options *options, const struct glue *glue, const char *object)
{
    struct text source = {0};
    text_add(&source, "__asm__(\"");
    for (const char *c = text_string(&glue->assembly); *c; c++)
        text_printf(&source, "\\%03o", (unsigned char)*c);
    text_printf(&source, ".text\");\n%s", text_string(&glue->code));
    need(!source.failed && !glue->assembly.failed && !glue->code.failed);

    struct strings command = clang_command(options);
    STRINGS_ADD(&command, "-c", "-fPIC", "-fvisibility=hidden", "-x", "c", "-", "-o", object);
    run_step(options, &command, (struct process){.input = source.data, .input_size = source.size});
    text_free(&source);
}

static void make_static_library(const struct options *options, const char *glue)
{
    const char *output = options_program(options), *archiver = options->nvcc.archiver;
    struct strings command = {0};
    STRINGS_ADD(&command, archiver ? archiver : "ar", "qcsD", "--", output);
    for (size_t i = 0; i < options->inputs.count; i++) {
        const char *member = options->link_line.items[options->inputs.items[i].link_slot];
        if (*member && !equal(path_extension(member), ".a"))
            strings_add(&command, member);
    }
    if (glue)
        strings_add(&command, glue);
    if (!options->dry_run)
        unlink(output);
    run_step(options, &command, (struct process){0});
}

static bool is_gcc_openmp(const char *word)
{
    return equal(word, "-lgomp") || string_after(path_name(word), "libgomp.");
}

/* With both runtimes in a program, each would count threads of its own. LLVM's serves GCC's code
 * too, so it takes the other's place. */
static struct strings with_one_openmp(const struct strings *link_line)
{
    struct strings words = {0};
    for (size_t i = 0; i < link_line->count; i++) {
        bool is_value = i && options_flag_takes_value(link_line->items[i - 1]);
        bool yields = !is_value && is_gcc_openmp(link_line->items[i]);
        strings_add(&words, yields ? "-fopenmp" : link_line->items[i]);
    }
    return words;
}

static struct strings link_command(const struct options *options, const struct strings *link_line,
                                   const char *glue)
{
    struct strings command = clang_command(options);
    const char *libraries = installed("lib");
    STRINGS_ADD(&command, "-fuse-ld=lld", "-L", libraries, "-o", options_program(options));
    strings_add_all(&command, link_line);
    if (glue)
        strings_add(&command, glue);
    if (uses_hip(options) && !options->no_runtime)
        strings_add(&command, "-lamdhip64");
    if (!options->as_clang && !strings_contain(link_line, "-r"))
        STRINGS_ADD(&command, USUAL_LIBRARIES);
    if (!strings_contain(link_line, "-r"))
        strings_add(&command, installed(PREFIX_HOST_BUILTINS));
    if (!options->no_runtime)
        STRINGS_ADD(&command, "-Xlinker", "-rpath", "-Xlinker", libraries);
    return command;
}

void link_all(const struct options *options)
{
    struct glue glue = write_glue(options);
    if (options->nvcc.only_device_link && !options->static_library) {
        compile_glue(options, &glue, options_program(options));
        return;
    }
    const char *object = glue.assembly.size ? scratch_path("rosehip_glue.o") : NULL;
    if (object)
        compile_glue(options, &glue, object);
    if (options->static_library) {
        make_static_library(options, object);
        return;
    }
    struct strings link_line =
        glue.needs_llvm_openmp ? with_one_openmp(&options->link_line) : options->link_line;
    struct strings command = options->as_nvcc ? toolkit_link_command(options, object)
                                              : link_command(options, &link_line, object);
    run_step(options, &command, (struct process){0});
}
