#include "tools/hipcc/hipcc.h"

#include "base/arch.h"
#include "base/prefix.h"
#include "base/tie.h"
#include "tools/common/scratch.h"
#include "tools/common/version.h"
#include "tools/hipcc/nvcc.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const char help[] =
    "Usage: hipcc [options] FILE...\n"
    "Compiles and links HIP programs for Rosehip. Sources ending in .hip, .cu, .cpp, .cc\n"
    "and .cxx are HIP, those in .c are C, and objects and libraries are linked.\n"
    "\n"
    "  -o FILE                  Write the result to FILE\n"
    "  -c, -S, -E               Stop at an object, at assembly, or after preprocessing\n"
    "  -x LANGUAGE              Read the sources that follow as hip, c or c++\n"
    "  --offload-arch=gfxNNN    The AMD chip to behave as; may be repeated (" ARCH_DEFAULT ")\n"
    "  --offload-arch=sm_NN     Also embed PTX for that NVIDIA GPU\n"
    "  --genco                  Make a code object for hipModuleLoad\n"
    "  -fgpu-rdc                Let device code use functions and variables of other files\n"
    "  --emit-static-lib        Make a static library\n"
    "  --offload-host-only      Compile the host code alone\n"
    "  --offload-device-only    Compile the device code alone\n"
    "  --save-temps             Keep the device bitcode and the bundle\n"
    "  @FILE                    Read more arguments from FILE\n"
    "  -###                     Show the commands without running them\n"
    "  --version                Show the versions of HIP, Rosehip and Clang\n"
    "\n"
    "Other options go to Clang. With no -O, hipcc uses -O3. See also `man hipcc`.\n";

/* Leaves questions such as --version and -print-targets to Clang. */
static void answer_query(const struct options *options)
{
    if (options->wants_version && !options->as_clang)
        printf("HIP version: " HIP_VERSION_TEXT "\nRosehip version: " ROSEHIP_VERSION "\n");
    struct strings command = clang_command(options);
    strings_add_all(&command, &options->link_line);
    run_step(options, &command, (struct process){0});
}

static const char *default_output(const struct options *options, const struct input *input)
{
    const char *stem = stem_of(input->path);
    if (options->stage == STAGE_SYNTAX || options->stage == STAGE_PREPROCESS)
        return NULL;
    if (string_ends_with(input->language, "-header"))
        return formatted("%s.pch", input->path);
    if (options->as_nvcc)
        return options_place(
            options, formatted(options->sides == SIDES_DEVICE ? "%s.fatbin" : "%s.o", stem));
    if (options->sides == SIDES_DEVICE && options->stage == STAGE_OBJECT && !options->emit_llvm)
        return formatted("%s-hip-amdgcn-amd-amdhsa.hipfb", stem);
    if (options->sides == SIDES_DEVICE)
        stem = formatted("%s-hip-amdgcn-amd-amdhsa-%s", stem, options_archs(options).items[0]);
    if (options->stage == STAGE_ASSEMBLY)
        return formatted("%s.%s", stem, options->emit_llvm ? "ll" : "s");
    return formatted("%s.%s", stem, options->emit_llvm ? "bc" : "o");
}

static size_t check_inputs(const struct options *options)
{
    size_t sources = 0;
    for (size_t i = 0; i < options->inputs.count; i++) {
        const struct input *input = &options->inputs.items[i];
        if (!equal(input->path, "-") && access(input->path, R_OK) != 0)
            die("cannot read %s: %s", input->path, strerror(errno));
        sources += input->language != NULL;
    }
    return sources;
}

static void compile_each(const struct options *options, size_t sources)
{
    if (!sources)
        die("no source files (use -x for a source with an unusual name)");
    if (sources > 1 && options->output)
        die("-o names one file, but there are %zu sources and no link", sources);
    for (size_t i = 0; i < options->inputs.count; i++) {
        const struct input *input = &options->inputs.items[i];
        if (!input->language)
            continue;
        const char *output = options->output ? options->output : default_output(options, input);
        output_begin(options, options->stage == STAGE_SYNTAX ? NULL : output);
        compile(options, input, output);
        output_done();
    }
}

static void compile_and_link(struct options *options)
{
    output_begin(options, options_program(options));
    for (size_t i = 0; i < options->inputs.count; i++) {
        const struct input *input = &options->inputs.items[i];
        if (!input->language)
            continue;
        bool is_header = string_ends_with(input->language, "-header");
        const char *object = scratch_path(formatted("%.200s.o", stem_of(input->path)));
        /* Makefiles often pass a target's headers along with its sources. */
        if (!is_header)
            compile(options, input, object);
        options->link_line.items[input->link_slot] = is_header ? "" : object;
    }
    link_all(options);
    output_done();
}

static void build(struct options *options)
{
    size_t sources = check_inputs(options);
    if (options->stage == STAGE_LINK)
        compile_and_link(options);
    else
        compile_each(options, sources);
}

/* nvcc's -run. The program takes this process's place, so its status and signals are the user's. */
static void run_program(const struct options *options)
{
    const char *path = options_program(options);
    struct strings command = {0};
    strings_add(&command, strchr(path, '/') ? path : formatted("./%s", path));
    strings_add_all(&command, &options->nvcc.run_arguments);
    scratch_remove();
    execv(command.items[0], (char *const *)command.items);
    die("cannot run %s: %s", path, strerror(errno));
}

static void act_as_nvcc(struct options *options)
{
    if (nvcc_answer(options))
        return;
    if (options->show_commands || options->dry_run)
        nvcc_show_settings(options);
    if (!options->inputs.count && !options->libraries.count)
        die("no input files; see nvcc --help");
    build(options);
    if (options->nvcc.runs && options->stage == STAGE_LINK && !options->dry_run)
        run_program(options);
}

int main(int argc, char **argv)
{
    tie_to_program();
    struct options options;
    options_parse(&options, argc, argv);
    scratch_start();
    if (options.as_nvcc)
        act_as_nvcc(&options);
    else if (options.wants_help)
        fputs(help, stdout);
    else if (options.wants_version || options.has_query ||
             (options.verbose && !options.inputs.count && !options.libraries.count))
        answer_query(&options);
    else
        build(&options);
    return 0;
}
