/* Reading textures in kernels: HIP's vectors as texels, and the forms for texture references. */
#ifndef ROSEHIP_DEVICE_TEXTURES_H
#define ROSEHIP_DEVICE_TEXTURES_H

#include <hip/device/base.h>
#include <hip/hip_vector_types.h>

namespace __rosehip
{

/* A texel's type with floats for its channels, and with four channels. */
template <class T> struct texel_like {
    typedef float normalized;
    typedef HIP_vector_type<T, 4> gathered;
};
template <class T, unsigned Rank> struct texel_like<HIP_vector_type<T, Rank>> {
    typedef HIP_vector_type<float, Rank> normalized;
    typedef HIP_vector_type<T, 4> gathered;
};

/* What reading a texture reference gives. */
template <class T, hipTextureReadMode Mode> struct read_as {
    typedef T type;
};
template <class T> struct read_as<T, hipReadModeNormalizedFloat> {
    typedef typename texel_like<T>::normalized type;
};

} // namespace __rosehip

#define __ROSEHIP_TEXTURE hipTextureObject_t
#define __ROSEHIP_OWN_FORM(name, parameters, arguments)                                            \
    template <class T, int Type, hipTextureReadMode Mode,                                          \
              class Result = typename __rosehip::read_as<T, Mode>::type>                           \
    __ROSEHIP_DEVICE Result name(const texture<T, Type, Mode> &t, __ROSEHIP_LIST parameters)       \
    {                                                                                              \
        return name<Result>(t.textureObject, __ROSEHIP_LIST arguments);                            \
    }

#include <rosehip/device/textures.h>

namespace __rosehip
{

template <class T, unsigned Rank> struct texel<HIP_vector_type<T, Rank>> {
    static_assert(Rank != 3, "a texel has 1, 2 or 4 channels");
    static constexpr unsigned channels = Rank;
    static __ROSEHIP_DEVICE HIP_vector_type<T, Rank> from(__rosehip_texel bits)
    {
        HIP_vector_type<T, Rank> value;
        value.x = texel<T>::from(bits);
        value.data[Rank > 1 ? 1 : 0] = texel<T>::from(Rank > 1 ? bits.yyyy : bits);
        if (Rank > 2) {
            value.data[Rank > 2 ? 2 : 0] = texel<T>::from(bits.zzzz);
            value.data[Rank > 2 ? 3 : 0] = texel<T>::from(bits.wwww);
        }
        return value;
    }
};

} // namespace __rosehip

template <class T, int Type, hipTextureReadMode Mode,
          class Result =
              typename __rosehip::texel_like<typename __rosehip::read_as<T, Mode>::type>::gathered>
__ROSEHIP_DEVICE Result tex2Dgather(const texture<T, Type, Mode> &t, float x, float y,
                                    int channel = 0)
{
    return tex2Dgather<Result>(t.textureObject, x, y, channel);
}

#endif
