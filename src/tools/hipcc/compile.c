/* Compiles one source. */
#include "tools/hipcc/hipcc.h"

#include "base/arch.h"
#include "base/bundle.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"
#include "tools/hipcc/precompiled.h"

#include <stdio.h>
#include <unistd.h>

struct job {
    const struct options *options;
    const struct input *input;
    const char *output;
    struct strings archs;
    struct text source; /* only if it is standard input, which each pass must read */
    struct text shown;
    struct strings device_rules; /* dependency files of the device passes */
};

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
               ? formatted("%s.o", stem_of(job->input->path))
               : job->output;
}

static const char *dependency_file(const struct job *job)
{
    const char *output = nominal_output(job);
    if (job->options->dependency_file || !job->options->writes_dependencies)
        return job->options->dependency_file;
    return formatted("%.*s.d", (int)(path_extension(output) - output), output);
}

static void add_dependency_flags(const struct job *job, struct strings *command)
{
    strings_add_all(command, &job->options->dependency_flags);
    if (dependency_file(job))
        STRINGS_ADD(command, "-MF", dependency_file(job));
    if (job->options->writes_dependencies && !job->options->dependency_targets.count)
        STRINGS_ADD(command, "-MQ", nominal_output(job));
}

/* One command line may name C and C++ sources, and -std can suit only one kind. */
static bool suits_language(const char *flag, const char *language)
{
    bool is_c = equal(language, "c");
    bool is_standard = string_after(flag, "-std=") || string_after(flag, "--std=");
    return !is_standard || is_c != (strstr(flag, "++") != NULL);
}

