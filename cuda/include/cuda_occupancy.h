/* Thrust includes this, and uses nothing of it. cudaOccupancyMaxActiveBlocksPerMultiprocessor and
 * its kin answer what the calculator would. */
#ifndef ROSEHIP_CUDA_OCCUPANCY_H
#define ROSEHIP_CUDA_OCCUPANCY_H

#include <limits.h>
#include <stddef.h>
#include <string.h>

#endif
