/* A private path of ROCm that libraries include. */
#include <hip/hip_vector_types.h>
