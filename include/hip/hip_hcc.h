/* The former name of hip_ext.h. */
#include <hip/hip_ext.h>
