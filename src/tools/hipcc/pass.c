/* Makes the command for one pass over a source, and runs it. */
#include "tools/hipcc/job.h"

#include "base/arch.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/machine/machine.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"
#include "tools/hipcc/nvcc.h"
#include "tools/hipcc/precompiled.h"

#include <stdio.h>
#include <unistd.h>

struct run {
    struct strings command;
    struct text input, diagnostics;
    struct process_result result;
};

const char *pass_unit_id(const struct job *job)
{
    struct hash hash = hash_of(job->source.data, job->source.size);
    char *path = realpath(job->input->path, NULL), hex[HASH_HEX_SIZE];
    hash_add_string(&hash, path ? path : job->input->path);
    for (size_t i = 0; i < job->options->compile_flags.count; i++)
        hash_add_string(&hash, job->options->compile_flags.items[i]);
    free(path);
    hash_hex(hash, hex);
    return formatted("%s", hex);
}

static void add_hip_flags(const char *arch, struct strings *command)
{
    unsigned wave_size = arch_find(arch)->wave_size;
    STRINGS_ADD(command, formatted("--offload-arch=%s", arch),
                formatted("-D__AMDGCN_WAVEFRONT_SIZE=%u", wave_size),
                formatted("-D__AMDGCN_WAVEFRONT_SIZE__=%u", wave_size));
}

static void add_gpu_flags(const struct job *job, const struct pass *pass, struct strings *command)
{
    if (job->options->as_nvcc)
        nvcc_add_source_flags(job->options, pass->arch, command);
    else
        add_hip_flags(pass->arch, command);
    strings_add_words(command, MACHINE_SOURCE_FLAGS);
    STRINGS_ADD(command, "-nogpulib", "--no-offload-new-driver");
    if (job->options->relocatable)
        strings_add(command, "-fgpu-rdc");
    if (pass->side == SIDES_DEVICE)
        STRINGS_ADD(command, "--offload-device-only", "--no-gpu-bundle-output");
    else
        strings_add(command, "--offload-host-only");
}

static struct strings compiler_command(const struct job *job, const struct pass *pass)
{
    struct strings command = {0};
    if (flags_are_for_host_compiler(job, pass)) {
        strings_add(&command, job->options->nvcc.host_compiler);
        return command;
    }
    command = clang_command(job->options);
    if (isatty(STDERR_FILENO))
        strings_add(&command, "-fcolor-diagnostics");
    return command;
}

/* `is_text` says that the source has been preprocessed. */
static struct strings start_command(const struct job *job, const struct pass *pass,
                                    const struct strings *user_flags, bool is_text)
{
    bool as_nvcc = job->options->as_nvcc;
    struct strings command = compiler_command(job, pass);
    /* Before the user's folders of this kind, which may hold ROCm's or NVIDIA's headers. */
    STRINGS_ADD(&command, "-isystem", installed(as_nvcc ? PREFIX_TOOLKIT "/include" : "include"));
    if (pass->arch)
        add_gpu_flags(job, pass, &command);
    if (as_nvcc)
        nvcc_add_macros(&command);
    if (as_nvcc && pass->arch && !is_text)
        STRINGS_ADD(&command, "-include", installed(PREFIX_TOOLKIT "/include/cuda_runtime.h"));
    strings_add_all(&command, user_flags);
    return command;
}

static void add_precompiled_header(const struct job *job, const struct pass *pass,
                                   const struct strings *user_flags, struct strings *command)
{
    struct header_flags flags;
    if (!pass->arch || strings_contain(&pass->flags, "-E") || job->options->dry_run ||
        !precompiled_sort_flags(user_flags, &flags))
        return;
    struct strings shaping = start_command(job, pass, &flags.shaping, false);
    const char *header = precompiled_header(&shaping, options_gpu_language(job->options), &flags);
    if (header)
        STRINGS_ADD(command, "-Xclang", "-include-pch", "-Xclang", header);
}

