/* The types of textures, with the C++ class of a texture reference. */
#ifndef ROSEHIP_TEXTURE_TYPES_H
#define ROSEHIP_TEXTURE_TYPES_H

#include <hip/api/textures.h>
#include <hip/channel_descriptor.h>

#ifdef __cplusplus

#ifdef __HIP__
#define __HIP_TEXTURE_ATTRIB __attribute__((device_builtin_texture_type))
#else
#define __HIP_TEXTURE_ATTRIB
#endif

template <class T, int Type = hipTextureType1D, hipTextureReadMode Mode = hipReadModeElementType>
struct __HIP_TEXTURE_ATTRIB texture : textureReference {
    texture(int isNormalized = 0, hipTextureFilterMode filter = hipFilterModePoint,
            hipTextureAddressMode address = hipAddressModeClamp,
            hipChannelFormatDesc channels = hipCreateChannelDesc<T>())
        : textureReference()
    {
        normalized = isNormalized;
        readMode = Mode;
        filterMode = filter;
        addressMode[0] = addressMode[1] = addressMode[2] = address;
        channelDesc = channels;
    }
};

#endif

#endif
