/* A part of NVIDIA's headers that programs include by name. */
#include "../device_functions.h"
