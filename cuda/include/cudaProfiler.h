/* Marks the part of a run that is to be profiled, for the driver API. */
#ifndef ROSEHIP_CUDA_CUDAPROFILER_H
#define ROSEHIP_CUDA_CUDAPROFILER_H

#include "cuda.h"

/* `rosehip trace` records the whole run. */

static __inline__ CUresult cuProfilerStart(void)
{
    return CUDA_SUCCESS;
}

static __inline__ CUresult cuProfilerStop(void)
{
    return CUDA_SUCCESS;
}

#endif
