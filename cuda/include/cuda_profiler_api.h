/* Marks the part of a run that is to be profiled. */
#ifndef ROSEHIP_CUDA_CUDA_PROFILER_API_H
#define ROSEHIP_CUDA_CUDA_PROFILER_API_H

#include "driver_types.h"

__CUDA_BEGIN_API

cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

__CUDA_END_API

#endif
