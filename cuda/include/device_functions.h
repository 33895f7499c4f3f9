/* The device language, but for the 16-bit and 8-bit floats. Empty outside a CUDA compilation. */
#ifndef ROSEHIP_CUDA_DEVICE_FUNCTIONS_H
#define ROSEHIP_CUDA_DEVICE_FUNCTIONS_H

#include "vector_functions.h"

#if defined(__clang__) && defined(__CUDA__)

#include "detail/atomics.h"
#include "detail/barriers.h"
#include "detail/dialect.h"
#include "detail/ids.h"
#include "detail/integers.h"
#include "detail/math.h"
#include "detail/memory.h"
#include "detail/rounded.h"
#include "detail/services.h"
#include "detail/textures.h"
#include "detail/video.h"
#include "detail/warp.h"

#endif

#endif
