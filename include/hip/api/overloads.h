/* C++ forms that take typed pointers, variables, kernels and textures without a cast. */
#ifndef ROSEHIP_API_OVERLOADS_H
#define ROSEHIP_API_OVERLOADS_H

#include <hip/hip_runtime_api.h>

#ifndef __HIP_DISABLE_CPP_FUNCTIONS__

template <class T> hipError_t hipMalloc(T **ptr, size_t size)
{
    return hipMalloc((void **)ptr, size);
}

template <class T> hipError_t hipMallocPitch(T **ptr, size_t *pitch, size_t width, size_t height)
{
    return hipMallocPitch((void **)ptr, pitch, width, height);
}

template <class T>
hipError_t hipMallocManaged(T **ptr, size_t size, unsigned int flags = hipMemAttachGlobal)
{
    return hipMallocManaged((void **)ptr, size, flags);
}

template <class T> hipError_t hipHostMalloc(T **ptr, size_t size, unsigned int flags = 0)
{
    return hipHostMalloc((void **)ptr, size, flags);
}

template <class T> hipError_t hipHostAlloc(T **ptr, size_t size, unsigned int flags = 0)
{
    return hipHostAlloc((void **)ptr, size, flags);
}

template <class T> hipError_t hipExtHostAlloc(T **ptr, size_t size, unsigned int flags = 0)
{
    return hipExtHostAlloc((void **)ptr, size, flags);
}

#endif

template <class T> hipError_t hipMallocAsync(T **ptr, size_t size, hipStream_t stream)
{
    return hipMallocAsync((void **)ptr, size, stream);
}

template <class T>
hipError_t hipMallocFromPoolAsync(T **ptr, size_t size, hipMemPool_t pool, hipStream_t stream)
{
    return hipMallocFromPoolAsync((void **)ptr, size, pool, stream);
}

template <class T = void>
hipError_t hipMallocAsync(T **ptr, size_t size, hipMemPool_t pool, hipStream_t stream)
{
    return hipMallocFromPoolAsync(ptr, size, pool, stream);
}

/* A device variable stands for its own address. */

template <class T> hipError_t hipGetSymbolAddress(void **ptr, const T &symbol)
{
    return hipGetSymbolAddress(ptr, (const void *)&symbol);
}

template <class T> hipError_t hipGetSymbolSize(size_t *size, const T &symbol)
{
    return hipGetSymbolSize(size, (const void *)&symbol);
}

template <class T>
hipError_t hipMemcpyToSymbol(const T &symbol, const void *src, size_t size, size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice)
{
    return hipMemcpyToSymbol((const void *)&symbol, src, size, offset, kind);
}

template <class T>
hipError_t hipMemcpyToSymbolAsync(const T &symbol, const void *src, size_t size, size_t offset,
                                  hipMemcpyKind kind, hipStream_t stream = nullptr)
{
    return hipMemcpyToSymbolAsync((const void *)&symbol, src, size, offset, kind, stream);
}

template <class T>
hipError_t hipMemcpyFromSymbol(void *dst, const T &symbol, size_t size, size_t offset = 0,
                               hipMemcpyKind kind = hipMemcpyDeviceToHost)
{
    return hipMemcpyFromSymbol(dst, (const void *)&symbol, size, offset, kind);
}

template <class T>
hipError_t hipMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t size, size_t offset,
                                    hipMemcpyKind kind, hipStream_t stream = nullptr)
{
    return hipMemcpyFromSymbolAsync(dst, (const void *)&symbol, size, offset, kind, stream);
}

template <class Kernel>
hipError_t hipLaunchCooperativeKernel(Kernel kernel, dim3 grid, dim3 block, void **args,
                                      unsigned int sharedBytes, hipStream_t stream)
{
    return hipLaunchCooperativeKernel((const void *)kernel, grid, block, args, sharedBytes, stream);
}

template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel kernel, int blockSize,
                                                        size_t sharedBytes)
{
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                        sharedBytes);
}

template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, Kernel kernel,
                                                                 int blockSize, size_t sharedBytes,
                                                                 unsigned int flags)
{
    return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                 blockSize, sharedBytes, flags);
}

template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, Kernel kernel,
                                             size_t sharedBytes = 0, int blockSizeLimit = 0)
{
    return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, (const void *)kernel, sharedBytes,
                                             blockSizeLimit);
}

template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, Kernel kernel,
                                                      size_t sharedBytes = 0,
                                                      int blockSizeLimit = 0,
                                                      unsigned int /* flags */ = 0)
{
    return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, kernel, sharedBytes,
                                             blockSizeLimit);
}

/* Picks the largest block size that keeps the most threads resident, where `sharedBytesFor` gives
 * the dynamic shared memory that a block size needs. */
template <class SizeFunction, class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize, int *blockSize,
                                                                  Kernel kernel,
                                                                  SizeFunction sharedBytesFor,
                                                                  int blockSizeLimit = 0,
                                                                  unsigned int flags = 0)
{
    const void *address = (const void *)kernel;
    if (!gridSize || !blockSize || !address)
        return hipErrorInvalidValue;

    int device = 0;
    hipDeviceProp_t properties;
    hipFuncAttributes attributes;
    hipError_t error = hipGetDevice(&device);
    if (error == hipSuccess)
        error = hipGetDeviceProperties(&properties, device);
    if (error == hipSuccess)
        error = hipFuncGetAttributes(&attributes, address);
    if (error != hipSuccess)
        return error;

    int size = attributes.maxThreadsPerBlock;
    if (blockSizeLimit != 0 && blockSizeLimit < size)
        size = blockSizeLimit;
    int bestSize = 0, bestBlocks = 0;
    for (; size > 0; size = (size - 1) / properties.warpSize * properties.warpSize) {
        int blocks = 0;
        error = hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, address, size,
                                                                      sharedBytesFor(size), flags);
        if (error != hipSuccess)
            return error;
        if (blocks * size > bestBlocks * bestSize) {
            bestBlocks = blocks;
            bestSize = size;
        }
    }
    *gridSize = bestBlocks * properties.multiProcessorCount;
    *blockSize = bestSize;
    return hipSuccess;
}

