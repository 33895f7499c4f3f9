/* Compiles one source: chooses the passes over it, and puts their results together. */
#include "tools/hipcc/job.h"

#include "base/arch.h"
#include "base/bundle.h"
#include "base/file.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"
#include "tools/hipcc/objects.h"

#include <stdio.h>
#include <unistd.h>

static const char *const stage_flags[] = {
    [STAGE_LINK] = "-c",       [STAGE_OBJECT] = "-c",
    [STAGE_ASSEMBLY] = "-S",   [STAGE_SYNTAX] = "-fsyntax-only",
    [STAGE_PREPROCESS] = "-E",
};

/* The name that the user knows the result by: a link's objects are temporary. */
static const char *nominal_output(const struct job *job)
{
    const struct options *options = job->options;
    if (options->output)
        return options->output;
    return options->stage == STAGE_LINK || !job->output
               ? options_place(options, formatted("%s.o", stem_of(job->input->path)))
               : job->output;
}

static const char *dependency_file(const struct job *job)
{
    const char *output = nominal_output(job);
    if (job->options->dependency_file || !job->options->writes_dependencies)
        return job->options->dependency_file;
    return formatted("%.*s.d", (int)(path_extension(output) - output), output);
}

static bool wants_rule(const struct job *job)
{
    return (job->options->writes_dependencies || job->options->only_dependencies) &&
           !job->preprocessed;
}

/* `file` is NULL for standard output. */
static struct strings host_dependency_flags(const struct job *job, const char *file)
{
    struct strings flags = {0};
    strings_add_all(&flags, &job->options->dependency_flags);
    if (file)
        STRINGS_ADD(&flags, "-MF", file);
    if (job->options->writes_dependencies && !job->options->dependency_targets.count)
        STRINGS_ADD(&flags, "-MQ", nominal_output(job));
    else if (job->options->nvcc.output_folder && job->options->only_dependencies &&
             !job->options->dependency_targets.count)
        STRINGS_ADD(&flags, "-MQ",
                    options_place(job->options, formatted("%s.o", stem_of(job->input->path))));
    return flags;
}

/* Clang's driver ignores -MD in a device pass, so these go past it. */
static struct strings device_dependency_flags(struct job *job)
{
    const struct strings *given = &job->options->dependency_flags;
    struct strings flags = {0};
    if (!wants_rule(job))
        return flags;
    const char *rule = scratch_path("device.d");
    strings_add(&job->device_rules, rule);
    STRINGS_ADD(&flags, "-Xclang", "-dependency-file", "-Xclang", rule, "-Xclang", "-MT", "-Xclang",
                "device");
    if (strings_contain(given, "-MD") || strings_contain(given, "-M"))
        STRINGS_ADD(&flags, "-Xclang", "-sys-header-deps");
    if (strings_contain(given, "-MG"))
        STRINGS_ADD(&flags, "-Xclang", "-MG");
    return flags;
}

static void merge_device_rules(struct job *job, const char *file)
{
    for (size_t i = 0; i < job->device_rules.count && !job->options->dry_run; i++)
        dependencies_merge(file, job->device_rules.items[i],
                           strings_contain(&job->options->dependency_flags, "-MP"));
    job->device_rules.count = 0;
}

static struct pass device_pass(struct job *job, const char *arch, const char *stage_flag,
                               const char *output)
{
    struct pass pass = {.side = SIDES_DEVICE, .arch = arch, .output = output};
    pass.dependency_flags = device_dependency_flags(job);
    strings_add(&pass.flags, stage_flag);
    return pass;
}

static struct pass host_pass(const struct job *job, const char *stage_flag, const char *output)
{
    struct pass pass = {.side = SIDES_HOST, .arch = job->archs.items[0], .output = output};
    pass.dependency_flags = host_dependency_flags(job, dependency_file(job));
    strings_add(&pass.flags, stage_flag);
    return pass;
}

static const char *intermediate(const struct job *job, const char *suffix)
{
    const struct options *options = job->options;
    const char *name = formatted("%.150s%s%s", stem_of(job->input->path),
                                 options->as_nvcc ? "" : "-hip-amdgcn-amd-amdhsa", suffix);
    if (!options->save_temps)
        return scratch_path(name);
    if (options->temps_folder)
        return formatted("%s/%s", options->temps_folder, name);
    return formatted("%s/%s", options->temps_beside_output ? folder_of(nominal_output(job)) : ".",
                     name);
}

