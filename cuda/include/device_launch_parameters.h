/* The built-in variables need no header of their own. */
#include <cuda_runtime.h>
