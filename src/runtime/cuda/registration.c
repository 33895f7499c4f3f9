/* What the code that Clang adds to a host object calls: its constructor, and the halves of <<<>>>.
 */
#include "runtime/cuda/face.h"

#include <hip/api/registration.h>
#include <detail/registration.h>

// NOLINTBEGIN(bugprone-reserved-identifier)

void **__cudaRegisterFatBinary(void *wrapper)
{
    return __hipRegisterFatBinary(wrapper);
}

/* A bundle is loaded when a device first needs it, so its end is no event. */
void __cudaRegisterFatBinaryEnd(void **binary)
{
    (void)binary;
}

void __cudaUnregisterFatBinary(void **binary)
{
    __hipUnregisterFatBinary(binary);
}

void __cudaRegisterFunction(void **binary, const char *kernel, char *deviceFunction,
                            const char *name, int threadLimit, void *threadId, void *blockId,
                            dim3 *block, dim3 *grid, int *warpSize)
{
    __hipRegisterFunction(binary, kernel, deviceFunction, name, (unsigned)threadLimit, threadId,
                          blockId, block, grid, warpSize);
}

void __cudaRegisterVar(void **binary, char *symbol, char *hostName, char *name, int external,
                       size_t size, int constant, int global)
{
    __hipRegisterVar(binary, symbol, hostName, name, external, size, constant, global);
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                       cudaStream_t *stream)
{
    return __hipPopCallConfiguration(grid, block, sharedBytes, stream);
}

// NOLINTEND(bugprone-reserved-identifier)
