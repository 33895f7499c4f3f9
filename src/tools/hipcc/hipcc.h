/* hipcc drives stock Clang. A HIP source takes a device pass for each arch, `rosehip-kc pack` and
 * a host pass that embeds the bundle. Under a name with "clang" in it, the same program behaves as
 * ROCm's Clang does: only .hip files are HIP, and there is no default -O3. Under a name with
 * "nvcc" in it, it takes nvcc's command line and compiles CUDA source in the same steps. */
#ifndef ROSEHIP_TOOLS_HIPCC_H
#define ROSEHIP_TOOLS_HIPCC_H

#include "base/process.h"
#include "tools/common/tool.h"

/* Where the work stops. Of several, the latest in this list wins. */
enum stage { STAGE_LINK, STAGE_OBJECT, STAGE_ASSEMBLY, STAGE_SYNTAX, STAGE_PREPROCESS };

enum sides { SIDES_BOTH, SIDES_HOST, SIDES_DEVICE };

struct input {
    const char *path;
    const char *language; /* as for -x; NULL for a file that only the linker reads */
    size_t link_slot;     /* its place in link_line */
};

/* What nvcc's command line says beyond Clang's. */
struct nvcc_options {
    struct strings source_flags;      /* for both passes over CUDA source */
    struct strings device_flags;      /* for the device pass alone */
    struct strings device_attributes; /* the same, but they shape no header */
    const char *host_compiler;        /* for C and C++ sources; NULL: Clang */
    bool names_compiler;              /* with -ccbin */
    const char *archiver, *output_folder;
    struct strings run_arguments;
    bool only_device_link, no_device_link, no_runtime, runs;
    bool verbose, lists_virtual_archs, lists_real_archs;
};

/* nvcc starts each line of -v so. */
#define NVCC_LINE_START "#$ "

struct options {
    bool as_clang, as_nvcc;
    struct nvcc_options nvcc;
    enum stage stage;
    enum sides sides;
    const char *output;
    ARRAY(struct input) inputs;
    struct strings archs, ptx_archs; /* as given: archs may be empty */
    struct strings gcc_flags;        /* tell Clang whose C++ library to take */
    struct strings compile_flags;
    struct strings link_line; /* flags and inputs, in the user's order */
    struct strings libraries, library_folders;

    /* For the host pass alone. */
    struct strings dependency_flags, dependency_targets;
    const char *dependency_file;
    bool writes_dependencies, only_dependencies;

    bool relocatable, hip_link, static_library, emit_llvm, save_temps, temps_beside_output;
    const char *temps_folder;
    bool not_a_program, no_runtime, optimizes;
    bool show_commands, dry_run, verbose, wants_help, wants_version, has_query;
};

void options_parse(struct options *options, int argc, char **argv);

/* Has Clang take the C++ library of the g++ that the user would get, unless a flag chooses one. */
void host_compiler_follow(struct options *options);

/* ROCm's hipcc and NVIDIA's nvcc link these unasked. glibc has them in libc from 2.34 on. */
#define USUAL_LIBRARIES "-lpthread", "-lrt", "-ldl"

/* Whether the word after this one of Clang's flags is its value. */
bool options_flag_takes_value(const char *flag);

/* The archs given, or else the default. */
struct strings options_archs(const struct options *options);

/* Clang's name for the language of sources with device code. */
const char *options_gpu_language(const struct options *options);

/* Where a result goes that -o does not name. */
const char *options_place(const struct options *options, const char *name);

/* The file that a link makes. */
const char *options_program(const struct options *options);

/* `starts` is a list of words with one space between each two. */
bool starts_with_any(const char *flag, const char *starts);

/* Clang and the flags that every use of it starts with. */
struct strings clang_command(const struct options *options);

/* Runs one step of the build, or only shows it. */
struct process_result try_step(const struct options *options, struct process process);

/* The same, and exits if it fails. `process` gives the streams. */
void run_step(const struct options *options, const struct strings *command, struct process process);

/* Exits unless the command succeeded, and says why if the command cannot have. */
void require_success(const struct strings *command, struct process_result result);

/* Whether a host pass may start before its bundle is made. */
bool overlap_possible(const struct options *options);

/* Starts the host pass, which will read the bundle from `pipe`. */
void overlap_start(struct process process, const char *pipe);

/* Hands the bundle over and waits for the pass. */
struct process_result overlap_finish(const char *bundle);

/* Removes `path` if the build fails or is interrupted before output_done. */
void output_begin(const struct options *options, const char *path);
void output_done(void);

/* Prints those of Clang's diagnostics that are not in `shown`, and adds them to it. */
void diagnostics_show_new(const char *diagnostics, struct text *shown);

/* Whether the first error of `coloured` has the words of the first in `plain`. */
bool diagnostics_start_alike(const char *coloured, const char *plain);

/* Adds to the make rule in `file` the headers that only the rule in `device_file` has. */
void dependencies_merge(const char *file, const char *device_file, bool phony_targets);

/* The rules with " : " and a file on each line, which is how CMake's FindCUDA reads them. */
struct text dependencies_as_nvcc(const char *rules);

/* `output` is NULL for standard output. */
void compile(const struct options *options, const struct input *input, const char *output);

/* `rosehip-kc pack` with its flags; the caller adds the archs and their bitcode. */
struct strings pack_command(const struct options *options, const char *output);

/* Links, or makes the static library, once every source in link_line has become an object. */
void link_all(const struct options *options);

/* What a link must add to its inputs. */
struct glue {
    struct text assembly;
    struct text code;       /* in C */
    bool needs_llvm_openmp; /* an input calls that runtime, which GCC's cannot stand in for */
};

/* Links the device code of the -fgpu-rdc objects among the inputs, and defines in `glue` what their
 * host code refers to. */
void link_device_code(const struct options *options, struct glue *glue);

#endif
