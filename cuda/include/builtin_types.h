/* Every type of the runtime API. */
#ifndef ROSEHIP_CUDA_BUILTIN_TYPES_H
#define ROSEHIP_CUDA_BUILTIN_TYPES_H

#include "device_types.h"
#include "driver_types.h"
#include "surface_types.h"
#include "texture_types.h"

#endif
