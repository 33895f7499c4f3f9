/* The attributes and the occupancy of kernels. */
#include "runtime/cuda/face.h"

#include "base/arch.h"
#include "runtime/core/module/module.h"

/* Programs divide by a kernel's registers. This many never limit its occupancy. */
enum { CPU_REGISTERS = 32 };

static hipError_t describe(cudaFuncAttributes *out, const void *stub)
{
    struct function *function;
    hipFuncAttributes found;
    TRY(out ? function_of_stub(stub, current_device(), &function) : hipErrorInvalidValue);
    TRY(hipFuncGetAttributes(&found, stub));
    /* CUB chooses its code by ptxVersion, which must therefore be the kernel's __CUDA_ARCH__. */
    const struct arch *built_for = arch_find(function->module->image->arch);
    *out = (cudaFuncAttributes){
        .sharedSizeBytes = found.sharedSizeBytes,
        .constSizeBytes = found.constSizeBytes,
        .localSizeBytes = found.localSizeBytes,
        .maxThreadsPerBlock = found.maxThreadsPerBlock,
        .numRegs = found.numRegs ?: CPU_REGISTERS,
        .ptxVersion = built_for ? (int)arch_version(built_for) : found.ptxVersion,
        .binaryVersion = found.binaryVersion,
        .maxDynamicSharedSizeBytes = found.maxDynamicSharedSizeBytes,
        .preferredShmemCarveout = found.preferredShmemCarveout,
    };
    return hipSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel)
{
    return CUDA(describe(attributes, kernel), attributes, kernel);
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value)
{
    return CUDA(hipFuncSetAttribute(kernel, attribute, value), kernel, attribute, value);
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config)
{
    return CUDA(hipFuncSetCacheConfig(kernel, config), kernel, config);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig config)
{
    return CUDA(hipFuncSetSharedMemConfig(kernel, config), kernel, config);
}

static hipError_t get_name(const char **out_name, const void *stub)
{
    struct function *function;
    TRY(function_of_stub(stub, current_device(), &function));
    return API_STORE(out_name, function->kernel->name);
}

static hipError_t get_parameter(const void *stub, size_t index, size_t *out_offset,
                                size_t *out_size)
{
    struct function *function;
    TRY(function_of_stub(stub, current_device(), &function));
    if (index >= function->kernel->arg_count)
        return hipErrorInvalidValue;
    if (out_size)
        *out_size = function->kernel->args[index].size;
    return API_STORE(out_offset, function->kernel->args[index].offset);
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel)
{
    return CUDA(get_name(name, kernel), name, kernel);
}

cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *size)
{
    return CUDA(get_parameter(kernel, index, offset, size), kernel, index, offset, size);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel)
{
    return CUDA(hipGetFuncBySymbol(function, kernel), function, kernel);
}

cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel)
{
    return CUDA(hipGetFuncBySymbol(TWIN(handle), kernel), handle, kernel);
}

/* ---- Occupancy ---- */

/* No block is resident whose shared memory the kernel has not opted in to. */
hipError_t cuda_resident_blocks(int *out_blocks, const void *stub, int block_size, size_t shared,
                                unsigned flags)
{
    struct function *function;
    TRY(function_of_stub(stub, current_device(), &function));
    TRY(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(out_blocks, stub, block_size, shared,
                                                              flags));
    if (shared > function->max_dynamic_shared)
        *out_blocks = 0;
    return hipSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes)
{
    return CUDA(cuda_resident_blocks(blocks, kernel, blockSize, sharedBytes, 0), blocks, kernel,
                blockSize, sharedBytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned int flags)
{
    return CUDA(cuda_resident_blocks(blocks, kernel, blockSize, sharedBytes, flags), blocks, kernel,
                blockSize, sharedBytes, flags);
}

/* The most that leaves room for `wanted` blocks, by bisection. */
static hipError_t available_shared(size_t *out_bytes, const void *stub, int wanted, int block_size)
{
    int blocks;
    TRY(cuda_resident_blocks(&blocks, stub, block_size, 0, 0));
    if (wanted <= 0 || blocks < wanted)
        return hipErrorInvalidValue;
    size_t fits = 0, too_much = current_device()->properties.sharedMemPerBlockOptin + 1;
    while (fits + 1 < too_much) {
        size_t middle = (fits + too_much) / 2;
        TRY(cuda_resident_blocks(&blocks, stub, block_size, middle, 0));
        if (blocks >= wanted)
            fits = middle;
        else
            too_much = middle;
    }
    return API_STORE(out_bytes, fits);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                      int blocks, int blockSize)
{
    return CUDA(available_shared(sharedBytes, kernel, blocks, blockSize), sharedBytes, kernel,
                blocks, blockSize);
}
