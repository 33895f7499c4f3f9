/* A part of NVIDIA's headers that programs include by name. */
#include "../math_functions.h"
