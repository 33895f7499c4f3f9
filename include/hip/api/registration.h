/* What a host object's constructor calls to announce its device code. Only the runtime includes
 * this. */
#ifndef ROSEHIP_API_REGISTRATION_H
#define ROSEHIP_API_REGISTRATION_H

#include <hip/api/handles.h>

__HIP_BEGIN_API

void **__hipRegisterFatBinary(const void *wrapper);
void __hipUnregisterFatBinary(void **binary);
void __hipRegisterFunction(void **binary, const void *kernel, char *deviceFunction,
                           const char *name, unsigned int threadLimit, void *threadId,
                           void *blockId, dim3 *block, dim3 *grid, int *waveSize);
void __hipRegisterVar(void **binary, void *symbol, char *hostName, char *name, int external,
                      size_t size, int constant, int global);
void __hipRegisterManagedVar(void *binary, void **pointer, void *initial, const char *name,
                             size_t size, unsigned int alignment);
void __hipRegisterTexture(void **binary, void *symbol, char *hostName, char *name, int type,
                          int normalized, int external);
void __hipRegisterSurface(void **binary, void *symbol, char *hostName, char *name, int type,
                          int external);

__HIP_END_API

#endif
