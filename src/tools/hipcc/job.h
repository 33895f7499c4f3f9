/* The compilation of one source, and the runs of Clang that it takes. */
#ifndef ROSEHIP_TOOLS_HIPCC_JOB_H
#define ROSEHIP_TOOLS_HIPCC_JOB_H

#include "tools/hipcc/hipcc.h"

struct job {
    const struct options *options;
    const struct input *input;
    const char *output;
    struct strings archs;
    struct text source;          /* only if it is standard input, or is `preprocessed` */
    bool preprocessed;           /* the source is what -E wrote, with a part for each pass */
    struct text shown;           /* as for diagnostics_show_new */
    bool has_managed;            /* CUDA's device code has named a __managed__ variable */
    struct strings device_rules; /* dependency files of the device passes */
};

/* One reading of the source. */
struct pass {
    enum sides side;
    const char *arch;     /* NULL unless the source is HIP or CUDA */
    struct strings flags; /* what to make */
    struct strings dependency_flags;
    const char *bundle; /* the device code that a host pass embeds, or NULL */
    const char *output; /* NULL for standard output */
};

/* Tells apart the static names of different objects. The passes of one agree on it. */
const char *pass_unit_id(const struct job *job);

/* Exits if the pass fails. */
void pass_run(struct job *job, const struct pass *pass);

/* Makes the pass's output of `bitcode`, which Clang's front end made with the same flags. */
void pass_run_on_bitcode(struct job *job, const struct pass *pass, const char *bitcode);

/* Runs a host pass while `make_bundle` makes what it embeds, if there is a core for that. */
void pass_run_beside(struct job *job, const struct pass *pass,
                     void (*make_bundle)(struct job *job, const char *path));

/* The user's flags that apply to the pass. Exits on one that the pass's arch cannot honour. */
struct strings flags_of_pass(const struct job *job, const struct pass *pass);

/* Whether the pass runs nvcc's host compiler rather than Clang. */
bool flags_are_for_host_compiler(const struct job *job, const struct pass *pass);

/* Those of `flags` that define no macro and include no file. */
struct strings flags_after_preprocessing(const struct strings *flags);

bool flags_ask_for_debug_info(const struct strings *flags);

/* Whether a text or a file starts as the output of -E for a HIP source does. */
bool preprocessed_is_text(const char *text);
bool preprocessed_is_file(const char *path);

/* Adds a pass's text to the output of -E. */
void preprocessed_add(struct text *whole, const struct pass *pass, const struct text *part);

/* The pass's text within the job's source. Exits if there is none. */
struct text preprocessed_part(const struct job *job, const struct pass *pass);

/* Whether Clang has refused something that ROCm 6.3's accepts and that adapt_source rewrites. */
bool adapt_would_help(const char *diagnostics);

/* `source` is preprocessed. */
struct text adapt_source(const struct text *source);

/* What Clang says of a launch in CUDA's device code. */
#define LAUNCH_NEEDS_RDC                                                                           \
    "kernel launch from __device__ or __global__ function requires relocatable device code (i.e. " \
    "requires -fgpu-rdc)"

/* Whether Clang may have refused something that nvcc accepts, and that the next two rewrite. */
bool dialect_would_help(const char *diagnostics);

/* Rewrites what can be known by its tokens alone. `source` is preprocessed. */
void dialect_rewrite(struct text *source);

/* Rewrites what the diagnostics point to, by their lines and columns within `source`. Returns false
 * if there is nothing that it can do. */
bool dialect_mend(struct text *source, const char *diagnostics);

/* Where Clang's words would mislead a user of nvcc, puts ours. */
void dialect_explain(struct text *diagnostics);

#endif
