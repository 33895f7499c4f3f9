// A kernel for each function of functions.def. The three directions of a rounded operation share
// one.
#include <hip/hip_runtime.h>

#define KERNEL(label, T, result)                                                                   \
    extern "C" __global__ void label(const T *in, T *out, int direction)                           \
    {                                                                                              \
        unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                                        \
        T x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];                                     \
        (void)y, (void)z, (void)direction;                                                         \
        out[i] = result;                                                                           \
    }

#define MATH(name, arguments, ...)                                                                 \
    KERNEL(name##_32, float, name##f arguments)                                                    \
    KERNEL(name##_64, double, name arguments)
#define FIXED_POINT MATH
#define FAST(name, arguments, ...) KERNEL(name##_32, float, name arguments)

#define EACH_DIRECTION(name, arguments)                                                            \
    (direction == 1   ? name##_rd arguments                                                        \
     : direction == 2 ? name##_ru arguments                                                        \
                      : name##_rz arguments)
#define DIRECTED(for_float, for_double, arguments, reference)                                      \
    KERNEL(for_double##_32, float, EACH_DIRECTION(for_float, arguments))                           \
    KERNEL(for_double##_64, double, EACH_DIRECTION(for_double, arguments))

#include "functions.def"