/* Bitcode ends with a table of its symbols, in which their sections are plain text. */
static bool names_managed_section(const char *bitcode)
{
    struct text bytes = read_or_die(bitcode);
    bool found = memmem(text_string(&bytes), bytes.size, BUNDLE_MANAGED_SECTION,
                        strlen(BUNDLE_MANAGED_SECTION));
    text_free(&bytes);
    return found;
}

/* The bitcode is left as Clang's front end made it, and always has line tables, so that the kernel
 * compiler and the checker can name a line of the source. */
static const char *compile_device_code(struct job *job, const char *arch)
{
    const char *bitcode = intermediate(job, formatted("-%s.bc", arch));
    struct pass pass = device_pass(job, arch, "-c", bitcode);
    STRINGS_ADD(&pass.flags, "-emit-llvm", "-Xclang", "-disable-llvm-passes");
    strings_add_all(&pass.flags, &job->options->nvcc.device_attributes);
    struct strings user_flags = flags_of_pass(job, &pass);
    if (!flags_ask_for_debug_info(&user_flags))
        strings_add(&pass.flags, "-gline-tables-only");
    pass_run(job, &pass);
    if (job->options->as_nvcc && !job->options->dry_run)
        job->has_managed |= names_managed_section(bitcode);
    return bitcode;
}

struct strings pack_command(const struct options *options, const char *output)
{
    struct strings command = {0};
    STRINGS_ADD(&command, installed(PREFIX_KERNEL_COMPILER), "pack", "-o", output);
    if (strings_contain(&options->compile_flags, "-w"))
        strings_add(&command, "-w");
    for (size_t i = 0; i < options->ptx_archs.count; i++)
        strings_add(&command, formatted("--ptx=%s", options->ptx_archs.items[i]));
    return command;
}

static void make_bundle(struct job *job, const char *path)
{
    struct strings command = pack_command(job->options, path);
    for (size_t i = 0; i < job->archs.count; i++)
        STRINGS_ADD(&command, formatted("--arch=%s", job->archs.items[i]),
                    compile_device_code(job, job->archs.items[i]));
    run_step(job->options, &command, (struct process){0});
}

/* An -fgpu-rdc object carries a bundle whose images hold nothing but unlinked bitcode. */
static void make_unlinked_bundle(struct job *job, const char *path)
{
    ARRAY(struct bundle_image) images = {0};
    for (size_t i = 0; i < job->archs.count; i++) {
        const struct arch *arch = arch_find(job->archs.items[i]);
        const char *file = compile_device_code(job, arch->name);
        struct text bitcode = job->options->dry_run ? (struct text){0} : read_or_die(file);
        need(array_push(&images, (struct bundle_image){.arch = arch->name,
                                                       .wave_size = arch->wave_size,
                                                       .bitcode = bitcode.data,
                                                       .bitcode_size = bitcode.size,
                                                       .llvm_version = BUNDLE_LLVM_VERSION}));
    }
    size_t size;
    void *bytes = bundle_encode(&(struct bundle){images.items, (uint32_t)images.count, 0}, &size);
    need(bytes);
    write_or_die(path, bytes, size);
    free(bytes);
}

static void make_device_code(struct job *job, const char *path)
{
    (job->options->relocatable ? make_unlinked_bundle : make_bundle)(job, path);
}

static void run_device_passes(struct job *job, const char *stage_flag, const char *output)
{
    for (size_t i = 0; i < job->archs.count; i++) {
        struct pass pass = device_pass(job, job->archs.items[i], stage_flag, output);
        pass_run(job, &pass);
    }
}

static void run_host_pass(struct job *job, const char *stage_flag, const char *output)
{
    struct pass pass = host_pass(job, stage_flag, output);
    pass_run(job, &pass);
}

/* `path` is NULL or "-" for standard output. */
static void write_output(const char *path, const struct text *text)
{
    if (path && !equal(path, "-")) {
        write_or_die(path, text->data, text->size);
        return;
    }
    int error = file_write_descriptor(STDOUT_FILENO, text->data, text->size);
    if (error)
        die("cannot write to standard output: %s", strerror(error));
}

/* -M and -MM. */
static void write_rule(struct job *job)
{
    if (job->options->sides != SIDES_HOST)
        run_device_passes(job, "-E", "/dev/null");
    const char *rule = scratch_path("host.d");
    struct pass pass = host_pass(job, "-E", NULL);
    pass.dependency_flags = host_dependency_flags(job, rule);
    pass_run(job, &pass);
    merge_device_rules(job, rule);
    if (job->options->dry_run)
        return;
    struct text text = read_or_die(rule);
    if (job->options->as_nvcc)
        text = dependencies_as_nvcc(text_string(&text));
    write_output(dependency_file(job) ? dependency_file(job) : job->output, &text);
    text_free(&text);
}

