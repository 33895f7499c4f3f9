/* NVIDIA's driver, loaded at run time. Its handles and device addresses are all the size of a
 * pointer, and are declared as void * here. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_DRIVER_H
#define ROSEHIP_RUNTIME_NVIDIA_DRIVER_H

#include "base/text.h"
#include "runtime/core/runtime.h"
#include "runtime/nvidia/driver_values.h"

#define DRIVER_LIBRARY "libcuda.so.1"

/* CUDA 12.1, the first whose compiler reads PTX 8.1. */
enum { OLDEST_DRIVER = 12010 };

#define DRIVER_ENUMERATOR(name, value, use) name = (value),
enum { DRIVER_VALUES(DRIVER_ENUMERATOR) };
#undef DRIVER_ENUMERATOR

struct driver_copy_side {
    size_t x, y, z, level;
    unsigned memory_type;
    void *host, *address, *array, *reserved;
    size_t pitch, rows;
};

/* CUDA_MEMCPY3D */
struct driver_copy {
    struct driver_copy_side from, to;
    size_t width, height, depth;
};

/* CUDA_MEMSET_NODE_PARAMS */
struct driver_fill {
    void *to;
    size_t pitch;
    unsigned pattern, element_size;
    size_t count, rows;
};

/* CUDA_KERNEL_NODE_PARAMS_v2 */
struct driver_launch {
    void *function;
    unsigned grid[3], block[3], shared;
    void **parameters;
    void *reserved[3];
};

/* CUmemAllocationProp */
struct driver_physical {
    unsigned type, handle_types, location_type;
    int device;
    void *windows_only;
    uint64_t flags;
};

/* CUmemAccessDesc */
struct driver_access {
    unsigned location_type;
    int device;
    unsigned flags;
};

/* CUstreamBatchMemOpParams */
struct driver_value_step {
    unsigned operation;
    void *address;
    uint64_t value;
    unsigned flags;
    void *reserved[2];
};

/* CUDA_BATCH_MEM_OP_NODE_PARAMS */
struct driver_value_batch {
    void *context;
    unsigned count;
    struct driver_value_step *steps;
    unsigned flags;
};

/* CUkernelNodeAttrValue */
union driver_attribute {
    int number;
    uint64_t all[8];
};

/* CUDA_RESOURCE_DESC, of linear or pitched memory */
struct driver_resource {
    unsigned type;
    void *address;
    unsigned format, channels;
    size_t width; /* in bytes if it is linear, and else in texels */
    size_t height, pitch;
    uint64_t reserved[12];
};

/* CUDA_TEXTURE_DESC */
struct driver_sampling {
    unsigned address[3], filter, flags;
    uint32_t for_mipmaps[5];
    uint32_t border[4];
    int reserved[12];
};

/* CUipcMemHandle */
struct driver_export {
    char bytes[HIP_IPC_HANDLE_SIZE];
};

#define DRIVER_NEW_NODE void **node, void *graph, void *const *after, size_t count

