/* Macros for the functions that read and write surfaces. The language expands them with:
 *
 *   __ROSEHIP_SURFACE_OBJECT   the type of a surface object
 *   __ROSEHIP_BOUNDARY         the last parameter, which says what an access out of range does
 *   __ROSEHIP_BOUNDARY_CODE    the device library's number for that */
#ifndef ROSEHIP_DEVICE_COMMON_SURFACES_H
#define ROSEHIP_DEVICE_COMMON_SURFACES_H

#include <rosehip/device/inline.h>

/* src/devlib/texture.c defines this. It gives null for an access that is to be dropped. */
extern "C" __device__ __attribute__((noconvergent)) void *
__rosehip_surface_address(const void *surface, unsigned size, int x, int y, int slice,
                          int boundary);

/* The variadic part is the parameters between `x` and `boundary`. */
#define __ROSEHIP_SURFACE(name, row, slice, ...)                                                   \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE void name##read(T *out, __ROSEHIP_SURFACE_OBJECT s, __VA_ARGS__,              \
                                     __ROSEHIP_BOUNDARY)                                           \
    {                                                                                              \
        void *at = __rosehip_surface_address((const void *)s, sizeof(T), x, row, slice,            \
                                             __ROSEHIP_BOUNDARY_CODE);                             \
        *out = at ? *static_cast<T *>(at) : T();                                                   \
    }                                                                                              \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE T name##read(__ROSEHIP_SURFACE_OBJECT s, __VA_ARGS__, __ROSEHIP_BOUNDARY)     \
    {                                                                                              \
        void *at = __rosehip_surface_address((const void *)s, sizeof(T), x, row, slice,            \
                                             __ROSEHIP_BOUNDARY_CODE);                             \
        return at ? *static_cast<T *>(at) : T();                                                   \
    }                                                                                              \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE void name##write(T value, __ROSEHIP_SURFACE_OBJECT s, __VA_ARGS__,            \
                                      __ROSEHIP_BOUNDARY)                                          \
    {                                                                                              \
        if (void *at = __rosehip_surface_address((const void *)s, sizeof(T), x, row, slice,        \
                                                 __ROSEHIP_BOUNDARY_CODE))                         \
            *static_cast<T *>(at) = value;                                                         \
    }

#define __ROSEHIP_COMMON_SURFACES                                                                  \
    __ROSEHIP_SURFACE(surf1D, 0, 0, int x)                                                         \
    __ROSEHIP_SURFACE(surf2D, y, 0, int x, int y)                                                  \
    __ROSEHIP_SURFACE(surf3D, y, z, int x, int y, int z)                                           \
    __ROSEHIP_SURFACE(surf1DLayered, 0, layer, int x, int layer)                                   \
    __ROSEHIP_SURFACE(surf2DLayered, y, layer, int x, int y, int layer)                            \
    __ROSEHIP_SURFACE(surfCubemap, y, face, int x, int y, int face)

#endif
