/* A part of NVIDIA's headers that programs include by name. */
#include "cuda_fp16.h"
