/* Sharing with OpenGL. Programs compile, and every call returns hipErrorNotSupported. */
#ifndef ROSEHIP_HIP_GL_INTEROP_H
#define ROSEHIP_HIP_GL_INTEROP_H

#include <hip/api/interop.h>

__HIP_BEGIN_API

typedef unsigned int GLuint, GLenum;

typedef enum hipGLDeviceList {
    hipGLDeviceListAll = 1,
    hipGLDeviceListCurrentFrame,
    hipGLDeviceListNextFrame
} hipGLDeviceList;

hipError_t hipGLGetDevices(unsigned int *count, int *devices, unsigned int capacity,
                           hipGLDeviceList which);
hipError_t hipGraphicsGLRegisterBuffer(hipGraphicsResource_t *resource, GLuint buffer,
                                       unsigned int flags);
hipError_t hipGraphicsGLRegisterImage(hipGraphicsResource_t *resource, GLuint image, GLenum target,
                                      unsigned int flags);

__HIP_END_API

#endif