/* Name, the version that its symbol ends with, and parameters. Each returns a result. */
// clang-format off
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuDriverGetVersion, , int *version)                                                          \
    X(cuInit, , unsigned flags)                                                                    \
    X(cuGetErrorString, , int result, const char **text)                                           \
    X(cuDeviceGetCount, , int *count)                                                              \
    X(cuDeviceGet, , int *device, int ordinal)                                                     \
    X(cuDeviceGetName, , char *name, int size, int device)                                         \
    X(cuDeviceGetUuid, _v2, void *bytes, int device)                                               \
    X(cuDeviceGetAttribute, , int *value, int attribute, int device)                               \
    X(cuDeviceTotalMem, _v2, size_t *size, int device)                                             \
    X(cuDeviceCanAccessPeer, , int *can, int device, int peer)                                     \
    X(cuDevicePrimaryCtxSetFlags, _v2, int device, unsigned flags)                                 \
    X(cuDevicePrimaryCtxRetain, , void **context, int device)                                      \
    X(cuCtxGetCurrent, , void **context)                                                           \
    X(cuCtxGetId, , void *context, uint64_t *id)                                                   \
    X(cuCtxSetCurrent, , void *context)                                                            \
    X(cuCtxSynchronize, , void)                                                                    \
    X(cuCtxSetLimit, , int limit, size_t value)                                                    \
    X(cuCtxEnablePeerAccess, , void *peer, unsigned flags)                                         \
    X(cuCtxDisablePeerAccess, , void *peer)                                                        \
    X(cuStreamCreateWithPriority, , void **stream, unsigned flags, int priority)                   \
    X(cuStreamDestroy, _v2, void *stream)                                                          \
    X(cuStreamQuery, , void *stream)                                                               \
    X(cuStreamSynchronize, , void *stream)                                                         \
    X(cuStreamWaitEvent, , void *stream, void *event, unsigned flags)                              \
    X(cuStreamWaitValue32, _v2, void *stream, void *address, uint32_t value, unsigned flags)       \
    X(cuStreamWaitValue64, _v2, void *stream, void *address, uint64_t value, unsigned flags)       \
    X(cuStreamWriteValue32, _v2, void *stream, void *address, uint32_t value, unsigned flags)      \
    X(cuStreamWriteValue64, _v2, void *stream, void *address, uint64_t value, unsigned flags)      \
    X(cuStreamBatchMemOp, _v2, void *stream, unsigned count, struct driver_value_step *steps,      \
      unsigned flags)                                                                              \
    X(cuLaunchHostFunc, , void *stream, void (*function)(void *), void *data)                      \
    X(cuEventCreate, , void **event, unsigned flags)                                               \
    X(cuEventDestroy, _v2, void *event)                                                            \
    X(cuEventRecord, , void *event, void *stream)                                                  \
    X(cuEventQuery, , void *event)                                                                 \
    X(cuEventSynchronize, , void *event)                                                           \
    X(cuEventElapsedTime, , float *ms, void *start, void *stop)                                    \
    X(cuModuleLoadDataEx, , void **module, const void *image, unsigned count, int *options,        \
      void **values)                                                                               \
    X(cuModuleUnload, , void *module)                                                              \
    X(cuModuleGetFunction, , void **function, void *module, const char *name)                      \
    X(cuModuleGetGlobal, _v2, void **address, size_t *size, void *module, const char *name)        \
    X(cuFuncGetAttribute, , int *value, int attribute, void *function)                             \
    X(cuFuncSetAttribute, , void *function, int attribute, int value)                              \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, , int *blocks, void *function, int block_size,  \
      size_t shared)                                                                               \
    X(cuLaunchKernel, , void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,         \
      unsigned x, unsigned y, unsigned z, unsigned shared, void *stream, void **parameters,        \
      void **extra)                                                                                \
    X(cuLaunchCooperativeKernel, , void *function, unsigned grid_x, unsigned grid_y,               \
      unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared, void *stream,          \
      void **parameters)                                                                           \
    X(cuStreamEndCapture, , void *stream, void **graph)                                            \
    X(cuGraphCreate, , void **graph, unsigned flags)                                               \
    X(cuGraphDestroy, , void *graph)                                                               \
    X(cuGraphAddEmptyNode, , DRIVER_NEW_NODE)                                                      \
    X(cuGraphAddKernelNode, _v2, DRIVER_NEW_NODE, const struct driver_launch *launch)              \
    X(cuGraphAddMemcpyNode, , DRIVER_NEW_NODE, const struct driver_copy *copy, void *context)      \
    X(cuGraphAddMemsetNode, , DRIVER_NEW_NODE, const struct driver_fill *fill, void *context)      \
    X(cuGraphAddBatchMemOpNode, , DRIVER_NEW_NODE, const struct driver_value_batch *batch)         \
    X(cuGraphAddEventRecordNode, , DRIVER_NEW_NODE, void *event)                                   \
    X(cuGraphAddEventWaitNode, , DRIVER_NEW_NODE, void *event)                                     \
    X(cuGraphKernelNodeSetAttribute, , void *node, int which, const union driver_attribute *value) \
    X(cuGraphInstantiateWithFlags, , void **exec, void *graph, unsigned long long flags)           \
    X(cuGraphExecDestroy, , void *exec)                                                            \
    X(cuGraphExecKernelNodeSetParams, _v2, void *exec, void *node,                                 \
      const struct driver_launch *launch)                                                          \
    X(cuGraphExecMemcpyNodeSetParams, , void *exec, void *node, const struct driver_copy *copy,    \
      void *context)                                                                               \
    X(cuGraphExecMemsetNodeSetParams, , void *exec, void *node, const struct driver_fill *fill,    \
      void *context)                                                                               \
    X(cuGraphExecBatchMemOpNodeSetParams, , void *exec, void *node,                                \
      const struct driver_value_batch *batch)                                                      \
    X(cuGraphExecEventRecordNodeSetEvent, , void *exec, void *node, void *event)                   \
    X(cuGraphExecEventWaitNodeSetEvent, , void *exec, void *node, void *event)                     \
    X(cuGraphUpload, , void *exec, void *stream)                                                   \
    X(cuGraphLaunch, , void *exec, void *stream)                                                   \
    X(cuMemGetInfo, _v2, size_t *available, size_t *total)                                         \
    X(cuMemAlloc, _v2, void **address, size_t size)                                                \
    X(cuMemAllocManaged, , void **address, size_t size, unsigned flags)                            \
    X(cuMemFree, _v2, void *address)                                                               \
    X(cuMemAllocAsync, , void **address, size_t size, void *stream)                                \
    X(cuMemFreeAsync, , void *address, void *stream)                                               \
    X(cuDeviceGetMemPool, , void **pool, int device)                                               \
    X(cuMemPoolSetAccess, , void *pool, const struct driver_access *access, size_t count)          \
    X(cuMemHostAlloc, , void **address, size_t size, unsigned flags)                               \
    X(cuMemFreeHost, , void *address)                                                              \
    X(cuMemHostRegister, _v2, void *address, size_t size, unsigned flags)                          \
    X(cuMemHostUnregister, , void *address)                                                        \
    X(cuMemHostGetDevicePointer, _v2, void **mapped, void *address, unsigned flags)                \
    X(cuPointerGetAttribute, , void *value, int which, void *address)                              \
    X(cuMemGetAddressRange, _v2, void **base, size_t *size, void *address)                         \
    X(cuMemAdvise, , const void *address, size_t size, int advice, int device)                     \
    X(cuMemPrefetchAsync, , const void *address, size_t size, int device, void *stream)            \
    X(cuMemcpyAsync, , void *to, const void *from, size_t size, void *stream)                      \
    X(cuMemcpy3DAsync, _v2, const struct driver_copy *copy, void *stream)                          \
    X(cuMemsetD8Async, , void *to, unsigned char value, size_t count, void *stream)                \
    X(cuMemsetD16Async, , void *to, unsigned short value, size_t count, void *stream)              \
    X(cuMemsetD32Async, , void *to, unsigned value, size_t count, void *stream)                    \
    X(cuMemsetD2D8Async, , void *to, size_t pitch, unsigned char value, size_t count, size_t rows, \
      void *stream)                                                                                \
    X(cuMemsetD2D16Async, , void *to, size_t pitch, unsigned short value, size_t count,            \
      size_t rows, void *stream)                                                                   \
    X(cuMemsetD2D32Async, , void *to, size_t pitch, unsigned value, size_t count, size_t rows,     \
      void *stream)                                                                                \
    X(cuTexObjectCreate, , void **texture, const struct driver_resource *resource,                 \
      const struct driver_sampling *sampling, const void *view)                                    \
    X(cuTexObjectDestroy, , void *texture)                                                         \
    X(cuIpcGetMemHandle, , struct driver_export *handle, void *address)                            \
    X(cuIpcOpenMemHandle, _v2, void **address, struct driver_export handle, unsigned flags)        \
    X(cuIpcCloseMemHandle, , void *address)                                                        \
    X(cuMemGetAllocationGranularity, , size_t *size, const struct driver_physical *kind,           \
      int option)                                                                                  \
    X(cuMemAddressReserve, , void **base, size_t size, size_t alignment, void *hint,               \
      uint64_t flags)                                                                              \
    X(cuMemAddressFree, , void *base, size_t size)                                                 \
    X(cuMemCreate, , void **physical, size_t size, const struct driver_physical *kind,             \
      uint64_t flags)                                                                              \
    X(cuMemRelease, , void *physical)                                                              \
    X(cuMemExportToShareableHandle, , void *descriptor, void *physical, int type, uint64_t flags)  \
    X(cuMemImportFromShareableHandle, , void **physical, intptr_t descriptor, int type)            \
    X(cuMemMap, , void *base, size_t size, size_t offset, void *physical, uint64_t flags)          \
    X(cuMemUnmap, , void *base, size_t size)                                                       \
    X(cuMemSetAccess, , void *base, size_t size, const struct driver_access *access, size_t count)

