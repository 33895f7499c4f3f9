/* C++ forms that take typed pointers, variables and kernels without a cast, and the forms that
 * other versions of CUDA give a function. */
#ifndef ROSEHIP_CUDA_DETAIL_OVERLOADS_H
#define ROSEHIP_CUDA_DETAIL_OVERLOADS_H

#include "../cuda_runtime_api.h"

template <class T> cudaError_t cudaMalloc(T **ptr, size_t size)
{
    return ::cudaMalloc((void **)(void *)ptr, size);
}

template <class T> cudaError_t cudaMallocPitch(T **ptr, size_t *pitch, size_t width, size_t height)
{
    return ::cudaMallocPitch((void **)(void *)ptr, pitch, width, height);
}

template <class T>
cudaError_t cudaMallocManaged(T **ptr, size_t size, unsigned int flags = cudaMemAttachGlobal)
{
    return ::cudaMallocManaged((void **)(void *)ptr, size, flags);
}

template <class T> cudaError_t cudaHostAlloc(T **ptr, size_t size, unsigned int flags)
{
    return ::cudaHostAlloc((void **)(void *)ptr, size, flags);
}

template <class T> cudaError_t cudaMallocHost(T **ptr, size_t size)
{
    return ::cudaMallocHost((void **)(void *)ptr, size);
}

template <class T> cudaError_t cudaMallocHost(T **ptr, size_t size, unsigned int flags)
{
    return ::cudaHostAlloc((void **)(void *)ptr, size, flags);
}

template <class T> cudaError_t cudaHostGetDevicePointer(T **ptr, void *host, unsigned int flags)
{
    return ::cudaHostGetDevicePointer((void **)(void *)ptr, host, flags);
}

template <class T> cudaError_t cudaMallocAsync(T **ptr, size_t size, cudaStream_t stream)
{
    return ::cudaMallocAsync((void **)(void *)ptr, size, stream);
}

template <class T>
cudaError_t cudaMallocAsync(T **ptr, size_t size, cudaMemPool_t pool, cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync((void **)(void *)ptr, size, pool, stream);
}

template <class T>
cudaError_t cudaMallocFromPoolAsync(T **ptr, size_t size, cudaMemPool_t pool, cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync((void **)(void *)ptr, size, pool, stream);
}

template <class T>
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *ptr, size_t size = 0,
                                     unsigned int flags = cudaMemAttachSingle)
{
    return ::cudaStreamAttachMemAsync(stream, (void *)ptr, size, flags);
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned int flags)
{
    return ::cudaEventCreateWithFlags(event, flags);
}

template <class T> void __cudaDelete(void *object)
{
    delete static_cast<T *>(object);
}

template <class T>
cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned int references,
                                 unsigned int flags)
{
    return ::cudaUserObjectCreate(object, owned, __cudaDelete<T>, references, flags);
}

/* ---- A device variable stands for its own address ---- */

template <class T> cudaError_t cudaGetSymbolAddress(void **ptr, const T &symbol)
{
    return ::cudaGetSymbolAddress(ptr, (const void *)&symbol);
}

template <class T> cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol)
{
    return ::cudaGetSymbolSize(size, (const void *)&symbol);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *src, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return ::cudaMemcpyToSymbol((const void *)&symbol, src, size, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *src, size_t size,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0)
{
    return ::cudaMemcpyToSymbolAsync((const void *)&symbol, src, size, offset, kind, stream);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void *dst, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return ::cudaMemcpyFromSymbol(dst, (const void *)&symbol, size, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0)
{
    return ::cudaMemcpyFromSymbolAsync(dst, (const void *)&symbol, size, offset, kind, stream);
}

template <class T>
cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           const T &symbol, const void *src, size_t size,
                                           size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, (const void *)&symbol,
                                            src, size, offset, kind);
}

template <class T>
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count,
                                             void *dst, const T &symbol, size_t size, size_t offset,
                                             cudaMemcpyKind kind)
{
    return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, dst,
                                              (const void *)&symbol, size, offset, kind);
}

template <class T>
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol,
                                                 const void *src, size_t size, size_t offset,
                                                 cudaMemcpyKind kind)
{
    return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, src, size, offset,
                                                  kind);
}

template <class T>
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst, const T &symbol,
                                                   size_t size, size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, dst, (const void *)&symbol, size, offset,
                                                    kind);
}

template <class T>
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const T &symbol, const void *src, size_t size,
                                                     size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, (const void *)&symbol, src, size,
                                                      offset, kind);
}

template <class T>
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *dst, const T &symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, dst, (const void *)&symbol,
                                                        size, offset, kind);
}

/* ---- Kernels ---- */

template <class T>
cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes = 0,
                             cudaStream_t stream = 0)
{
    return ::cudaLaunchKernel((const void *)kernel, grid, block, args, sharedBytes, stream);
}

template <class T>
cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **args,
                                        size_t sharedBytes = 0, cudaStream_t stream = 0)
{
    return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, args, sharedBytes,
                                         stream);
}

#if __cplusplus >= 201103L
template <class... Params, class... Args>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Params...),
                               Args &&...args)
{
    /* The call converts each argument to the type of the kernel's parameter. */
    return [&](Params... params) {
        void *pointers[] = {(void *)&params..., nullptr};
        return ::cudaLaunchKernelExC(config, (const void *)kernel, pointers);
    }(static_cast<Args &&>(args)...);
}
#endif

template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T>
cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config)
{
    return ::cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class T> cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config)
{
    return ::cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

template <class T> cudaError_t cudaFuncGetName(const char **name, T *kernel)
{
    return ::cudaFuncGetName(name, (const void *)kernel);
}

template <class T> cudaError_t cudaGetKernel(cudaKernel_t *handle, T *kernel)
{
    return ::cudaGetKernel(handle, (const void *)kernel);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int blockSize,
                                                          size_t sharedBytes)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                           sharedBytes);
}

