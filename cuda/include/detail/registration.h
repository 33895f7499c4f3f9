/* What the code that Clang adds to a host object calls. Only the runtime includes this. */
#ifndef ROSEHIP_CUDA_DETAIL_REGISTRATION_H
#define ROSEHIP_CUDA_DETAIL_REGISTRATION_H

#include "../driver_types.h"

__CUDA_BEGIN_API

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **binary);
void __cudaUnregisterFatBinary(void **binary);
void __cudaRegisterFunction(void **binary, const char *kernel, char *deviceFunction,
                            const char *name, int threadLimit, void *threadId, void *blockId,
                            dim3 *block, dim3 *grid, int *warpSize);
void __cudaRegisterVar(void **binary, char *symbol, char *hostName, char *name, int external,
                       size_t size, int constant, int global);
void __rosehip_register_managed(void **binary, void **pointer, const char *name, size_t size,
                                unsigned int alignment);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                       cudaStream_t *stream);

__CUDA_END_API

#endif
