/* A private path of ROCm that libraries include. */
#include <hip/channel_descriptor.h>
