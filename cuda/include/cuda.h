/* CUDA's driver API. */
#ifndef ROSEHIP_CUDA_CUDA_H
#define ROSEHIP_CUDA_CUDA_H

#define CUDA_VERSION 12040

#endif
