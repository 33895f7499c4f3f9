/* The version of HIP that Rosehip implements, as ROCm's tools print it. */
#ifndef ROSEHIP_TOOLS_VERSION_H
#define ROSEHIP_TOOLS_VERSION_H

#include <hip/hip_version.h>

#define VERSION_QUOTE(number) #number
#define VERSION_TEXT(number) VERSION_QUOTE(number)
#define HIP_VERSION_TEXT                                                                           \
    VERSION_TEXT(HIP_VERSION_MAJOR)                                                                \
    "." VERSION_TEXT(HIP_VERSION_MINOR) "." VERSION_TEXT(HIP_VERSION_PATCH) "-rosehip"

#endif
