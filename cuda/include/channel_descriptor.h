/* The channel format of a C++ element type. */
#ifndef ROSEHIP_CUDA_CHANNEL_DESCRIPTOR_H
#define ROSEHIP_CUDA_CHANNEL_DESCRIPTOR_H

#include "cuda_runtime_api.h"

#ifdef __cplusplus

inline cudaChannelFormatDesc __cudaChannels(int count, int bits, cudaChannelFormatKind kind)
{
    const cudaChannelFormatDesc format = {count > 0 ? bits : 0, count > 1 ? bits : 0,
                                          count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
    return format;
}

/* Three channels, long, long long and double have no format. */
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return __cudaChannels(0, 0, cudaChannelFormatKindNone);
}

#define __CUDA_CHANNELS(Type, count, kind)                                                         \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<Type>()                         \
    {                                                                                              \
        return __cudaChannels(count, 8 * sizeof(Type) / (count), cudaChannelFormatKind##kind);     \
    }
// clang-format off
#define __CUDA_CHANNEL_FAMILY(Scalar, vector, kind)                                                \
    __CUDA_CHANNELS(Scalar, 1, kind)                                                               \
    __CUDA_CHANNELS(vector##1, 1, kind)                                                            \
    __CUDA_CHANNELS(vector##2, 2, kind)                                                            \
    __CUDA_CHANNELS(vector##4, 4, kind)
// clang-format on

#ifdef __CHAR_UNSIGNED__
__CUDA_CHANNELS(char, 1, Unsigned)
#else
__CUDA_CHANNELS(char, 1, Signed)
#endif
__CUDA_CHANNEL_FAMILY(signed char, char, Signed)
__CUDA_CHANNEL_FAMILY(unsigned char, uchar, Unsigned)
__CUDA_CHANNEL_FAMILY(short, short, Signed)
__CUDA_CHANNEL_FAMILY(unsigned short, ushort, Unsigned)
__CUDA_CHANNEL_FAMILY(int, int, Signed)
__CUDA_CHANNEL_FAMILY(unsigned int, uint, Unsigned)
__CUDA_CHANNEL_FAMILY(float, float, Float)

#undef __CUDA_CHANNEL_FAMILY
#undef __CUDA_CHANNELS

inline cudaChannelFormatDesc cudaCreateChannelDescHalf()
{
    return __cudaChannels(1, 16, cudaChannelFormatKindFloat);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf1()
{
    return __cudaChannels(1, 16, cudaChannelFormatKindFloat);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf2()
{
    return __cudaChannels(2, 16, cudaChannelFormatKindFloat);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf4()
{
    return __cudaChannels(4, 16, cudaChannelFormatKindFloat);
}

#endif

#endif
