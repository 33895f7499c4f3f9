/* A part of NVIDIA's headers that programs include by name. */
#include "../host_config.h"
