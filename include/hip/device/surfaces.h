/* Reading and writing surfaces in kernels. `x` counts bytes. */
#ifndef ROSEHIP_DEVICE_SURFACES_H
#define ROSEHIP_DEVICE_SURFACES_H

#include <hip/device/base.h>
#include <rosehip/device/surfaces.h>

#define __ROSEHIP_SURFACE_OBJECT hipSurfaceObject_t
#define __ROSEHIP_BOUNDARY int boundary = hipBoundaryModeZero
#define __ROSEHIP_BOUNDARY_CODE boundary

__ROSEHIP_COMMON_SURFACES
__ROSEHIP_SURFACE(surfCubemapLayered, y, 6 * layer + face, int x, int y, int face, int layer)

#undef __ROSEHIP_BOUNDARY_CODE
#undef __ROSEHIP_BOUNDARY
#undef __ROSEHIP_SURFACE_OBJECT

#endif