template <class SizeFunction, class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize,
                                                         Kernel kernel, SizeFunction sharedBytesFor,
                                                         int blockSizeLimit = 0)
{
    return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                  sharedBytesFor, blockSizeLimit);
}

/* Where no format is given, linear memory has the texture's and an array has its own. */

template <class = void>
hipError_t hipBindTexture(size_t *offset, const textureReference &ref, const void *ptr,
                          const hipChannelFormatDesc &format, size_t size = UINT_MAX)
{
    return hipBindTexture(offset, &ref, ptr, &format, size);
}

template <class = void>
hipError_t hipBindTexture(size_t *offset, const textureReference &ref, const void *ptr,
                          size_t size = UINT_MAX)
{
    return hipBindTexture(offset, &ref, ptr, &ref.channelDesc, size);
}

template <class = void>
hipError_t hipBindTexture2D(size_t *offset, const textureReference &ref, const void *ptr,
                            const hipChannelFormatDesc &format, size_t width, size_t height,
                            size_t pitch)
{
    return hipBindTexture2D(offset, &ref, ptr, &format, width, height, pitch);
}

template <class = void>
hipError_t hipBindTexture2D(size_t *offset, const textureReference &ref, const void *ptr,
                            size_t width, size_t height, size_t pitch)
{
    return hipBindTexture2D(offset, &ref, ptr, &ref.channelDesc, width, height, pitch);
}

template <class = void>
hipError_t hipBindTextureToArray(const textureReference &ref, hipArray_const_t array,
                                 const hipChannelFormatDesc &format)
{
    return hipBindTextureToArray(&ref, array, &format);
}

template <class = void>
hipError_t hipBindTextureToArray(const textureReference &ref, hipArray_const_t array)
{
    hipChannelFormatDesc format;
    const hipError_t error = hipGetChannelDesc(&format, array);
    return error != hipSuccess ? error : hipBindTextureToArray(&ref, array, &format);
}

template <class = void>
hipError_t hipBindTextureToMipmappedArray(const textureReference &ref,
                                          hipMipmappedArray_const_t mipmap,
                                          const hipChannelFormatDesc &format)
{
    return hipBindTextureToMipmappedArray(&ref, mipmap, &format);
}

template <class = void>
hipError_t hipBindTextureToMipmappedArray(const textureReference &ref,
                                          hipMipmappedArray_const_t mipmap)
{
    hipArray_t level = nullptr;
    const hipError_t error = hipGetMipmappedArrayLevel(&level, mipmap, 0);
    return error != hipSuccess ? error
                               : hipBindTextureToMipmappedArray(&ref, mipmap, &mipmap->desc);
}

template <class = void> hipError_t hipUnbindTexture(const textureReference &ref)
{
    return hipUnbindTexture(&ref);
}

/* HIP 7.0 changed a parameter's type in three functions. Overloading them would break programs that
 * take their addresses, so macros send calls, and only calls, to forms that accept both types. */
namespace hip_impl
{
inline int *asVersion63(int *version)
{
    return version;
}

template <class = void> int *asVersion63(unsigned int *version)
{
    return reinterpret_cast<int *>(version);
}

struct MemsetParams {
    MemsetParams(const HIP_MEMSET_NODE_PARAMS *params)
        : given(params != nullptr), copy(given ? *params : HIP_MEMSET_NODE_PARAMS())
    {
    }

    template <class = void>
    MemsetParams(const hipMemsetParams *params) : given(params != nullptr), copy()
    {
        if (given)
            copy = {params->dst,         params->pitch, params->value,
                    params->elementSize, params->width, params->height};
    }

    const HIP_MEMSET_NODE_PARAMS *get() const { return given ? &copy : nullptr; }

    bool given;
    HIP_MEMSET_NODE_PARAMS copy;
};

inline hipError_t addMemsetNode(hipGraphNode_t *node, hipGraph_t graph,
                                const hipGraphNode_t *dependencies, size_t count,
                                MemsetParams params, hipCtx_t context)
{
    return hipDrvGraphAddMemsetNode(node, graph, dependencies, count, params.get(), context);
}

inline hipError_t setMemsetNode(hipGraphExec_t exec, hipGraphNode_t node, MemsetParams params,
                                hipCtx_t context)
{
    return hipDrvGraphExecMemsetNodeSetParams(exec, node, params.get(), context);
}
} // namespace hip_impl

#define hipCtxGetApiVersion(context, version)                                                      \
    hipCtxGetApiVersion(context, hip_impl::asVersion63(version))
#define hipDrvGraphAddMemsetNode(...) hip_impl::addMemsetNode(__VA_ARGS__)
#define hipDrvGraphExecMemsetNodeSetParams(...) hip_impl::setMemsetNode(__VA_ARGS__)

#endif
