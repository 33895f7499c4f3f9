/* A back end's pipeline is a list of passes, and nothing else touches the module.
 *
 * After each pass, the IR is written into $ROSEHIP_DUMP if that is set. In debug builds, or when
 * $ROSEHIP_VERIFY is set, it is also verified, and an analysis is checked to have left it alone. */
#ifndef ROSEHIP_COMPILER_IR_PASS_H
#define ROSEHIP_COMPILER_IR_PASS_H

#include "compiler/ir/unit.h"

#include <stdio.h>

/* A list ends with END_OF_PASSES. */
struct pass {
    const char *name;

    /* What it does: at most one of these four, and then LLVM's passes, spelled as for opt. */
    void (*change)(struct unit *unit);
    bool (*may_change)(struct unit *unit); /* `llvm` tidies up only if this returns true */
    void (*analyse)(const struct unit *unit);
    const struct pass *group; /* a list that several pipelines share */
    const char *llvm;

    bool (*wanted)(const struct unit *unit);           /* NULL: always */
    void (*print)(const struct unit *unit, FILE *out); /* what an analysis has found */
    const char *needs; /* the passes, with commas, that must go first when it is run by name */
};
#define END_OF_PASSES {0}

/* For `wanted`: the language of the source. */
bool is_cuda(const struct unit *unit);
bool is_hip(const struct unit *unit);

/* Runs the list. Stops after the pass `last` unless that is NULL. */
void run_passes(struct unit *unit, const struct pass *passes, const char *last);

/* Runs those in `names`, with commas, and verifies each. Prints what the last one found, or else
 * the IR. unit->kernel becomes the kernel of unit->kernel_name, or else the first one. */
void run_passes_by_name(struct unit *unit, const struct pass *passes, const char *names);

/* Prints a line for each: its name, and whether it is a "change", an "analysis" or only "llvm". */
void list_passes(const struct pass *passes);

/* Dumps and verifies after work that is in no list. */
void finish_pass(struct unit *unit, const char *name);

#endif
