/* A part of NVIDIA's headers that programs include by name. */
#include "../common_functions.h"
