/* All that nvcc gives a source file unasked: the runtime API, its C++ forms, and the device
 * language. */
#ifndef ROSEHIP_CUDA_CUDA_RUNTIME_H
#define ROSEHIP_CUDA_CUDA_RUNTIME_H

/* Programs test for this name to learn that the API is there. */
#define __CUDA_RUNTIME_H__

/* nvcc includes this by its path, so Clang would hold it to the program's own warnings. */
#ifdef __CUDA__
#pragma clang system_header
#endif

#include "host_defines.h"
#include "vector_functions.h"
#include "vector_types.h"

#include "channel_descriptor.h"
#include "cuda_device_runtime_api.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"

#ifdef __cplusplus
#include "detail/overloads.h"
#endif

#ifdef __CUDACC__
#include "device_functions.h"
#endif

/* Programs count on this, and on the std::initializer_list that it brings. */
#ifdef __cplusplus
#include <utility>
#endif

#endif
