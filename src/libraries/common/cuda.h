/* Comes before the headers of CUDA's libraries in their faces, which also see HIP's. */
#ifndef ROSEHIP_LIBRARIES_COMMON_CUDA_H
#define ROSEHIP_LIBRARIES_COMMON_CUDA_H

#include "libraries/common/element.h"

/* Both languages have the same streams. */
#define CUstream_st ihipStream_t

typedef struct cuComplex cuComplex;
typedef struct cuDoubleComplex cuDoubleComplex;

/* Gives the part of a version that `libraryPropertyType` names. Returns whether it names one. */
static inline bool tell_version_part(int property, int *out_value, int major, int minor, int patch)
{
    const int parts[] = {major, minor, patch};
    if ((size_t)property >= COUNT_OF(parts) || !out_value)
        return false;
    *out_value = parts[property];
    return true;
}

#endif
