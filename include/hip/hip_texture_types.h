/* Another name for texture_types.h. */
#ifndef ROSEHIP_HIP_TEXTURE_TYPES_H
#define ROSEHIP_HIP_TEXTURE_TYPES_H

#include <hip/texture_types.h>

#endif