static void preprocess_both_sides(struct job *job)
{
    struct text whole = {0};
    for (size_t i = 0; i <= job->archs.count; i++) {
        const char *file = scratch_path("preprocessed");
        struct pass pass = i < job->archs.count ? device_pass(job, job->archs.items[i], "-E", file)
                                                : host_pass(job, "-E", file);
        pass_run(job, &pass);
        struct text part = job->options->dry_run ? (struct text){0} : read_or_die(file);
        preprocessed_add(&whole, &pass, &part);
        text_free(&part);
    }
    if (!job->options->dry_run)
        write_output(job->output, &whole);
    text_free(&whole);
}

static void compile_device_only(struct job *job)
{
    const struct options *options = job->options;
    if (options->stage == STAGE_OBJECT && !options->emit_llvm)
        make_device_code(job, equal(job->output, "-") ? "/dev/stdout" : job->output);
    else if (job->archs.count > 1 && job->output)
        die("this kind of device-only output holds one arch, but %zu are given", job->archs.count);
    else
        run_device_passes(job, stage_flags[options->stage], job->output);
    if (wants_rule(job))
        run_host_pass(job, "-E", "/dev/null");
}

/* The host's code is made again, with a stop at its bitcode. Few sources pay for this. */
static void point_to_managed_variables(struct job *job, const struct pass *whole)
{
    const char *before = scratch_path("host.bc"), *after = scratch_path("managed.bc");
    struct pass front = host_pass(job, "-c", before);
    front.bundle = whole->bundle;
    STRINGS_ADD(&front.flags, "-emit-llvm", "-Xclang", "-disable-llvm-passes");
    pass_run(job, &front);
    struct strings command = {0};
    STRINGS_ADD(&command, installed(PREFIX_KERNEL_COMPILER), "import", "--host", before, after);
    run_step(job->options, &command, (struct process){0});
    pass_run_on_bitcode(job, whole, after);
}

static void compile_both_sides(struct job *job)
{
    const struct options *options = job->options;
    struct pass pass = host_pass(job, stage_flags[options->stage], job->output);
    pass.bundle = intermediate(job, options->as_nvcc ? ".fatbin" : ".hipfb");
    pass_run_beside(job, &pass, make_device_code);
    if (job->has_managed)
        point_to_managed_variables(job, &pass);
    if (options->as_nvcc && !options->dry_run)
        objects_finish_cuda(job->output, pass_unit_id(job));
}

static void compile_gpu_source(struct job *job)
{
    const struct options *options = job->options;
    const char *stage_flag = stage_flags[options->stage];
    if (options->only_dependencies && wants_rule(job)) {
        write_rule(job);
    } else if (options->sides == SIDES_DEVICE) {
        compile_device_only(job);
    } else if (options->sides == SIDES_HOST) {
        run_host_pass(job, stage_flag, job->output);
    } else if (options->stage == STAGE_PREPROCESS) {
        preprocess_both_sides(job);
    } else if (options->stage == STAGE_SYNTAX) {
        run_device_passes(job, stage_flag, NULL);
        run_host_pass(job, stage_flag, NULL);
    } else {
        compile_both_sides(job);
    }
    merge_device_rules(job, dependency_file(job));
}

static void compile_other_language(struct job *job)
{
    const struct options *options = job->options;
    struct pass pass = host_pass(job, stage_flags[options->stage], job->output);
    pass.arch = NULL;
    if (options->save_temps && !options->as_nvcc)
        strings_add(&pass.flags, options->temps_beside_output ? "-save-temps=obj" : "-save-temps");
    pass_run(job, &pass);
}

void compile(const struct options *options, const struct input *input, const char *output)
{
    struct job job = {.options = options, .input = input, .output = output};
    job.archs = options_archs(options);
    if (equal(input->path, "-")) {
        int error = file_read_descriptor(STDIN_FILENO, FILE_NO_LIMIT, &job.source);
        if (error)
            die("cannot read standard input: %s", strerror(error));
    } else if (preprocessed_is_file(input->path)) {
        job.source = read_or_die(input->path);
    }
    job.preprocessed = preprocessed_is_text(text_string(&job.source));

    if (job.preprocessed || equal(input->language, options_gpu_language(options)))
        compile_gpu_source(&job);
    else if (equal(input->language, "hip-cpp-output"))
        die("%s is not what hipcc -E writes for a HIP source", input->path);
    else
        compile_other_language(&job);
}
