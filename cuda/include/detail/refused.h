/* The functions of the runtime API whose call is an error at build time. */
#ifndef ROSEHIP_CUDA_DETAIL_REFUSED_H
#define ROSEHIP_CUDA_DETAIL_REFUSED_H

#include "../driver_types.h"

typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;

typedef enum cudaGraphicsRegisterFlags {
    cudaGraphicsRegisterFlagsNone = 0,
    cudaGraphicsRegisterFlagsReadOnly = 1,
    cudaGraphicsRegisterFlagsWriteDiscard = 2,
    cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
    cudaGraphicsRegisterFlagsTextureGather = 8
} cudaGraphicsRegisterFlags;

typedef enum cudaGraphicsMapFlags {
    cudaGraphicsMapFlagsNone = 0,
    cudaGraphicsMapFlagsReadOnly = 1,
    cudaGraphicsMapFlagsWriteDiscard = 2
} cudaGraphicsMapFlags;

__CUDA_BEGIN_API

__CUDA_REFUSED(cudaError_t, cudaGraphicsUnregisterResource, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGraphicsResourceSetMapFlags, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGraphicsMapResources, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGraphicsUnmapResources, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGraphicsResourceGetMappedPointer, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGraphicsSubResourceGetMappedArray, "graphics")
__CUDA_REFUSED(cudaError_t, cudaGraphicsResourceGetMappedMipmappedArray, "graphics")

__CUDA_REFUSED(cudaError_t, cudaImportExternalMemory, "external memory")
__CUDA_REFUSED(cudaError_t, cudaExternalMemoryGetMappedBuffer, "external memory")
__CUDA_REFUSED(cudaError_t, cudaExternalMemoryGetMappedMipmappedArray, "external memory")
__CUDA_REFUSED(cudaError_t, cudaDestroyExternalMemory, "external memory")

__CUDA_REFUSED(cudaError_t, cudaImportExternalSemaphore, "external semaphores")
__CUDA_REFUSED(cudaError_t, cudaSignalExternalSemaphoresAsync, "external semaphores")
__CUDA_REFUSED(cudaError_t, cudaWaitExternalSemaphoresAsync, "external semaphores")
__CUDA_REFUSED(cudaError_t, cudaDestroyExternalSemaphore, "external semaphores")

__CUDA_REFUSED(cudaError_t, cudaOccupancyMaxPotentialClusterSize, "clusters of blocks")
__CUDA_REFUSED(cudaError_t, cudaOccupancyMaxActiveClusters, "clusters of blocks")

__CUDA_REFUSED(cudaError_t, cudaArrayGetSparseProperties, "sparse arrays")
__CUDA_REFUSED(cudaError_t, cudaMipmappedArrayGetSparseProperties, "sparse arrays")
__CUDA_REFUSED(cudaError_t, cudaArrayGetMemoryRequirements, "sparse arrays")
__CUDA_REFUSED(cudaError_t, cudaMipmappedArrayGetMemoryRequirements, "sparse arrays")

__CUDA_REFUSED(cudaError_t, cudaGraphConditionalHandleCreate, "conditional nodes")

__CUDA_REFUSED(cudaError_t, cudaArrayGetPlane, "it")
__CUDA_REFUSED(cudaError_t, cudaMemcpyArrayToArray, "it")
__CUDA_REFUSED(cudaError_t, cudaDeviceFlushGPUDirectRDMAWrites, "it")
__CUDA_REFUSED(cudaError_t, cudaDeviceRegisterAsyncNotification, "it")
__CUDA_REFUSED(cudaError_t, cudaDeviceUnregisterAsyncNotification, "it")
__CUDA_REFUSED(cudaError_t, cudaGetExportTable, "it")

__CUDA_END_API

#endif
