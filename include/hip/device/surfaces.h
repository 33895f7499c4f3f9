/* Reading and writing surfaces in kernels. `x` counts bytes. */
#ifndef ROSEHIP_DEVICE_SURFACES_H
#define ROSEHIP_DEVICE_SURFACES_H

#include <hip/device/base.h>

/* src/devlib/texture.c defines this. It gives null for an access that is to be dropped. */
extern "C" __device__ __attribute__((noconvergent)) void *
__rosehip_surface_address(hipSurfaceObject_t surface, unsigned size, int x, int y, int slice,
                          int boundary);

/* The variadic part is the parameters between `x` and `boundary`. */
#define __ROSEHIP_SURFACE(name, row, slice, ...)                                                   \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE void name##read(T *out, hipSurfaceObject_t s, __VA_ARGS__,                    \
                                     int boundary = hipBoundaryModeZero)                           \
    {                                                                                              \
        void *at = __rosehip_surface_address(s, sizeof(T), x, row, slice, boundary);               \
        *out = at ? *static_cast<T *>(at) : T();                                                   \
    }                                                                                              \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE T name##read(hipSurfaceObject_t s, __VA_ARGS__,                               \
                                  int boundary = hipBoundaryModeZero)                              \
    {                                                                                              \
        void *at = __rosehip_surface_address(s, sizeof(T), x, row, slice, boundary);               \
        return at ? *static_cast<T *>(at) : T();                                                   \
    }                                                                                              \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE void name##write(T value, hipSurfaceObject_t s, __VA_ARGS__,                  \
                                      int boundary = hipBoundaryModeZero)                          \
    {                                                                                              \
        if (void *at = __rosehip_surface_address(s, sizeof(T), x, row, slice, boundary))           \
            *static_cast<T *>(at) = value;                                                         \
    }

__ROSEHIP_SURFACE(surf1D, 0, 0, int x)
__ROSEHIP_SURFACE(surf2D, y, 0, int x, int y)
__ROSEHIP_SURFACE(surf3D, y, z, int x, int y, int z)
__ROSEHIP_SURFACE(surf1DLayered, 0, layer, int x, int layer)
__ROSEHIP_SURFACE(surf2DLayered, y, layer, int x, int y, int layer)
__ROSEHIP_SURFACE(surfCubemap, y, face, int x, int y, int face)
__ROSEHIP_SURFACE(surfCubemapLayered, y, 6 * layer + face, int x, int y, int face, int layer)

#undef __ROSEHIP_SURFACE

#endif
