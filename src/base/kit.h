/* A prefix may have a kit: its own Clang, LLVM, lld and engines. One without uses the machine's.
 * The libraries of a kit need no code, since our run paths name their folder. */
#ifndef ROSEHIP_BASE_KIT_H
#define ROSEHIP_BASE_KIT_H

#include "base/llvm_version.h"

#define PREFIX_KIT "lib/rosehip/kit"

/* As Debian names them. */
#define SYSTEM_CLANG "clang-" ROSEHIP_LLVM_TEXT
#define SYSTEM_LINKER "ld.lld-" ROSEHIP_LLVM_TEXT

/* What to tell a user who has neither a kit nor these. */
#define KIT_CURE                                                                                   \
    "install the packages clang-" ROSEHIP_LLVM_TEXT " and lld-" ROSEHIP_LLVM_TEXT                  \
    ", or use Rosehip's archive, which brings them"

/* The path of a program in the kit, or NULL if there is none. The caller frees it. */
char *kit_program(const char *name);

/* The kit's program, or else a name to look up in $PATH. For tools: it is never freed. */
const char *kit_clang(void);
const char *kit_linker(void);

#endif
