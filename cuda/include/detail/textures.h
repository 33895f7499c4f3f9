/* Reading textures, and reading and writing surfaces, whose `x` counts bytes. */
#ifndef ROSEHIP_CUDA_DETAIL_TEXTURES_H
#define ROSEHIP_CUDA_DETAIL_TEXTURES_H

#include "../surface_types.h"
#include "../texture_types.h"
#include "../vector_types.h"

/* No array is sparse, so every texel is resident. */
#define __ROSEHIP_TEXTURE cudaTextureObject_t
#define __ROSEHIP_OWN_FORM(name, parameters, arguments)                                            \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE T name(cudaTextureObject_t t, __ROSEHIP_LIST parameters, bool *is_resident)   \
    {                                                                                              \
        *is_resident = true;                                                                       \
        return name<T>(t, __ROSEHIP_LIST arguments);                                               \
    }                                                                                              \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE void name(T *out, cudaTextureObject_t t, __ROSEHIP_LIST parameters,           \
                               bool *is_resident)                                                  \
    {                                                                                              \
        *out = name<T>(t, __ROSEHIP_LIST arguments, is_resident);                                  \
    }

#include <rosehip/device/surfaces.h>
#include <rosehip/device/textures.h>

template <class T>
__ROSEHIP_DEVICE T tex2Dgather(cudaTextureObject_t t, float x, float y, bool *is_resident,
                               int channel = 0)
{
    *is_resident = true;
    return tex2Dgather<T>(t, x, y, channel);
}

template <class T>
__ROSEHIP_DEVICE void tex2Dgather(T *out, cudaTextureObject_t t, float x, float y,
                                  bool *is_resident, int channel = 0)
{
    *out = tex2Dgather<T>(t, x, y, is_resident, channel);
}

namespace __rosehip
{

#define __ROSEHIP_TEXEL(Vector, count, ...)                                                        \
    template <> struct texel<Vector##count> {                                                      \
        typedef texel<decltype(Vector##count::x)> channel;                                         \
        static constexpr unsigned channels = count;                                                \
        static __ROSEHIP_DEVICE Vector##count from(__rosehip_texel bits) { return {__VA_ARGS__}; } \
    };
#define __ROSEHIP_TEXELS(Vector)                                                                   \
    __ROSEHIP_TEXEL(Vector, 1, channel::from(bits))                                                \
    __ROSEHIP_TEXEL(Vector, 2, channel::from(bits), channel::from(bits.yyyy))                      \
    __ROSEHIP_TEXEL(Vector, 4, channel::from(bits), channel::from(bits.yyyy),                      \
                    channel::from(bits.zzzz), channel::from(bits.wwww))
__ROSEHIP_TEXELS(char)
__ROSEHIP_TEXELS(uchar)
__ROSEHIP_TEXELS(short)
__ROSEHIP_TEXELS(ushort)
__ROSEHIP_TEXELS(int)
__ROSEHIP_TEXELS(uint)
__ROSEHIP_TEXELS(float)
#undef __ROSEHIP_TEXELS
#undef __ROSEHIP_TEXEL

/* The device library numbers the modes as HIP does. */
__ROSEHIP_DEVICE int boundary_code(cudaSurfaceBoundaryMode mode)
{
    const int zero = 0, trap = 1, clamp = 2;
    return mode == cudaBoundaryModeTrap ? trap : mode == cudaBoundaryModeClamp ? clamp : zero;
}

} // namespace __rosehip

#define __ROSEHIP_SURFACE_OBJECT cudaSurfaceObject_t
#define __ROSEHIP_BOUNDARY cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap
#define __ROSEHIP_BOUNDARY_CODE __rosehip::boundary_code(boundary)

__ROSEHIP_COMMON_SURFACES
__ROSEHIP_SURFACE(surfCubemapLayered, y, layer_and_face, int x, int y, int layer_and_face)

#undef __ROSEHIP_BOUNDARY_CODE
#undef __ROSEHIP_BOUNDARY
#undef __ROSEHIP_SURFACE_OBJECT

#endif
