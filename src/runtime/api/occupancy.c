/* How many blocks of a kernel are resident at once. */
#include "runtime/api/api.h"
#include "runtime/core/backend.h"
#include "runtime/core/module/module.h"

/* A kernel as either family of calls names it. */
struct question {
    const void *stub;
    hipFunction_t function;
    bool by_handle;
    size_t shared;
    unsigned flags;
};

static hipError_t find_kernel(const struct question *question, struct function **out_function)
{
    if (question->flags > hipOccupancyDisableCachingOverride)
        return hipErrorInvalidValue;
    if (!question->by_handle)
        return function_of_stub(question->stub, current_device(), out_function);
    *out_function = function_find(question->function);
    return *out_function ? hipSuccess : hipErrorInvalidValue;
}

static hipError_t resident_blocks(struct function *function, int block_size, size_t shared,
                                  int *out_blocks)
{
    const hipDeviceProp_t *device = &function->module->device->properties;
    *out_blocks = 0;
    if (block_size > device->maxThreadsPerBlock || shared > device->sharedMemPerBlockOptin)
        return hipSuccess;
    return backend->occupancy(function, (uint32_t)block_size, shared, out_blocks);
}

static hipError_t active_blocks(struct question question, int block_size, int *out_blocks)
{
    struct function *function;
    TRY(out_blocks ? find_kernel(&question, &function) : hipErrorInvalidValue);
    return block_size > 0 ? resident_blocks(function, block_size, question.shared, out_blocks)
                          : hipErrorInvalidValue;
}

/* The largest block that may be launched, and the grid of those that fills the device. */
static hipError_t best_block(struct question question, int limit, int *out_grid, int *out_block)
{
    struct function *function;
    TRY(out_grid && out_block ? find_kernel(&question, &function) : hipErrorInvalidValue);
    hipFuncAttributes attributes = {.maxThreadsPerBlock = (int)function->kernel->max_threads};
    if (backend->function_describe)
        TRY(backend->function_describe(function, &attributes));
    int size = attributes.maxThreadsPerBlock, wave = (int)function->module->image->wave_size,
        blocks;
    if (limit > 0 && limit < size)
        size = limit;
    if (size > wave)
        size -= size % wave;
    TRY(resident_blocks(function, size, question.shared, &blocks));
    *out_block = size;
    *out_grid = blocks * function->module->device->properties.multiProcessorCount;
    return hipSuccess;
}

static struct question of_stub(const void *stub, size_t shared, unsigned flags)
{
    return (struct question){stub, NULL, false, shared, flags};
}

static struct question of_handle(hipFunction_t function, size_t shared, unsigned flags)
{
    return (struct question){NULL, function, true, shared, flags};
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                        int blockSize, size_t sharedBytes)
{
    return API(active_blocks(of_stub(kernel, sharedBytes, 0), blockSize, blocks), blocks, kernel,
               blockSize, sharedBytes);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                 int blockSize, size_t sharedBytes,
                                                                 unsigned int flags)
{
    return API(active_blocks(of_stub(kernel, sharedBytes, flags), blockSize, blocks), blocks,
               kernel, blockSize, sharedBytes, flags);
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, const void *kernel,
                                             size_t sharedBytes, int blockSizeLimit)
{
    return API(best_block(of_stub(kernel, sharedBytes, 0), blockSizeLimit, gridSize, blockSize),
               gridSize, blockSize, kernel, sharedBytes, blockSizeLimit);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t function,
                                                              int blockSize, size_t sharedBytes)
{
    return API(active_blocks(of_handle(function, sharedBytes, 0), blockSize, blocks), blocks,
               function, blockSize, sharedBytes);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, hipFunction_t function, int blockSize, size_t sharedBytes, unsigned int flags)
{
    return API(active_blocks(of_handle(function, sharedBytes, flags), blockSize, blocks), blocks,
               function, blockSize, sharedBytes, flags);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize,
                                                   hipFunction_t function, size_t sharedBytes,
                                                   int blockSizeLimit)
{
    return API(best_block(of_handle(function, sharedBytes, 0), blockSizeLimit, gridSize, blockSize),
               gridSize, blockSize, function, sharedBytes, blockSizeLimit);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize,
                                                            hipFunction_t function,
                                                            size_t sharedBytes, int blockSizeLimit,
                                                            unsigned int flags)
{
    return API(
        best_block(of_handle(function, sharedBytes, flags), blockSizeLimit, gridSize, blockSize),
        gridSize, blockSize, function, sharedBytes, blockSizeLimit, flags);
}
