/* cuFFT 11.2, of CUDA 12.4. docs/cuda-libraries.md says what differs. Programs test for the guard's
 * name. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include "driver_types.h"
#include "library_types.h"

/* Rosehip's own sources have HIP's types of numbers. */
#ifndef ROSEHIP_API_HANDLES_H
#include "cuComplex.h"
#endif

#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 2
#define CUFFT_VER_PATCH 1
#define CUFFT_VER_BUILD 3
#define CUFFT_VERSION 11201

#define CUFFTAPI

typedef enum cufftResult_t {
    CUFFT_SUCCESS,
    CUFFT_INVALID_PLAN,
    CUFFT_ALLOC_FAILED,
    CUFFT_INVALID_TYPE,
    CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED,
    CUFFT_SETUP_FAILED,
    CUFFT_INVALID_SIZE,
    CUFFT_UNALIGNED_DATA,
    CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE,
    CUFFT_PARSE_ERROR,
    CUFFT_NO_WORKSPACE,
    CUFFT_NOT_IMPLEMENTED,
    CUFFT_LICENSE_ERROR,
    CUFFT_NOT_SUPPORTED,
    /* Later releases have these. */
    CUFFT_MISSING_DEPENDENCY,
    CUFFT_NVRTC_FAILURE,
    CUFFT_NVJITLINK_FAILURE,
    CUFFT_NVSHMEM_FAILURE
} cufftResult;

#define MAX_CUFFT_ERROR 0x15

typedef enum cufftType_t {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c
} cufftType;

typedef enum cufftCompatibility_t { CUFFT_COMPATIBILITY_FFTW_PADDING = 1 } cufftCompatibility;
#define CUFFT_COMPATIBILITY_DEFAULT CUFFT_COMPATIBILITY_FFTW_PADDING

/* The sign of the exponent. */
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

#define MAX_SHIM_RANK 3
#define CUFFT_PLAN_NULL (-1)

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

__CUDA_BEGIN_API

/* Plan is Create and MakePlan in one. Estimate and GetSize only tell the size of the work area. */
#define __CUFFT_PLANNERS(shape, ...)                                                               \
    cufftResult cufftPlan##shape(cufftHandle *plan, __VA_ARGS__);                                  \
    cufftResult cufftEstimate##shape(__VA_ARGS__, size_t *workSize);                               \
    __CUFFT_MAKERS(shape, __VA_ARGS__)
#define __CUFFT_MAKERS(shape, ...)                                                                 \
    cufftResult cufftMakePlan##shape(cufftHandle plan, __VA_ARGS__, size_t *workSize);             \
    cufftResult cufftGetSize##shape(cufftHandle plan, __VA_ARGS__, size_t *workSize);
#define __CUFFT_MANY(Int)                                                                          \
    int rank, Int *n, Int *inembed, Int istride, Int idist, Int *onembed, Int ostride, Int odist,  \
        cufftType type, Int batch

__CUFFT_PLANNERS(1d, int nx, cufftType type, int batch)
__CUFFT_PLANNERS(2d, int nx, int ny, cufftType type)
__CUFFT_PLANNERS(3d, int nx, int ny, int nz, cufftType type)
__CUFFT_PLANNERS(Many, __CUFFT_MANY(int))
__CUFFT_MAKERS(Many64, __CUFFT_MANY(long long))

cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftGetSize(cufftHandle plan, size_t *workSize);
cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleComplex *odata,
                         int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata, cufftDoubleComplex *odata);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleReal *odata);

cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType type, int *value);

__CUDA_REFUSED(cufftResult, cufftSetPlanPropertyInt64, "it")
__CUDA_REFUSED(cufftResult, cufftGetPlanPropertyInt64, "it")
__CUDA_REFUSED(cufftResult, cufftResetPlanProperty, "it")

__CUDA_END_API

#endif
