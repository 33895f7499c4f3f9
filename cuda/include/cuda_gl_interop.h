/* Sharing memory with OpenGL. A program may include this, but a call is an error at build time. */
#ifndef ROSEHIP_CUDA_CUDA_GL_INTEROP_H
#define ROSEHIP_CUDA_CUDA_GL_INTEROP_H

#include "cuda_runtime_api.h"

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif

__CUDA_BEGIN_API

__CUDA_REFUSED(cudaError_t, cudaGLGetDevices, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGLSetGLDevice, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGraphicsGLRegisterImage, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGraphicsGLRegisterBuffer, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGLRegisterBufferObject, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGLUnregisterBufferObject, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGLMapBufferObject, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGLUnmapBufferObject, "graphics")

__CUDA_END_API

#endif
