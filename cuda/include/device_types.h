/* The roundings of the functions that take one as an argument. */
#ifndef ROSEHIP_CUDA_DEVICE_TYPES_H
#define ROSEHIP_CUDA_DEVICE_TYPES_H

#include "host_defines.h"

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

#endif