template <class T>
cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int blockSize,
                                                       size_t sharedBytes, unsigned int flags)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                    blockSize, sharedBytes, flags);
}

template <class T>
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, T kernel, int blocks,
                                                      int blockSize)
{
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks,
                                                       blockSize);
}

/* Picks the largest block size that keeps the most threads resident, where `sharedBytesFor` gives
 * the dynamic shared memory that a block size needs. */
template <class SizeFunction, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize, int *blockSize,
                                                                    T kernel,
                                                                    SizeFunction sharedBytesFor,
                                                                    int blockSizeLimit = 0,
                                                                    unsigned int flags = 0)
{
    const void *address = (const void *)kernel;
    if (!gridSize || !blockSize || !address)
        return cudaErrorInvalidValue;

    int device = 0;
    cudaDeviceProp chip;
    cudaFuncAttributes attributes;
    cudaError_t error = ::cudaGetDevice(&device);
    if (error == cudaSuccess)
        error = ::cudaGetDeviceProperties(&chip, device);
    if (error == cudaSuccess)
        error = ::cudaFuncGetAttributes(&attributes, address);
    if (error != cudaSuccess)
        return error;

    int size = attributes.maxThreadsPerBlock, bestSize = 0, bestBlocks = 0;
    if (blockSizeLimit != 0 && blockSizeLimit < size)
        size = blockSizeLimit;
    for (; size > 0 && bestBlocks * bestSize < chip.maxThreadsPerMultiProcessor;
         size = (size - 1) / chip.warpSize * chip.warpSize) {
        int blocks = 0;
        error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, address, size, sharedBytesFor(size), flags);
        if (error != cudaSuccess)
            return error;
        if (blocks * size > bestBlocks * bestSize) {
            bestBlocks = blocks;
            bestSize = size;
        }
    }
    *gridSize = bestBlocks * chip.multiProcessorCount;
    *blockSize = bestSize;
    return cudaSuccess;
}

template <class SizeFunction, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize, T kernel,
                                                           SizeFunction sharedBytesFor,
                                                           int blockSizeLimit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                   sharedBytesFor, blockSizeLimit);
}

struct __cudaFixedSize {
    size_t bytes;
    size_t operator()(int) const { return bytes; }
};

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, T kernel,
                                                        size_t sharedBytes = 0,
                                                        int blockSizeLimit = 0,
                                                        unsigned int flags = 0)
{
    const __cudaFixedSize fixed = {sharedBytes};
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                   fixed, blockSizeLimit, flags);
}

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, T kernel,
                                               size_t sharedBytes = 0, int blockSizeLimit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, kernel, sharedBytes,
                                                       blockSizeLimit);
}

/* ---- As in CUDA 11 ---- */

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                        cudaGraphNode_t * /* errorNode */, char * /* log */,
                                        size_t /* logSize */)
{
    return ::cudaGraphInstantiate(exec, graph, 0);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                       cudaGraphNode_t *errorNode,
                                       cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
    const cudaError_t error = ::cudaGraphExecUpdate(exec, graph, &info);
    if (errorNode)
        *errorNode = info.errorNode;
    if (result)
        *result = info.result;
    return error;
}

/* ---- As in CUDA 13 ---- */

inline cudaError_t cudaMemAdvise(const void *ptr, size_t size, cudaMemoryAdvise advice,
                                 cudaMemLocation location)
{
    return ::cudaMemAdvise_v2(ptr, size, advice, location);
}

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies,
                                    const cudaGraphEdgeData *edges, size_t count,
                                    cudaGraphNodeParams *params)
{
    return ::cudaGraphAddNode_v2(node, graph, dependencies, edges, count, params);
}

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                            const cudaGraphNode_t *to,
                                            const cudaGraphEdgeData *edges, size_t count)
{
    return ::cudaGraphAddDependencies_v2(graph, from, to, edges, count);
}

inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                               const cudaGraphNode_t *to,
                                               const cudaGraphEdgeData *edges, size_t count)
{
    return ::cudaGraphRemoveDependencies_v2(graph, from, to, edges, count);
}

inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                     cudaGraphEdgeData *edges, size_t *count)
{
    return ::cudaGraphGetEdges_v2(graph, from, to, edges, count);
}

inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                cudaGraphEdgeData *edges, size_t *count)
{
    return ::cudaGraphNodeGetDependencies_v2(node, nodes, edges, count);
}

inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                  cudaGraphEdgeData *edges, size_t *count)
{
    return ::cudaGraphNodeGetDependentNodes_v2(node, nodes, edges, count);
}

inline cudaError_t cudaMemPrefetchAsync(const void *ptr, size_t size, cudaMemLocation location,
                                        unsigned int flags, cudaStream_t stream = 0)
{
    return ::cudaMemPrefetchAsync_v2(ptr, size, location, flags, stream);
}

inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                            unsigned long long *id, cudaGraph_t *graph,
                                            const cudaGraphNode_t **dependencies,
                                            const cudaGraphEdgeData **edges, size_t *count)
{
    return ::cudaStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, edges, count);
}

inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                       cudaGraphNode_t *dependencies,
                                                       const cudaGraphEdgeData *edges, size_t count,
                                                       unsigned int flags)
{
    return ::cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, edges, count, flags);
}

/* With four arguments, a literal 0 in the third place is 12's count. */
template <class Edges>
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                Edges *edges, size_t count)
{
    return ::cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, edges, count, 0);
}

#endif
