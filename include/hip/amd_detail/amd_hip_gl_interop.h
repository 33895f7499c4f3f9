/* A private path of ROCm that libraries include. */
#include <hip/hip_gl_interop.h>
