#include "runtime/core/image/format.h"

/* In the order of hipResourceViewFormat, which lists each with 1, 2 and 4 channels. */
static const struct format formats[] = {
    {HIP_AD_FORMAT_UNSIGNED_INT8, hipChannelFormatKindUnsigned, 1, 1},
    {HIP_AD_FORMAT_SIGNED_INT8, hipChannelFormatKindSigned, 1, 1},
    {HIP_AD_FORMAT_UNSIGNED_INT16, hipChannelFormatKindUnsigned, 2, 1},
    {HIP_AD_FORMAT_SIGNED_INT16, hipChannelFormatKindSigned, 2, 1},
    {HIP_AD_FORMAT_UNSIGNED_INT32, hipChannelFormatKindUnsigned, 4, 1},
    {HIP_AD_FORMAT_SIGNED_INT32, hipChannelFormatKindSigned, 4, 1},
    {HIP_AD_FORMAT_HALF, hipChannelFormatKindFloat, 2, 1},
    {HIP_AD_FORMAT_FLOAT, hipChannelFormatKindFloat, 4, 1},
};

static hipError_t with_channels(struct format format, unsigned channels, struct format *out_format)
{
    if (channels != 1 && channels != 2 && channels != 4)
        return hipErrorInvalidValue;
    format.channels = channels;
    *out_format = format;
    return hipSuccess;
}

hipError_t format_of_driver(hipArray_Format type, unsigned channels, struct format *out_format)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].type == type)
            return with_channels(formats[i], channels, out_format);
    }
    return hipErrorInvalidValue;
}

hipError_t format_of_channels(const hipChannelFormatDesc *description, struct format *out_format)
{
    if (!description)
        return hipErrorInvalidValue;
    /* The channels in use come first and are of one width. */
    const int bits[] = {description->x, description->y, description->z, description->w};
    unsigned channels = 0;
    for (unsigned i = 0; i < COUNT_OF(bits); i++) {
        if (bits[i] != 0 && (bits[i] != bits[0] || channels++ != i))
            return hipErrorInvalidValue;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].kind == description->f && (int)formats[i].channel_bytes * 8 == bits[0])
            return with_channels(formats[i], channels, out_format);
    }
    return hipErrorInvalidValue;
}

hipError_t format_of_view(hipResourceViewFormat view, struct format *out_format)
{
    unsigned index = (unsigned)view - hipResViewFormatUnsignedChar1;
    if (index >= 3 * COUNT_OF(formats))
        return hipErrorInvalidValue;
    return with_channels(formats[index / 3], 1U << index % 3, out_format);
}

hipChannelFormatDesc format_channels(struct format format)
{
    int bits = 8 * (int)format.channel_bytes;
    int second = format.channels > 1 ? bits : 0;
    int rest = format.channels > 2 ? bits : 0;
    return (hipChannelFormatDesc){bits, second, rest, rest, format.kind};
}

hipResourceViewFormat format_view(struct format format)
{
    unsigned row = 0;
    while (formats[row].type != format.type)
        row++;
    return hipResViewFormatUnsignedChar1 + 3 * row + format.channels / 2;
}