/* These instrument or defer host code. The kernel compiler has its own means for device code. */
static bool is_for_host(const char *flag)
{
    static const char *const prefixes[] = {"-fsanitize", "-fprofile", "-fcoverage",
                                           "--coverage", "-flto",     "-pg"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (string_after(flag, prefixes[i]))
            return true;
    return false;
}

static void add_user_flags(const struct job *job, struct strings *command, enum sides side)
{
    const struct options *options = job->options;
    if (!options->optimizes && !options->as_clang)
        strings_add(command, "-O3");
    for (size_t i = 0; i < options->compile_flags.count; i++) {
        const char *flag = options->compile_flags.items[i];
        bool is_value = i && string_after(options->compile_flags.items[i - 1], "-X");
        if (is_value || (suits_language(flag, job->input->language) &&
                         (side == SIDES_HOST || !is_for_host(flag))))
            strings_add(command, flag);
    }
}

static struct strings start_command(const struct job *job)
{
    struct strings command = clang_command(job->options);
    if (isatty(STDERR_FILENO))
        strings_add(&command, "-fcolor-diagnostics");
    /* Before the user's folders of this kind, which may hold ROCm's headers. */
    STRINGS_ADD(&command, "-isystem", installed("include"));
    /* HIP 6.3 came with Clang 18, and code written for it does what later ones made errors. */
    STRINGS_ADD(&command, "-Wno-missing-template-arg-list-after-template-kw",
                "-Wno-error=incompatible-pointer-types");
    return command;
}

/* Tells apart the static names of different objects. The passes of one must agree on it. */
static const char *unit_id_flag(const struct job *job)
{
    struct hash hash = hash_of(job->source.data, job->source.size);
    char *path = realpath(job->input->path, NULL), hex[HASH_HEX_SIZE];
    hash_add_string(&hash, path ? path : job->input->path);
    for (size_t i = 0; i < job->options->compile_flags.count; i++)
        hash_add_string(&hash, job->options->compile_flags.items[i]);
    free(path);
    hash_hex(hash, hex);
    return formatted("-cuid=%s", hex);
}

static struct strings start_hip_command(const struct job *job, const char *arch)
{
    struct strings command = start_command(job);
    bool forced_wave64 = strings_contain(&job->options->compile_flags, "-mwavefrontsize64");
    unsigned wave_size = forced_wave64 ? 64 : arch_find(arch)->wave_size;
    STRINGS_ADD(&command, formatted("--offload-arch=%s", arch), "-nogpulib",
                "--no-offload-new-driver", formatted("-D__AMDGCN_WAVEFRONT_SIZE=%u", wave_size),
                formatted("-D__AMDGCN_WAVEFRONT_SIZE__=%u", wave_size));
    if (job->options->relocatable)
        strings_add(&command, "-fgpu-rdc");
    return command;
}

/* Completes the command, and returns its streams. */
static struct process add_files(struct job *job, struct strings *command, const char *output)
{
    if (equal(job->input->language, "hip"))
        strings_add(command, unit_id_flag(job));
    if (output)
        STRINGS_ADD(command, "-o", output);
    STRINGS_ADD(command, "-x", job->input->language, job->input->path);
    struct process streams = {.input = job->source.data, .input_size = job->source.size};
    if (equal(job->input->language, "hip") && !job->options->verbose)
        streams.errors = &job->shown;
    return streams;
}

static void run_clang(struct job *job, struct strings *command, const char *output)
{
    run_step(job->options, command, add_files(job, command, output));
}

static struct strings side_command(const struct job *job, enum sides side, const char *arch)
{
    struct strings command = start_hip_command(job, arch);
    if (side == SIDES_DEVICE)
        STRINGS_ADD(&command, "--offload-device-only", "--no-gpu-bundle-output");
    else
        strings_add(&command, "--offload-host-only");
    add_user_flags(job, &command, side);
    /* Clang's other kind of printf fills a buffer that only AMD's runtime reads. */
    if (strings_contain(&job->options->compile_flags, "-mprintf-kind=buffered"))
        strings_add(&command, "-mprintf-kind=hostcall");
    return command;
}

static const char *find_precompiled_header(const struct job *job, enum sides side, const char *arch)
{
    struct header_flags flags;
    struct options options = *job->options;
    if (options.stage == STAGE_PREPROCESS || options.dry_run ||
        !precompiled_sort_flags(&options.compile_flags, &flags))
        return NULL;
    options.compile_flags = flags.shaping;
    struct strings command =
        side_command(&(struct job){.options = &options, .input = job->input}, side, arch);
    return precompiled_header(&command, &flags);
}

/* The start of the command for one pass over a HIP source. */
static struct strings pass_command(const struct job *job, enum sides side, const char *arch)
{
    struct strings command = side_command(job, side, arch);
    const char *header = find_precompiled_header(job, side, arch);
    if (header)
        STRINGS_ADD(&command, "-Xclang", "-include-pch", "-Xclang", header);
    return command;
}

static const char *intermediate(const struct job *job, const char *suffix)
{
    const struct options *options = job->options;
    const char *name =
        formatted("%.150s-hip-amdgcn-amd-amdhsa%s", stem_of(job->input->path), suffix);
    if (!options->save_temps)
        return scratch_path(name);
    return formatted("%s/%s", options->temps_beside_output ? folder_of(nominal_output(job)) : ".",
                     name);
}

static bool has_debug_info(const struct options *options)
{
    bool has = false;
    for (size_t i = 0; i < options->compile_flags.count; i++) {
        const char *level = string_after(options->compile_flags.items[i], "-g");
        if (level && (!*level || strchr("0123", *level) || string_after(level, "gdb") ||
                      string_after(level, "dwarf") || equal(level, "lldb")))
            has = !equal(level, "0") && !equal(level, "gdb0");
    }
    return has;
}

/* The bitcode is left as Clang's front end made it, and always has line tables, so that the kernel
 * compiler and the checker can name a line of the source. */
static const char *compile_device_code(struct job *job, const char *arch)
{
    const char *bitcode = intermediate(job, formatted("-%s.bc", arch));
    struct strings command = pass_command(job, SIDES_DEVICE, arch);
    STRINGS_ADD(&command, "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes");
    if (!has_debug_info(job->options))
        strings_add(&command, "-gline-tables-only");
    if (job->options->writes_dependencies) {
        /* Clang's driver ignores -MD in a device pass. */
        const char *rule = scratch_path("device.d");
        STRINGS_ADD(&command, "-Xclang", "-dependency-file", "-Xclang", rule, "-Xclang", "-MT",
                    "-Xclang", "device");
        if (strings_contain(&job->options->dependency_flags, "-MD"))
            STRINGS_ADD(&command, "-Xclang", "-sys-header-deps");
        strings_add(&job->device_rules, rule);
    }
    run_clang(job, &command, bitcode);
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

/* For the pass that writes the output. */
static void add_final_flags(const struct job *job, struct strings *command)
{
    strings_add(command, stage_flags[job->options->stage]);
    add_dependency_flags(job, command);
    if (job->options->save_temps && !equal(job->input->language, "hip"))
        strings_add(command, job->options->temps_beside_output ? "-save-temps=obj" : "-save-temps");
}

static void finish(struct job *job, struct strings *command)
{
    add_final_flags(job, command);
    run_clang(job, command, job->output);
}

static void write_dependencies_only(struct job *job)
{
    struct strings command = side_command(job, SIDES_HOST, job->archs.items[0]);
    strings_add(&command, "-E");
    add_dependency_flags(job, &command);
    run_clang(job, &command, "/dev/null");
}

static void compile_device_only(struct job *job)
{
    const struct options *options = job->options;
    if (options->stage == STAGE_OBJECT && !options->emit_llvm) {
        make_device_code(job, equal(job->output, "-") ? "/dev/stdout" : job->output);
        return;
    }
    if (job->archs.count > 1 && job->output)
        die("this kind of device-only output holds one arch, but %zu are given", job->archs.count);
    for (size_t i = 0; i < job->archs.count; i++) {
        struct strings command = pass_command(job, SIDES_DEVICE, job->archs.items[i]);
        finish(job, &command);
    }
}

static void compile_host_only(struct job *job)
{
    struct strings command = pass_command(job, SIDES_HOST, job->archs.items[0]);
    finish(job, &command);
}

static void compile_both_sides(struct job *job)
{
    bool overlap = overlap_possible(job->options);
    const char *bundle = intermediate(job, ".hipfb");
    const char *embedded = overlap ? scratch_path("bundle") : bundle;
    struct strings command = pass_command(job, SIDES_HOST, job->archs.items[0]);
    if (job->options->relocatable)
        STRINGS_ADD(&command, "-Xclang", formatted("-fembed-offload-object=%s", embedded));
    else
        STRINGS_ADD(&command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", embedded);
    add_final_flags(job, &command);
    struct process streams = add_files(job, &command, job->output);

    if (overlap)
        overlap_start(&command, streams, embedded);
    make_device_code(job, bundle);
    if (overlap)
        overlap_finish(bundle);
    else
        run_step(job->options, &command, streams);
}

void compile(const struct options *options, const struct input *input, const char *output)
{
    struct job job = {.options = options, .input = input, .output = output};
    job.archs = options_archs(options);
    int error = equal(input->path, "-")
                    ? file_read_descriptor(STDIN_FILENO, FILE_NO_LIMIT, &job.source)
                    : 0;
    if (error)
        die("cannot read standard input: %s", strerror(error));

    if (!equal(input->language, "hip")) {
        struct strings command = start_command(&job);
        add_user_flags(&job, &command, SIDES_HOST);
        finish(&job, &command);
    } else if (options->sides == SIDES_DEVICE) {
        compile_device_only(&job);
        if (options->writes_dependencies)
            write_dependencies_only(&job);
    } else if (options->sides == SIDES_HOST || options->stage == STAGE_PREPROCESS) {
        compile_host_only(&job);
    } else if (options->stage == STAGE_SYNTAX) {
        compile_device_only(&job);
        compile_host_only(&job);
    } else {
        compile_both_sides(&job);
    }
    for (size_t i = 0; i < job.device_rules.count && !options->dry_run; i++)
        dependencies_merge(dependency_file(&job), job.device_rules.items[i],
                           strings_contain(&options->dependency_flags, "-MP"));
}
