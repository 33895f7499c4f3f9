/* Makes the small structs of pitched and 3-D memory. */
#ifndef ROSEHIP_CUDA_DRIVER_FUNCTIONS_H
#define ROSEHIP_CUDA_DRIVER_FUNCTIONS_H

#include "driver_types.h"

static __inline__ cudaPitchedPtr make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize,
                                                     size_t ysize)
{
    const cudaPitchedPtr pitched = {ptr, pitch, xsize, ysize};
    return pitched;
}

static __inline__ cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
    const cudaPos position = {x, y, z};
    return position;
}

static __inline__ cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
    const cudaExtent extent = {width, height, depth};
    return extent;
}

#endif
