/* The formats of array elements and texels, which HIP spells in three ways. */
#ifndef ROSEHIP_RUNTIME_CORE_IMAGE_FORMAT_H
#define ROSEHIP_RUNTIME_CORE_IMAGE_FORMAT_H

#include "runtime/core/runtime.h"

struct format {
    hipArray_Format type;
    hipChannelFormatKind kind;
    unsigned channel_bytes, channels;
};

/* Each gives hipErrorInvalidValue for a format that no array can have. */
hipError_t format_of_driver(hipArray_Format type, unsigned channels, struct format *out_format);
hipError_t format_of_channels(const hipChannelFormatDesc *description, struct format *out_format);
hipError_t format_of_view(hipResourceViewFormat view, struct format *out_format);

hipChannelFormatDesc format_channels(struct format format);
hipResourceViewFormat format_view(struct format format);

static inline size_t format_size(struct format format)
{
    return (size_t)format.channel_bytes * format.channels;
}

#endif
