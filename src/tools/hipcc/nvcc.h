/* What only nvcc needs: its command line, its archs, the host's compiler and the toolkit. */
#ifndef ROSEHIP_TOOLS_HIPCC_NVCC_H
#define ROSEHIP_TOOLS_HIPCC_NVCC_H

#include "tools/hipcc/hipcc.h"

/* Fills in what Clang has no flag for, and returns the rest as Clang would be given it. */
struct strings nvcc_translate(struct options *options, const struct strings *words);

/* Adds the archs that a value of -arch stands for. Exits on an unknown name. */
void nvcc_archs_add(struct strings *asked, const char *name);

/* The one chip that the device code is compiled for. */
const char *nvcc_archs_choose(const struct strings *asked, bool warns);

/* Prints each arch's number after `prefix`. */
void nvcc_archs_list(const char *prefix);

/* Answers --help, --version and their kin. Returns false if there is no such question. */
bool nvcc_answer(const struct options *options);

/* What -v shows before any command. Build systems read it. */
void nvcc_show_settings(const struct options *options);

/* The flags that make Clang's CUDA mode nvcc's, for either side. */
void nvcc_add_source_flags(const struct options *options, const char *arch,
                           struct strings *command);

/* The macros that nvcc defines for a source in any language. */
void nvcc_add_macros(struct strings *command);

/* Finds the compiler that `given` (of -ccbin, or NULL) stands for. Adds the flags with which Clang
 * uses the same headers and libraries. */
void host_compiler_find(struct options *options, const char *given, struct strings *flags);

/* Whether Clang is to go without this flag of GCC's. */
bool host_compiler_keeps_to_itself(const char *flag);

/* Whether the folder holds the headers of one of NVIDIA's toolkits. */
bool toolkit_is_foreign(const char *folder);

/* Takes such folders out of $CPATH, which Clang would search before ours. */
void toolkit_clean_environment(void);

/* The command that links a program or a shared library. `glue` may be NULL. Exits on a library of
 * NVIDIA's for which we have none. */
struct strings toolkit_link_command(const struct options *options, const char *glue);

/* "-LFOLDER", as -v shows it and the link has it. */
const char *toolkit_library_flag(void);

#endif
