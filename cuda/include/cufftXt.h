/* cuFFT's extensions: plans by data type, halves among them, and callbacks. */
#ifndef ROSEHIP_CUDA_CUFFTXT_H
#define ROSEHIP_CUDA_CUFFTXT_H

#include "cudalibxt.h"
#include "cufft.h"

#include <rosehip/fft_callbacks.h>

typedef enum cufftXtCallbackType_t {
    CUFFT_CB_LD_COMPLEX,
    CUFFT_CB_LD_COMPLEX_DOUBLE,
    CUFFT_CB_LD_REAL,
    CUFFT_CB_LD_REAL_DOUBLE,
    CUFFT_CB_ST_COMPLEX,
    CUFFT_CB_ST_COMPLEX_DOUBLE,
    CUFFT_CB_ST_REAL,
    CUFFT_CB_ST_REAL_DOUBLE,
    CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

typedef enum cufftXtSubFormat_t {
    CUFFT_XT_FORMAT_INPUT,
    CUFFT_XT_FORMAT_OUTPUT,
    CUFFT_XT_FORMAT_INPLACE,
    CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
    CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
    CUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
    CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
    CUFFT_FORMAT_UNDEFINED
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
    CUFFT_COPY_HOST_TO_DEVICE,
    CUFFT_COPY_DEVICE_TO_HOST,
    CUFFT_COPY_DEVICE_TO_DEVICE,
    CUFFT_COPY_UNDEFINED
} cufftXtCopyType;

/* Each takes the array, an element's index in it, the element if it stores one, the program's own
 * data, and shared memory, which is always null. */
typedef cufftComplex (*cufftCallbackLoadC)(void *, size_t, void *, void *);
typedef cufftDoubleComplex (*cufftCallbackLoadZ)(void *, size_t, void *, void *);
typedef cufftReal (*cufftCallbackLoadR)(void *, size_t, void *, void *);
typedef cufftDoubleReal (*cufftCallbackLoadD)(void *, size_t, void *, void *);
typedef void (*cufftCallbackStoreC)(void *, size_t, cufftComplex, void *, void *);
typedef void (*cufftCallbackStoreZ)(void *, size_t, cufftDoubleComplex, void *, void *);
typedef void (*cufftCallbackStoreR)(void *, size_t, cufftReal, void *, void *);
typedef void (*cufftCallbackStoreD)(void *, size_t, cufftDoubleReal, void *, void *);

__CUDA_BEGIN_API

cufftResult cufftXtSetCallback(cufftHandle plan, void **callbacks, cufftXtCallbackType type,
                               void **callbackData);
cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);

#define __CUFFT_TYPED_MANY                                                                         \
    cufftHandle plan, int rank, long long *n, long long *inembed, long long istride,               \
        long long idist, cudaDataType inputType, long long *onembed, long long ostride,            \
        long long odist, cudaDataType outputType, long long batch, size_t *workSize,               \
        cudaDataType executionType
cufftResult cufftXtMakePlanMany(__CUFFT_TYPED_MANY);
cufftResult cufftXtGetSizeMany(__CUFFT_TYPED_MANY);
/* Only a transform from complex to complex heeds `direction`. */
cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction);

__CUDA_REFUSED(cufftResult, cufftXtSetCallbackSharedSize, "shared memory for callbacks")
__CUDA_REFUSED(cufftResult, cufftXtSetJITCallback, "callbacks that are linked at run time")
__CUDA_REFUSED(cufftResult, cufftXtSetWorkAreaPolicy, "it")

#define __CUFFT_FOR_SEVERAL(name)                                                                  \
    __CUDA_REFUSED(cufftResult, cufftXt##name, "transforms on several GPUs")
/* clang-format off */
__CUFFT_FOR_SEVERAL(SetGPUs) __CUFFT_FOR_SEVERAL(Malloc) __CUFFT_FOR_SEVERAL(Memcpy)
__CUFFT_FOR_SEVERAL(Free) __CUFFT_FOR_SEVERAL(SetWorkArea) __CUFFT_FOR_SEVERAL(QueryPlan)
__CUFFT_FOR_SEVERAL(ExecDescriptor) __CUFFT_FOR_SEVERAL(ExecDescriptorC2C)
__CUFFT_FOR_SEVERAL(ExecDescriptorR2C) __CUFFT_FOR_SEVERAL(ExecDescriptorC2R)
__CUFFT_FOR_SEVERAL(ExecDescriptorZ2Z) __CUFFT_FOR_SEVERAL(ExecDescriptorD2Z)
__CUFFT_FOR_SEVERAL(ExecDescriptorZ2D)
    /* clang-format on */

    __CUDA_END_API

#ifdef __CUDA__
#define cufftXtSetCallback(plan, ...)                                                              \
    cufftXtSetCallback(__rosehip_fft_offering<cufftHandle>(plan), __VA_ARGS__)
#endif

#endif
