/* A private path of ROCm that libraries include. */
#include <hip/math_functions.h>
