/* hipcc drives stock Clang. A HIP source takes a device pass for each arch, `rosehip-kc pack` and
 * a host pass that embeds the bundle. Under a name with "clang" in it, the same program behaves as
 * ROCm's Clang does: only .hip files are HIP, and there is no default -O3. */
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

struct options {
    bool as_clang;
    enum stage stage;
    enum sides sides;
    const char *output;
    ARRAY(struct input) inputs;
    struct strings archs, ptx_archs; /* as given: archs may be empty */
    struct strings compile_flags;
    struct strings link_line; /* flags and inputs, in the user's order */
    struct strings libraries, library_folders;

    /* For the host pass alone. */
    struct strings dependency_flags, dependency_targets;
    const char *dependency_file;
    bool writes_dependencies, only_dependencies;

    bool relocatable, hip_link, static_library, emit_llvm, save_temps, temps_beside_output;
    bool not_a_program, no_runtime, optimizes;
    bool show_commands, dry_run, verbose, wants_help, wants_version, has_query;
};

void options_parse(struct options *options, int argc, char **argv);

/* Whether the word after this one of Clang's flags is its value. */
bool options_flag_takes_value(const char *flag);

/* The archs given, or else the default. */
struct strings options_archs(const struct options *options);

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

/* Adds to the make rule in `file` the headers that only the rule in `device_file` has. */
void dependencies_merge(const char *file, const char *device_file, bool phony_targets);

/* `output` is NULL for standard output. */
void compile(const struct options *options, const struct input *input, const char *output);

/* `rosehip-kc pack` with its flags; the caller adds the archs and their bitcode. */
struct strings pack_command(const struct options *options, const char *output);

/* Links, or makes the static library, once every source in link_line has become an object. */
void link_all(const struct options *options);

/* Links the device code of the -fgpu-rdc objects among the inputs. Appends assembly that defines
 * what their host code refers to, if anything. */
void link_device_code(const struct options *options, struct text *assembly);

#endif
