/* What the code that Clang adds to a host object calls: its constructor, and the halves of <<<>>>.
 */
#include "runtime/cuda/face.h"

#include "runtime/core/module/module.h"

#include <hip/api/registration.h>
#include <detail/registration.h>
#include <stdlib.h>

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

/* nvcc writes this call for a __managed__ variable, whose first value only the bundle has. Each
 * object that defines an inline variable registers it. */
void __rosehip_register_managed(void **binary, void **pointer, const char *name, size_t size,
                                unsigned int alignment)
{
    void *first_value = *pointer ? NULL : calloc(1, size + 1);
    if (!first_value)
        return;
    program_copy_managed((void *)binary, name, first_value, size);
    __hipRegisterManagedVar((void *)binary, pointer, first_value, name, size, alignment);
    if (*pointer != first_value)
        free(first_value);
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                       cudaStream_t *stream)
{
    return __hipPopCallConfiguration(grid, block, sharedBytes, stream);
}

// NOLINTEND(bugprone-reserved-identifier)
