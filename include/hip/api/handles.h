/* The handles and small types that every topic shares. */
#ifndef ROSEHIP_API_HANDLES_H
#define ROSEHIP_API_HANDLES_H

#include <hip/api/errors.h>
#ifdef __HIPCC_RTC__
#include <hip/device/rtc_types.h>
#endif

__HIP_BEGIN_API

typedef int hipDevice_t;
typedef void *hipDeviceptr_t;

typedef struct hipArray *hipArray_t;
typedef const struct hipArray *hipArray_const_t;
typedef struct ihipCtx_t *hipCtx_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef struct ihipModuleSymbol_t *hipFunction_t;
typedef struct ihipGraph *hipGraph_t;
typedef struct hipGraphExec *hipGraphExec_t;
typedef struct hipGraphNode *hipGraphNode_t;
typedef struct ihipMemGenericAllocationHandle *hipMemGenericAllocationHandle_t;
typedef struct ihipMemPoolHandle_t *hipMemPool_t;
typedef struct ihipModule_t *hipModule_t;
typedef struct ihipStream_t *hipStream_t;
typedef struct hipUserObject *hipUserObject_t;

typedef void (*hipHostFn_t)(void *userData);

/* The size of a grid or a block. In C++, an axis that is left out is 1. */
typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    constexpr __host__ __device__ dim3(unsigned int nx = 1, unsigned int ny = 1,
                                       unsigned int nz = 1)
        : x(nx), y(ny), z(nz)
    {
    }
#endif
} dim3;

#define HIP_IPC_HANDLE_SIZE 64

typedef struct hipIpcMemHandle_st {
    char reserved[HIP_IPC_HANDLE_SIZE];
} hipIpcMemHandle_t;

typedef struct hipIpcEventHandle_st {
    char reserved[HIP_IPC_HANDLE_SIZE];
} hipIpcEventHandle_t;

__HIP_END_API

#endif
