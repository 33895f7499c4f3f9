/* Retargets amdgcn bitcode to PTX. abi/nvidia_kernel.h says what the runtime may expect of it. */
#ifndef ROSEHIP_COMPILER_NVPTX_NVPTX_H
#define ROSEHIP_COMPILER_NVPTX_NVPTX_H

#include "compiler/ir/unit.h"

int nvptx_command(int argc, char **argv);

/* Returns PTX for `arch` ("sm_90") with one kernel, or all if that is NULL. Uses up the module. */
const char *nvptx_compile(struct unit *unit, const char *arch, const char *kernel);

#endif
