/* CUDA's short vectors, which are plain structures with no operators, and dim3. */
#ifndef ROSEHIP_CUDA_VECTOR_TYPES_H
#define ROSEHIP_CUDA_VECTOR_TYPES_H

/* Programs test NVIDIA's name for this file's guard. */
#define __VECTOR_TYPES_H__

#include "host_defines.h"

#define __ROSEHIP_EACH_VECTOR(define)                                                              \
    define(char, signed char) define(uchar, unsigned char) define(short, short)                    \
        define(ushort, unsigned short) define(int, int) define(uint, unsigned) define(long, long)  \
            define(ulong, unsigned long) define(longlong, long long)                               \
                define(ulonglong, unsigned long long) define(float, float) define(double, double)

/* Two or four elements are aligned to their whole size, up to 16 bytes. */
/* clang-format off */
#define __ROSEHIP_VECTORS(name, T)                                                                 \
    typedef struct name##1 { T x; } name##1;                                                       \
    typedef struct __attribute__((aligned(2 * sizeof(T)))) name##2 { T x, y; } name##2;            \
    typedef struct name##3 { T x, y, z; } name##3;                                                 \
    typedef struct __attribute__((aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) name##4 {          \
        T x, y, z, w;                                                                              \
    } name##4;
/* clang-format on */

__ROSEHIP_EACH_VECTOR(__ROSEHIP_VECTORS)
#undef __ROSEHIP_VECTORS

typedef struct dim3 {
    unsigned x, y, z;
#if defined(__cplusplus) && __cplusplus >= 201103L
    __ROSEHIP_HOST_DEVICE constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1)
        : x(vx), y(vy), z(vz)
    {
    }
    __ROSEHIP_HOST_DEVICE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __ROSEHIP_HOST_DEVICE constexpr operator uint3() const { return {x, y, z}; }

    /* From threadIdx and its kin, which have types of their own here. */
    template <class Index, class = typename Index::__is_built_in_index>
    __ROSEHIP_DEVICE dim3(Index v) : x(v.x), y(v.y), z(v.z)
    {
    }
#elif defined(__cplusplus)
    dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
    dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
#endif
} dim3;

#endif
