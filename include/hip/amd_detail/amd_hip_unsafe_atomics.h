/* A private path of ROCm that libraries include. */
#include <hip/device_functions.h>
