/* Copies and fills. See per_thread.c. Where HIP has no per-thread form of a call without a stream,
 * the legacy stream does, since it follows and holds up the thread's own. */
#include "runtime/cuda/face.h"

#include "runtime/api/transfer.h"

cudaError_t cudaMemcpy(void *dst, const void *src, size_t size, cudaMemcpyKind kind)
{
    return CUDA(hipMemcpy(dst, src, size, kind), dst, src, size, kind);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return CUDA(hipMemcpyAsync(dst, src, size, kind, ordered(stream)), dst, src, size, kind,
                stream);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t size)
{
    return CUDA(hipMemcpyPeer(dst, dstDevice, src, srcDevice, size), dst, dstDevice, src, srcDevice,
                size);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t size, cudaStream_t stream)
{
    return CUDA(hipMemcpyPeerAsync(dst, dstDevice, src, srcDevice, size, ordered(stream)), dst,
                dstDevice, src, srcDevice, size, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t size, size_t offset,
                               cudaMemcpyKind kind)
{
    return CUDA(hipMemcpyToSymbol(symbol, src, size, offset, kind), symbol, src, size, offset,
                kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream)
{
    return CUDA(hipMemcpyToSymbolAsync(symbol, src, size, offset, kind, ordered(stream)), symbol,
                src, size, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind)
{
    return CUDA(hipMemcpyFromSymbol(dst, symbol, size, offset, kind), dst, symbol, size, offset,
                kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream)
{
    return CUDA(hipMemcpyFromSymbolAsync(dst, symbol, size, offset, kind, ordered(stream)), dst,
                symbol, size, offset, kind, stream);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
                         size_t height, cudaMemcpyKind kind)
{
    return CUDA(hipMemcpy2D(dst, dstPitch, src, srcPitch, width, height, kind), dst, dstPitch, src,
                srcPitch, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch,
                              size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream)
{
    return CUDA(
        hipMemcpy2DAsync(dst, dstPitch, src, srcPitch, width, height, kind, ordered(stream)), dst,
        dstPitch, src, srcPitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy)
{
    return CUDA(hipMemcpy3D(TWIN(copy)), copy);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return CUDA(hipMemcpy3DAsync(TWIN(copy), ordered(stream)), copy, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy)
{
    return CUDA(hipMemcpy3DPeer(TWIN(copy)), copy);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream)
{
    return CUDA(hipMemcpy3DPeerAsync(TWIN(copy), ordered(stream)), copy, stream);
}

cudaError_t cudaMemcpyBatchAsync(void *const *dsts, const void *const *srcs, const size_t *sizes,
                                 size_t count, cudaMemcpyAttributes *attributes, size_t *firsts,
                                 size_t attributeCount, cudaStream_t stream)
{
    return CUDA(hipMemcpyBatchAsync((void **)dsts, (void **)srcs, (size_t *)sizes, count,
                                    TWIN(attributes), firsts, attributeCount, &(size_t){0},
                                    ordered(stream)),
                dsts, srcs, sizes, count, attributes, firsts, attributeCount, stream);
}

/* ---- Arrays ---- */

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t dstX, size_t dstY, const void *src,
                                size_t srcPitch, size_t width, size_t height, cudaMemcpyKind kind)
{
    return CUDA(hipMemcpy2DToArray(dst, dstX, dstY, src, srcPitch, width, height, kind), dst, dstX,
                dstY, src, srcPitch, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t dstX, size_t dstY, const void *src,
                                     size_t srcPitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream)
{
    return CUDA(hipMemcpy2DToArrayAsync(dst, dstX, dstY, src, srcPitch, width, height, kind,
                                        ordered(stream)),
                dst, dstX, dstY, src, srcPitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dstPitch, cudaArray_const_t src, size_t srcX,
                                  size_t srcY, size_t width, size_t height, cudaMemcpyKind kind)
{
    return CUDA(hipMemcpy2DFromArray(dst, dstPitch, src, srcX, srcY, width, height, kind), dst,
                dstPitch, src, srcX, srcY, width, height, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dstPitch, cudaArray_const_t src,
                                       size_t srcX, size_t srcY, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream)
{
    return CUDA(hipMemcpy2DFromArrayAsync(dst, dstPitch, src, srcX, srcY, width, height, kind,
                                          ordered(stream)),
                dst, dstPitch, src, srcX, srcY, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY,
                                     cudaArray_const_t src, size_t srcX, size_t srcY, size_t width,
                                     size_t height, cudaMemcpyKind kind)
{
    return CUDA(hipMemcpy2DArrayToArray(dst, dstX, dstY, src, srcX, srcY, width, height, kind), dst,
                dstX, dstY, src, srcX, srcY, width, height, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t dstX, size_t dstY, const void *src,
                              size_t size, cudaMemcpyKind kind)
{
    return CUDA(hipMemcpyToArray(dst, dstX, dstY, src, size, kind), dst, dstX, dstY, src, size,
                kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t dstX, size_t dstY, const void *src,
                                   size_t size, cudaMemcpyKind kind, cudaStream_t stream)
{
    return CUDA(
        copy_run(TO_ARRAY, in_array(dst, dstX, dstY), src, size, kind, ASYNC(ordered(stream))), dst,
        dstX, dstY, src, size, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t srcX, size_t srcY,
                                size_t size, cudaMemcpyKind kind)
{
    return CUDA(hipMemcpyFromArray(dst, src, srcX, srcY, size, kind), dst, src, srcX, srcY, size,
                kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t srcX, size_t srcY,
                                     size_t size, cudaMemcpyKind kind, cudaStream_t stream)
{
    return CUDA(
        copy_run(FROM_ARRAY, in_array(src, srcX, srcY), dst, size, kind, ASYNC(ordered(stream))),
        dst, src, srcX, srcY, size, kind, stream);
}

/* ---- Fills ---- */

cudaError_t cudaMemset(void *dst, int byte, size_t size)
{
    return CUDA(hipMemset(dst, byte, size), dst, byte, size);
}

cudaError_t cudaMemsetAsync(void *dst, int byte, size_t size, cudaStream_t stream)
{
    return CUDA(hipMemsetAsync(dst, byte, size, ordered(stream)), dst, byte, size, stream);
}

cudaError_t cudaMemset2D(void *dst, size_t pitch, int byte, size_t width, size_t height)
{
    return CUDA(hipMemset2D(dst, pitch, byte, width, height), dst, pitch, byte, width, height);
}

cudaError_t cudaMemset2DAsync(void *dst, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream)
{
    return CUDA(hipMemset2DAsync(dst, pitch, byte, width, height, ordered(stream)), dst, pitch,
                byte, width, height, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr dst, int byte, cudaExtent extent)
{
    return CUDA(hipMemset3D(AS(hipPitchedPtr, dst), byte, AS(hipExtent, extent)), dst, byte,
                extent);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr dst, int byte, cudaExtent extent, cudaStream_t stream)
{
    return CUDA(
        hipMemset3DAsync(AS(hipPitchedPtr, dst), byte, AS(hipExtent, extent), ordered(stream)), dst,
        byte, extent, stream);
}
