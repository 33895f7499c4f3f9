/* Turns the nvptx bitcode of Clang's CUDA mode into the form that Clang gives HIP, which is all
 * that the rest of the kernel compiler knows. What remains of CUDA is unit->is_cuda.
 *
 *   rosehip-kc import --list-passes
 *   rosehip-kc import --passes=A,B FILE.ll
 *   rosehip-kc import --host IN.bc OUT.bc    for host code that has __managed__ variables
 *
 * Like `pack`, which runs it, it optimizes nothing. */
#ifndef ROSEHIP_COMPILER_IMPORT_H
#define ROSEHIP_COMPILER_IMPORT_H

#include "compiler/ir/unit.h"

/* The module is linked, and holds only what a kernel or a variable reaches. */
void import_cuda(struct unit *unit);

int import_command(int argc, char **argv);

#endif
