/* A part of NVIDIA's headers that programs include by name. */
#include "cuda_runtime.h"
