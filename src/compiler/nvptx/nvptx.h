/* Retargets amdgcn bitcode to PTX. abi/nvidia_kernel.h says what the runtime may expect of it. */
#ifndef ROSEHIP_COMPILER_NVPTX_NVPTX_H
#define ROSEHIP_COMPILER_NVPTX_NVPTX_H

#include "compiler/ir/unit.h"

int nvptx_command(int argc, char **argv);

struct nvptx_request {
    const char *arch;       /* "sm_90" */
    const char *kernel;     /* NULL for all */
    bool arguments_overlap; /* see NVIDIA_APART_MARK */
    bool whole_waves;       /* no block will end in part of a wave */
};

/* Returns the PTX, and uses up the module. */
const char *nvptx_compile(struct unit *unit, struct nvptx_request request);

#endif
