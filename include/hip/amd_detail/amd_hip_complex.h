/* A private path of ROCm that libraries include. */
#include <hip/hip_complex.h>
