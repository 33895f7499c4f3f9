/* A private path of ROCm that libraries include. */
#include <hip/hip_bfloat16.h>
