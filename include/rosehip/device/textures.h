/* Reading textures in kernels. The device library does the sampling; these templates only choose
 * the coordinates and the result's type. The language first declares its vector types, and:
 *
 *   __ROSEHIP_TEXTURE                                 the type of a texture object
 *   __ROSEHIP_OWN_FORM(name, parameters, arguments)   its further overloads of a function
 *
 * It also specialises __rosehip::texel for its vectors. */
#ifndef ROSEHIP_DEVICE_COMMON_TEXTURES_H
#define ROSEHIP_DEVICE_COMMON_TEXTURES_H

#include <rosehip/device/traits.h>

typedef unsigned __rosehip_texel __attribute__((ext_vector_type(4)));
typedef float __rosehip_float4 __attribute__((ext_vector_type(4)));

/* src/devlib/texture.c defines these. A shape is 1, 2 or 3 dimensions, or 4 for a cubemap. */
extern "C" {
__device__ __attribute__((noconvergent)) __rosehip_texel
__rosehip_texture_fetch(const void *texture, unsigned channels, int x);
__device__ __attribute__((noconvergent)) __rosehip_texel
__rosehip_texture_sample(const void *texture, unsigned shape, unsigned channels, float x, float y,
                         float z, int layer, float level);
__device__ __attribute__((noconvergent)) __rosehip_texel
__rosehip_texture_gather(const void *texture, float x, float y, int channel);
__device__ __attribute__((noconvergent)) float
__rosehip_texture_level(const void *texture, unsigned shape, __rosehip_float4 at,
                        __rosehip_float4 dx, __rosehip_float4 dy);
}

namespace __rosehip
{

/* How a `T` is made from the four 32-bit channels of a texel. */
template <class T> struct texel {
    static_assert(sizeof(T) <= 4, "a texel has 1, 2 or 4 channels of char, short, int or float");
    static constexpr unsigned channels = 1;
    static __ROSEHIP_DEVICE T from(__rosehip_texel bits)
    {
        return T(1) / T(2) == T(0) ? T(bits.x) : T(bit_cast<float>(unsigned(bits.x)));
    }
};

template <class T>
__ROSEHIP_DEVICE T sample(__ROSEHIP_TEXTURE texture, unsigned shape, float x, float y, float z,
                          int layer, float level)
{
    return texel<T>::from(__rosehip_texture_sample((const void *)texture, shape, texel<T>::channels,
                                                   x, y, z, layer, level));
}

template <class T>
__ROSEHIP_DEVICE T sample_by_gradient(__ROSEHIP_TEXTURE texture, unsigned shape, float x, float y,
                                      float z, int layer, __rosehip_float4 dx, __rosehip_float4 dy)
{
    float level =
        __rosehip_texture_level((const void *)texture, shape, __rosehip_float4{x, y, z, 0}, dx, dy);
    return sample<T>(texture, shape, x, y, z, layer, level);
}

} // namespace __rosehip

#define __ROSEHIP_LIST(...) __VA_ARGS__

/* Each function has a form that returns the texel, one that stores it, and the language's. */
#define __ROSEHIP_OF_OBJECT(name, parameters, arguments, ...)                                      \
    template <class T> __ROSEHIP_DEVICE T name(__ROSEHIP_TEXTURE t, __ROSEHIP_LIST parameters)     \
    {                                                                                              \
        return __rosehip::__VA_ARGS__;                                                             \
    }                                                                                              \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE void name(T *out, __ROSEHIP_TEXTURE t, __ROSEHIP_LIST parameters)             \
    {                                                                                              \
        *out = name<T>(t, __ROSEHIP_LIST arguments);                                               \
    }
#define __ROSEHIP_READ(name, parameters, arguments, ...)                                           \
    __ROSEHIP_OF_OBJECT(name, parameters, arguments, __VA_ARGS__)                                  \
    __ROSEHIP_OWN_FORM(name, parameters, arguments)

/* `name` reads the first level, `name`Lod the given one and `name`Grad the one that suits two
 * gradients. `where` is shape, x, y, z and layer. */
#define __ROSEHIP_SAMPLE(name, parameters, arguments, where, Gradient, widen)                      \
    __ROSEHIP_READ(name, parameters, arguments, sample<T>(t, __ROSEHIP_LIST where, 0))             \
    __ROSEHIP_READ(name##Lod, (__ROSEHIP_LIST parameters, float level),                            \
                   (__ROSEHIP_LIST arguments, level), sample<T>(t, __ROSEHIP_LIST where, level))   \
    __ROSEHIP_READ(name##Grad, (__ROSEHIP_LIST parameters, Gradient dx, Gradient dy),              \
                   (__ROSEHIP_LIST arguments, dx, dy),                                             \
                   sample_by_gradient<T>(t, __ROSEHIP_LIST where, widen(dx), widen(dy)))

// clang-format off
#define __ROSEHIP_X(d) __rosehip_float4{d, 0, 0, 0}
#define __ROSEHIP_XY(d) __rosehip_float4{d.x, d.y, 0, 0}
#define __ROSEHIP_XYZ(d) __rosehip_float4{d.x, d.y, d.z, 0}

__ROSEHIP_SAMPLE(tex1D, (float x), (x), (1, x, 0, 0, 0), float, __ROSEHIP_X)
__ROSEHIP_SAMPLE(tex2D, (float x, float y), (x, y), (2, x, y, 0, 0), float2, __ROSEHIP_XY)
__ROSEHIP_SAMPLE(tex3D, (float x, float y, float z), (x, y, z), (3, x, y, z, 0), float4,
                 __ROSEHIP_XYZ)
__ROSEHIP_SAMPLE(texCubemap, (float x, float y, float z), (x, y, z), (4, x, y, z, 0), float4,
                 __ROSEHIP_XYZ)
__ROSEHIP_SAMPLE(tex1DLayered, (float x, int layer), (x, layer), (1, x, 0, 0, layer), float,
                 __ROSEHIP_X)
__ROSEHIP_SAMPLE(tex2DLayered, (float x, float y, int layer), (x, y, layer), (2, x, y, 0, layer),
                 float2, __ROSEHIP_XY)
__ROSEHIP_SAMPLE(texCubemapLayered, (float x, float y, float z, int layer), (x, y, z, layer),
                 (4, x, y, z, layer), float4, __ROSEHIP_XYZ)

__ROSEHIP_READ(tex1Dfetch, (int x), (x),
               texel<T>::from(__rosehip_texture_fetch((const void *)t, __rosehip::texel<T>::channels, x)))
__ROSEHIP_OF_OBJECT(tex2Dgather, (float x, float y, int channel = 0), (x, y, channel),
                    texel<T>::from(__rosehip_texture_gather((const void *)t, x, y, channel)))
// clang-format on

#undef __ROSEHIP_X
#undef __ROSEHIP_XY
#undef __ROSEHIP_XYZ
#undef __ROSEHIP_SAMPLE
#undef __ROSEHIP_READ
#undef __ROSEHIP_OF_OBJECT
#undef __ROSEHIP_OWN_FORM
#undef __ROSEHIP_TEXTURE
#undef __ROSEHIP_LIST

#endif
