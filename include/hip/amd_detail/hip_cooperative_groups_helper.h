/* A private path of ROCm that libraries include. */
#include <hip/hip_cooperative_groups.h>
