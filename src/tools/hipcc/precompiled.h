/* Clang starts every HIP source with its own wrapper header, which reads much of the C++ library
 * and takes more than half of a small file's time. hipcc keeps that header precompiled in the
 * cache, and uses it only where the result must be the same. For nvcc it is cuda_runtime.h. */
#ifndef ROSEHIP_TOOLS_PRECOMPILED_H
#define ROSEHIP_TOOLS_PRECOMPILED_H

#include "tools/common/tool.h"

struct header_flags {
    struct strings shaping; /* the header is compiled with these */
    struct strings folders; /* of -I and its kin: harmless unless they hide one of its files */
    struct strings macros;  /* of -D and -U: harmless unless it defines them too */
};

/* Returns false if there is a flag whose effect on the header is not known. */
bool precompiled_sort_flags(const struct strings *flags, struct header_flags *out);

/* Returns the file for a pass that `start` starts with the shaping flags, or NULL. */
const char *precompiled_header(const struct strings *start, const char *language,
                               const struct header_flags *flags);

#endif
