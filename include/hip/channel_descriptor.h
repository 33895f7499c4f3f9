/* The channel format of a C++ element type. */
#ifndef ROSEHIP_CHANNEL_DESCRIPTOR_H
#define ROSEHIP_CHANNEL_DESCRIPTOR_H

#include <hip/api/arrays.h>
#include <hip/hip_vector_types.h>

#ifdef __cplusplus

namespace hip_impl
{
inline hipChannelFormatDesc channels(int count, int bits, hipChannelFormatKind kind)
{
    const hipChannelFormatDesc format = {count > 0 ? bits : 0, count > 1 ? bits : 0,
                                         count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
    return format;
}
} // namespace hip_impl

/* As in ROCm, three channels, long, long long and double have no format. */
template <class T> inline hipChannelFormatDesc hipCreateChannelDesc()
{
    return hip_impl::channels(0, 0, hipChannelFormatKindNone);
}

#define __HIP_CHANNELS(Type, count, kind)                                                          \
    template <> inline hipChannelFormatDesc hipCreateChannelDesc<Type>()                           \
    {                                                                                              \
        return hip_impl::channels(count, 8 * sizeof(Type) / (count), hipChannelFormatKind##kind);  \
    }
#define __HIP_CHANNEL_FAMILY(Scalar, vector, kind)                                                 \
    __HIP_CHANNELS(Scalar, 1, kind)                                                                \
    __HIP_CHANNELS(vector##1, 1, kind)                                                             \
    __HIP_CHANNELS(vector##2, 2, kind) __HIP_CHANNELS(vector##4, 4, kind)

__HIP_CHANNELS(char, 1, Signed)
__HIP_CHANNEL_FAMILY(signed char, char, Signed)
__HIP_CHANNEL_FAMILY(unsigned char, uchar, Unsigned)
__HIP_CHANNEL_FAMILY(short, short, Signed)
__HIP_CHANNEL_FAMILY(unsigned short, ushort, Unsigned)
__HIP_CHANNEL_FAMILY(int, int, Signed)
__HIP_CHANNEL_FAMILY(unsigned int, uint, Unsigned)
__HIP_CHANNEL_FAMILY(float, float, Float)

#undef __HIP_CHANNEL_FAMILY
#undef __HIP_CHANNELS

inline hipChannelFormatDesc hipCreateChannelDescHalf1()
{
    return hip_impl::channels(1, 16, hipChannelFormatKindFloat);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf2()
{
    return hip_impl::channels(2, 16, hipChannelFormatKindFloat);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf4()
{
    return hip_impl::channels(4, 16, hipChannelFormatKindFloat);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf()
{
    return hipCreateChannelDescHalf1();
}

#endif

#endif
