/* The version of HIP that Rosehip implements, as ROCm's tools print it. */
#ifndef ROSEHIP_TOOLS_VERSION_H
#define ROSEHIP_TOOLS_VERSION_H

#include "base/llvm_version.h"

#include <hip/hip_version.h>

#define HIP_VERSION_TEXT                                                                           \
    VERSION_TEXT(HIP_VERSION_MAJOR)                                                                \
    "." VERSION_TEXT(HIP_VERSION_MINOR) "." VERSION_TEXT(HIP_VERSION_PATCH) "-rosehip"

/* The version of CUDA that nvcc presents. */
#define CUDA_MAJOR_TEXT "12"
#define CUDA_MINOR_TEXT "4"
#define CUDA_BUILD_TEXT "131"
#define CUDA_RELEASE_TEXT CUDA_MAJOR_TEXT "." CUDA_MINOR_TEXT
#define CUDA_VERSION_TEXT CUDA_RELEASE_TEXT "." CUDA_BUILD_TEXT

#endif