/* These came with CUDA 12.3, and are NULL before. */
#define DRIVER_LATER_FUNCTIONS(X)                                                                  \
    X(cuStreamBeginCaptureToGraph, , void *stream, void *graph, void *const *after,                \
      const void *edges, size_t count, int mode)                                                   \
    X(cuStreamGetCaptureInfo, _v3, void *stream, int *status, uint64_t *id, void **graph,          \
      void *const **ends, const void **edges, size_t *count)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): declares a field.
#define DRIVER_FIELD(name, version, ...) int (*name)(__VA_ARGS__);
struct driver {
    DRIVER_FUNCTIONS(DRIVER_FIELD)
    DRIVER_LATER_FUNCTIONS(DRIVER_FIELD)
};
#undef DRIVER_FIELD

extern struct driver driver;

/* Loads and starts the driver. On failure, says why in `reason`. */
hipError_t driver_open(struct text *reason);

/* What HIP calls a result of the driver. */
hipError_t driver_error(int result);
const char *driver_error_text(int result);

/* Calls the driver, and gives a hipError_t. */
#define DRIVER(name, ...)                                                                          \
    __extension__({                                                                                \
        int driver_result = driver.name(__VA_ARGS__);                                              \
        likely(driver_result == CUDA_SUCCESS) ? hipSuccess : driver_error(driver_result);          \
    })

#endif
