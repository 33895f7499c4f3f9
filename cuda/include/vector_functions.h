/* make_float4 and its kin. */
#ifndef ROSEHIP_CUDA_VECTOR_FUNCTIONS_H
#define ROSEHIP_CUDA_VECTOR_FUNCTIONS_H

#include "vector_types.h"

#define __ROSEHIP_MAKE(Vector, parameters, ...)                                                    \
    __ROSEHIP_HOST_DEVICE Vector make_##Vector parameters                                          \
    {                                                                                              \
        const Vector made = {__VA_ARGS__};                                                         \
        return made;                                                                               \
    }

#define __ROSEHIP_MAKERS(name, T)                                                                  \
    __ROSEHIP_MAKE(name##1, (T x), x)                                                              \
    __ROSEHIP_MAKE(name##2, (T x, T y), x, y)                                                      \
    __ROSEHIP_MAKE(name##3, (T x, T y, T z), x, y, z)                                              \
    __ROSEHIP_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)

__ROSEHIP_EACH_VECTOR(__ROSEHIP_MAKERS)
#undef __ROSEHIP_MAKERS
#undef __ROSEHIP_MAKE

#endif
