/* The types of surfaces. */
#ifndef ROSEHIP_SURFACE_TYPES_H
#define ROSEHIP_SURFACE_TYPES_H

#include <hip/api/textures.h>

#endif
