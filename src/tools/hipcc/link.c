/* The last step: a program, a shared library or a static one. */
#include "tools/hipcc/hipcc.h"

#include "base/arch.h"
#include "base/file.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"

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
           !options->static_library;
}

/* Returns an object with what the link must add to the user's inputs, or NULL. */
static const char *make_glue(const struct options *options)
{
    struct text assembly = {0};
    link_device_code(options, &assembly);
    if (records_arch(options))
        text_printf(&assembly,
                    ".section .rodata\n.weak " ARCH_PROGRAM_SYMBOL "\n"
                    ".type " ARCH_PROGRAM_SYMBOL ",%%object\n" ARCH_PROGRAM_SYMBOL ":\n"
                    ".asciz \"%s\"\n.size " ARCH_PROGRAM_SYMBOL ", .-" ARCH_PROGRAM_SYMBOL "\n",
                    options->archs.items[0]);
    if (!assembly.size)
        return NULL;
    text_add(&assembly, ".section .note.GNU-stack,\"\",%progbits\n");
    need(!assembly.failed);

    const char *object = scratch_path("rosehip_glue.o");
    struct strings command = clang_command(options);
    STRINGS_ADD(&command, "-c", "-x", "assembler", "-", "-o", object);
    run_step(options, &command,
             (struct process){.input = assembly.data, .input_size = assembly.size});
    return object;
}

static void make_static_library(const struct options *options, const char *output, const char *glue)
{
    struct strings command = {0};
    STRINGS_ADD(&command, "ar", "qcsD", "--", output);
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

void link_all(const struct options *options)
{
    const char *output = options->output ? options->output : "a.out";
    const char *glue = make_glue(options);
    if (options->static_library) {
        make_static_library(options, output, glue);
        return;
    }
    struct strings command = clang_command(options);
    const char *libraries = installed("lib");
    STRINGS_ADD(&command, "-fuse-ld=lld", "-L", libraries, "-o", output);
    strings_add_all(&command, &options->link_line);
    if (glue)
        strings_add(&command, glue);
    if (uses_hip(options) && !options->no_runtime)
        strings_add(&command, "-lamdhip64");
    if (!strings_contain(&options->link_line, "-r"))
        strings_add(&command, installed(PREFIX_HOST_BUILTINS));
    if (!options->no_runtime)
        STRINGS_ADD(&command, "-Xlinker", "-rpath", "-Xlinker", libraries);
    run_step(options, &command, (struct process){0});
}
