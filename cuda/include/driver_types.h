/* The types of the runtime API. */
#ifndef ROSEHIP_CUDA_DRIVER_TYPES_H
#define ROSEHIP_CUDA_DRIVER_TYPES_H

/* Programs test for this name to learn that the types are there. */
#define __DRIVER_TYPES_H__

#include "detail/device_properties.h"
#include "detail/graph_types.h"
#include "detail/resource_types.h"

#endif
