/* The driver API's streams and events, and its calls for kernels that cudaGetFuncBySymbol names. */
#include "runtime/cuda/driver.h"

#include "runtime/core/device.h"

CUresult cuStreamCreate(CUstream *stream, unsigned int flags)
{
    return CU(hipStreamCreateWithFlags(stream, flags), stream, flags);
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned int flags, int priority)
{
    return CU(hipStreamCreateWithPriority(stream, flags, priority < 0 ? priority : 0), stream,
              flags, priority);
}

CUresult cuStreamDestroy(CUstream stream)
{
    return CU(hipStreamDestroy(stream), stream);
}

CUresult cuStreamGetPriority(CUstream stream, int *priority)
{
    return CU(hipStreamGetPriority(stream, priority), stream, priority);
}

CUresult cuStreamGetFlags(CUstream stream, unsigned int *flags)
{
    return CU(hipStreamGetFlags(stream ?: hipStreamLegacy, flags), stream, flags);
}

static hipError_t get_context(hipStream_t stream, CUcontext *out_context)
{
    int ordinal;
    TRY(hipStreamGetDevice(stream, &ordinal));
    return API_STORE(out_context, devices[ordinal].context);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    return CU(get_context(stream, context), stream, context);
}

CUresult cuStreamQuery(CUstream stream)
{
    return CU(hipStreamQuery(stream), stream);
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return CU(hipStreamSynchronize(stream), stream);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags)
{
    return CU(hipStreamWaitEvent(stream, event, flags), stream, event, flags);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *userData,
                             unsigned int flags)
{
    return CU(hipStreamAddCallback(stream, (hipStreamCallback_t)callback, userData, flags), stream,
              callback, userData, flags);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *userData)
{
    return CU(hipLaunchHostFunc(stream, function, userData), stream, function, userData);
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                             unsigned int flags)
{
    return CU(hipStreamWaitValue32(stream, pointer_of(address), value, flags, UINT32_MAX), stream,
              address, value, flags);
}

CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                             unsigned int flags)
{
    return CU(hipStreamWaitValue64(stream, pointer_of(address), value, flags, UINT64_MAX), stream,
              address, value, flags);
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                              unsigned int flags)
{
    return CU(hipStreamWriteValue32(stream, pointer_of(address), value, flags), stream, address,
              value, flags);
}

CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                              unsigned int flags)
{
    return CU(hipStreamWriteValue64(stream, pointer_of(address), value, flags), stream, address,
              value, flags);
}

CUresult cuEventCreate(CUevent *event, unsigned int flags)
{
    return CU(hipEventCreateWithFlags(event, flags), event, flags);
}

CUresult cuEventDestroy(CUevent event)
{
    return CU(hipEventDestroy(event), event);
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    return CU(hipEventRecord(event, stream), event, stream);
}

CUresult cuEventQuery(CUevent event)
{
    return CU(hipEventQuery(event), event);
}

CUresult cuEventSynchronize(CUevent event)
{
    return CU(hipEventSynchronize(event), event);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop)
{
    return CU(hipEventElapsedTime(milliseconds, start, stop), milliseconds, start, stop);
}

/* ---- Kernels ---- */

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    return CU(hipFuncGetAttribute(value, attribute, function), value, attribute, function);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    return CU(hipFuncSetAttribute(function, attribute, value), function, attribute, value);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int blockSize, size_t sharedBytes)
{
    return CU(cuda_resident_blocks(blocks, function, blockSize, sharedBytes, 0), blocks, function,
              blockSize, sharedBytes);
}

CUresult cuLaunchKernel(CUfunction function, unsigned int gridX, unsigned int gridY,
                        unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                        unsigned int blockZ, unsigned int sharedBytes, CUstream stream, void **args,
                        void **extra)
{
    return CU(hipModuleLaunchKernel(function, gridX, gridY, gridZ, blockX, blockY, blockZ,
                                    sharedBytes, stream, args, extra),
              function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, args,
              extra);
}