static void end_command(const struct job *job, const struct pass *pass, const char *input,
                        struct strings *command)
{
    strings_add_all(command, &pass->flags);
    if (pass->bundle && job->options->relocatable && !job->options->as_nvcc)
        STRINGS_ADD(command, "-Xclang", formatted("-fembed-offload-object=%s", pass->bundle));
    else if (pass->bundle)
        STRINGS_ADD(command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", pass->bundle);
    if (pass->arch)
        strings_add(command, formatted("-cuid=%s", pass_unit_id(job)));
    if (pass->output)
        STRINGS_ADD(command, "-o", pass->output);
    STRINGS_ADD(command, "-x",
                pass->arch ? options_gpu_language(job->options) : job->input->language, input);
}

/* Clang's language for such text takes a tool that is no part of its package. So the text is read
 * as source again, with nothing included or defined beforehand. */
static struct run prepare_for_text(const struct job *job, const struct pass *pass, struct text text)
{
    struct strings given = flags_of_pass(job, pass), flags = flags_after_preprocessing(&given);
    struct run run = {.command = start_command(job, pass, &flags, true), .input = text};
    STRINGS_ADD(&run.command, "-nogpuinc", "-Wno-gnu-line-marker", "-Xclang", "-main-file-name",
                "-Xclang", path_name(job->input->path));
    end_command(job, pass, "-", &run.command);
    return run;
}

static struct run prepare(const struct job *job, const struct pass *pass)
{
    if (job->preprocessed)
        return prepare_for_text(job, pass, preprocessed_part(job, pass));
    struct strings flags = flags_of_pass(job, pass);
    struct run run = {.command = start_command(job, pass, &flags, false), .input = job->source};
    add_precompiled_header(job, pass, &flags, &run.command);
    strings_add_all(&run.command, &pass->dependency_flags);
    end_command(job, pass, job->input->path, &run.command);
    return run;
}

static struct process process_of(const struct pass *pass, struct run *run)
{
    return (struct process){.argv = run->command.items,
                            .input = run->input.data,
                            .input_size = run->input.size,
                            .errors = pass->arch ? &run->diagnostics : NULL};
}

static void report(struct job *job, struct run *run)
{
    if (job->options->verbose)
        fputs(text_string(&run->diagnostics), stderr);
    else
        diagnostics_show_new(text_string(&run->diagnostics), &job->shown);
    text_free(&run->diagnostics);
    require_success(&run->command, run->result);
}

static struct text preprocess(struct job *job, const struct pass *pass)
{
    if (job->preprocessed)
        return preprocessed_part(job, pass);
    struct pass first = {.side = pass->side,
                         .arch = pass->arch,
                         .dependency_flags = pass->dependency_flags,
                         .output = scratch_path("preprocessed")};
    strings_add(&first.flags, "-E");
    struct run run = prepare(job, &first);
    run.result = try_step(job->options, process_of(&first, &run));
    report(job, &run);
    return read_or_die(first.output);
}

/* `own_places` has Clang name places in the text itself, and all that it refuses. */
static void run_on_text(struct job *job, const struct pass *pass, const struct text *text,
                        bool own_places, struct run *run)
{
    text_free(&run->diagnostics);
    *run = prepare_for_text(job, pass, *text);
    /* Clang holds many warnings back within macros, which it can no longer see. */
    strings_add(&run->command, "-w");
    if (own_places)
        STRINGS_ADD(&run->command, "-Xclang", "-fno-diagnostics-use-presumed-location",
                    "-fno-color-diagnostics", "-fno-caret-diagnostics", "-ferror-limit=0");
    run->result = try_step(job->options, process_of(pass, run));
}

/* One error may hide another, so this takes rounds. If the first error stays, it was no matter of
 * dialect, and `run` is left with its diagnostics, which show the source as it is written. */
static void mend_dialect(struct job *job, const struct pass *pass, struct text *text,
                         struct run *run)
{
    enum { MOST_ROUNDS = 5 };
    struct run again = {0};
    int rounds = 0;
    do
        run_on_text(job, pass, text, true, &again);
    while (!process_succeeded(again.result) && ++rounds < MOST_ROUNDS &&
           dialect_mend(text, text_string(&again.diagnostics)));

    if (process_succeeded(again.result)) {
        text_free(&run->diagnostics);
        run->result = again.result;
    } else if (!diagnostics_start_alike(text_string(&run->diagnostics),
                                        text_string(&again.diagnostics))) {
        run_on_text(job, pass, text, false, run);
    }
    text_free(&again.diagnostics);
}

static void try_rewritten(struct job *job, const struct pass *pass, struct run *run)
{
    struct text original = preprocess(job, pass);
    if (job->options->as_nvcc)
        dialect_rewrite(&original);
    struct text text = adapt_source(&original);
    text_free(&original);
    if (job->options->as_nvcc)
        mend_dialect(job, pass, &text, run);
    else
        run_on_text(job, pass, &text, false, run);
    text_free(&text);
}

static void conclude(struct job *job, const struct pass *pass, struct run *run)
{
    const char *diagnostics = text_string(&run->diagnostics);
    bool as_nvcc = job->options->as_nvcc;
    if (!process_succeeded(run->result) &&
        (adapt_would_help(diagnostics) || (as_nvcc && dialect_would_help(diagnostics))))
        try_rewritten(job, pass, run);
    if (as_nvcc)
        dialect_explain(&run->diagnostics);
    report(job, run);
}

void pass_run(struct job *job, const struct pass *pass)
{
    struct run run = prepare(job, pass);
    run.result = try_step(job->options, process_of(pass, &run));
    conclude(job, pass, &run);
}

void pass_run_on_bitcode(struct job *job, const struct pass *pass, const char *bitcode)
{
    struct strings command = clang_command(job->options), flags = flags_of_pass(job, pass);
    strings_add_all(&command, &flags);
    strings_add_all(&command, &pass->flags);
    STRINGS_ADD(&command, "-o", pass->output, "-x", "ir", bitcode);
    run_step(job->options, &command, (struct process){0});
}

void pass_run_beside(struct job *job, const struct pass *pass,
                     void (*make_bundle)(struct job *job, const char *path))
{
    if (!overlap_possible(job->options)) {
        make_bundle(job, pass->bundle);
        pass_run(job, pass);
        return;
    }
    struct pass piped = *pass;
    piped.bundle = scratch_path("bundle");
    struct run run = prepare(job, &piped);
    overlap_start(process_of(&piped, &run), piped.bundle);
    make_bundle(job, pass->bundle);
    run.result = overlap_finish(pass->bundle);
    conclude(job, pass, &run);
}
