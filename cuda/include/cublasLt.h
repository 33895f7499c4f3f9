/* cuBLASLt 12.4. docs/cuda-libraries.md says what differs. */
#ifndef ROSEHIP_CUDA_CUBLASLT_H
#define ROSEHIP_CUDA_CUBLASLT_H

#include "cublas_api.h"

#include <stdio.h>

typedef struct cublasLtContext *cublasLtHandle_t;

/* A Create function allocates one of these, and an Init function fills in the program's own. */
typedef struct {
    uint64_t data[8];
} cublasLtMatrixLayoutOpaque_t, *cublasLtMatrixLayout_t;
typedef struct {
    uint64_t data[32];
} cublasLtMatmulDescOpaque_t, *cublasLtMatmulDesc_t;
typedef struct {
    uint64_t data[8];
} cublasLtMatrixTransformDescOpaque_t, *cublasLtMatrixTransformDesc_t;
typedef struct {
    uint64_t data[8];
} cublasLtMatmulPreferenceOpaque_t, *cublasLtMatmulPreference_t;

typedef struct {
    uint64_t data[8];
} cublasLtMatmulAlgo_t;

typedef struct {
    cublasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    cublasStatus_t state;
    float wavesCount;
    int reserved[4];
} cublasLtMatmulHeuristicResult_t;

/* What follows the product. AUX keeps GELU's input, or a bit for each number that ReLU lets
 * through, and DGELU and DRELU read it. BGRAD writes the sums of D's rows to the bias, BGRADA those
 * of op(A)'s rows, and BGRADB those of op(B)'s columns. */
typedef enum {
    CUBLASLT_EPILOGUE_DEFAULT = 1,
    CUBLASLT_EPILOGUE_RELU = 2,
    CUBLASLT_EPILOGUE_BIAS = 4,
    CUBLASLT_EPILOGUE_RELU_BIAS = 6,
    CUBLASLT_EPILOGUE_GELU = 32,
    CUBLASLT_EPILOGUE_GELU_BIAS = 36,
    CUBLASLT_EPILOGUE_RELU_AUX = 130,
    CUBLASLT_EPILOGUE_RELU_AUX_BIAS = 134,
    CUBLASLT_EPILOGUE_DRELU = 136,
    CUBLASLT_EPILOGUE_DRELU_BGRAD = 152,
    CUBLASLT_EPILOGUE_GELU_AUX = 160,
    CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 164,
    CUBLASLT_EPILOGUE_DGELU = 192,
    CUBLASLT_EPILOGUE_DGELU_BGRAD = 208,
    CUBLASLT_EPILOGUE_BGRADA = 256,
    CUBLASLT_EPILOGUE_BGRADB = 512
} cublasLtEpilogue_t;

typedef enum {
    CUBLASLT_POINTER_MODE_HOST,
    CUBLASLT_POINTER_MODE_DEVICE,
    CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
    CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO,
    CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST
} cublasLtPointerMode_t;

typedef enum {
    CUBLASLT_POINTER_MODE_MASK_HOST = 1,
    CUBLASLT_POINTER_MODE_MASK_DEVICE = 2,
    CUBLASLT_POINTER_MODE_MASK_DEVICE_VECTOR = 4,
    CUBLASLT_POINTER_MODE_MASK_ALPHA_DEVICE_VECTOR_BETA_ZERO = 8,
    CUBLASLT_POINTER_MODE_MASK_ALPHA_DEVICE_VECTOR_BETA_HOST = 16
} cublasLtPointerModeMask_t;

typedef enum {
    CUBLASLT_ORDER_COL,
    CUBLASLT_ORDER_ROW,
    CUBLASLT_ORDER_COL32,
    CUBLASLT_ORDER_COL4_4R2_8C,
    CUBLASLT_ORDER_COL32_2R_4R4
} cublasLtOrder_t;

typedef enum {
    CUBLASLT_MATRIX_LAYOUT_TYPE,
    CUBLASLT_MATRIX_LAYOUT_ORDER,
    CUBLASLT_MATRIX_LAYOUT_ROWS,
    CUBLASLT_MATRIX_LAYOUT_COLS,
    CUBLASLT_MATRIX_LAYOUT_LD,
    CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
    CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
    CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET
} cublasLtMatrixLayoutAttribute_t;

typedef enum {
    CUBLASLT_MATMUL_DESC_COMPUTE_TYPE,
    CUBLASLT_MATMUL_DESC_SCALE_TYPE,
    CUBLASLT_MATMUL_DESC_POINTER_MODE,
    CUBLASLT_MATMUL_DESC_TRANSA,
    CUBLASLT_MATMUL_DESC_TRANSB,
    CUBLASLT_MATMUL_DESC_TRANSC,
    CUBLASLT_MATMUL_DESC_FILL_MODE,
    CUBLASLT_MATMUL_DESC_EPILOGUE,
    CUBLASLT_MATMUL_DESC_BIAS_POINTER,
    CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 10,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE,
    CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE,
    CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET,
    CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17,
    CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
    CUBLASLT_MATMUL_DESC_C_SCALE_POINTER,
    CUBLASLT_MATMUL_DESC_D_SCALE_POINTER,
    CUBLASLT_MATMUL_DESC_AMAX_D_POINTER,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER,
    CUBLASLT_MATMUL_DESC_FAST_ACCUM,
    CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE
} cublasLtMatmulDescAttributes_t;

typedef enum {
    CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE,
    CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE,
    CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA,
    CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB
} cublasLtMatrixTransformDescAttributes_t;

typedef enum {
    CUBLASLT_MATMUL_PREF_SEARCH_MODE,
    CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
    CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK = 3,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES = 5,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES,
    CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT,
    CUBLASLT_MATMUL_PREF_IMPL_MASK = 12
} cublasLtMatmulPreferenceAttributes_t;

/* There is one algorithm. It keeps its settings, and they change nothing. */

typedef enum {
    CUBLASLT_SEARCH_BEST_FIT,
    CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID
} cublasLtMatmulSearch_t;

typedef enum {
    CUBLASLT_ALGO_CONFIG_ID,
    CUBLASLT_ALGO_CONFIG_TILE_ID,
    CUBLASLT_ALGO_CONFIG_SPLITK_NUM,
    CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME,
    CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING,
    CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION,
    CUBLASLT_ALGO_CONFIG_STAGES_ID,
    CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID,
    CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID
} cublasLtMatmulAlgoConfigAttributes_t;

typedef enum {
    CUBLASLT_ALGO_CAP_SPLITK_SUPPORT,
    CUBLASLT_ALGO_CAP_REDUCTION_SCHEME_MASK,
    CUBLASLT_ALGO_CAP_CTA_SWIZZLING_SUPPORT,
    CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT,
    CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT,
    CUBLASLT_ALGO_CAP_UPLO_SUPPORT,
    CUBLASLT_ALGO_CAP_TILE_IDS,
    CUBLASLT_ALGO_CAP_CUSTOM_OPTION_MAX,
    CUBLASLT_ALGO_CAP_CUSTOM_MEMORY_ORDER = 10,
    CUBLASLT_ALGO_CAP_POINTER_MODE_MASK,
    CUBLASLT_ALGO_CAP_EPILOGUE_MASK,
    CUBLASLT_ALGO_CAP_STAGES_IDS,
    CUBLASLT_ALGO_CAP_LD_NEGATIVE,
    CUBLASLT_ALGO_CAP_NUMERICAL_IMPL_FLAGS,
    CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES,
    CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_B_BYTES,
    CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_C_BYTES,
    CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES
} cublasLtMatmulAlgoCapAttributes_t;

typedef enum {
    CUBLASLT_REDUCTION_SCHEME_NONE,
    CUBLASLT_REDUCTION_SCHEME_INPLACE,
    CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE,
    CUBLASLT_REDUCTION_SCHEME_OUTPUT_TYPE = 4,
    CUBLASLT_REDUCTION_SCHEME_MASK = 7
} cublasLtReductionScheme_t;

typedef enum {
    CUBLASLT_MATMUL_TILE_UNDEFINED,
    CUBLASLT_MATMUL_TILE_8x8,
    CUBLASLT_MATMUL_TILE_8x16,
    CUBLASLT_MATMUL_TILE_16x8,
    CUBLASLT_MATMUL_TILE_8x32,
    CUBLASLT_MATMUL_TILE_16x16,
    CUBLASLT_MATMUL_TILE_32x8,
    CUBLASLT_MATMUL_TILE_8x64,
    CUBLASLT_MATMUL_TILE_16x32,
    CUBLASLT_MATMUL_TILE_32x16,
    CUBLASLT_MATMUL_TILE_64x8,
    CUBLASLT_MATMUL_TILE_32x32,
    CUBLASLT_MATMUL_TILE_32x64,
    CUBLASLT_MATMUL_TILE_64x32,
    CUBLASLT_MATMUL_TILE_32x128,
    CUBLASLT_MATMUL_TILE_64x64,
    CUBLASLT_MATMUL_TILE_128x32,
    CUBLASLT_MATMUL_TILE_64x128,
    CUBLASLT_MATMUL_TILE_128x64,
    CUBLASLT_MATMUL_TILE_64x256,
    CUBLASLT_MATMUL_TILE_128x128,
    CUBLASLT_MATMUL_TILE_256x64,
    CUBLASLT_MATMUL_TILE_64x512,
    CUBLASLT_MATMUL_TILE_128x256,
    CUBLASLT_MATMUL_TILE_256x128,
    CUBLASLT_MATMUL_TILE_512x64,
    CUBLASLT_MATMUL_TILE_64x96,
    CUBLASLT_MATMUL_TILE_96x64,
    CUBLASLT_MATMUL_TILE_96x128,
    CUBLASLT_MATMUL_TILE_128x160,
    CUBLASLT_MATMUL_TILE_160x128,
    CUBLASLT_MATMUL_TILE_192x128,
    CUBLASLT_MATMUL_TILE_128x192,
    CUBLASLT_MATMUL_TILE_128x96,
    CUBLASLT_MATMUL_TILE_32x256,
    CUBLASLT_MATMUL_TILE_256x32,
    CUBLASLT_MATMUL_TILE_END
} cublasLtMatmulTile_t;

typedef enum {
    CUBLASLT_MATMUL_STAGES_UNDEFINED,
    CUBLASLT_MATMUL_STAGES_END
} cublasLtMatmulStages_t;

typedef uint64_t cublasLtNumericalImplFlags_t;

__CUDA_BEGIN_API

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle);
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle);
const char *cublasLtGetStatusName(cublasStatus_t status);
const char *cublasLtGetStatusString(cublasStatus_t status);
size_t cublasLtGetVersion(void);
size_t cublasLtGetCudartVersion(void);
cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int *value);

/* A size must be the attribute's own. Getting with a size of 0 tells that. */
#define __CUBLASLT_DESCRIPTOR(name, Attribute)                                                     \
    cublasStatus_t name##Destroy(name##_t descriptor);                                             \
    cublasStatus_t name##SetAttribute(name##_t descriptor, Attribute attribute, const void *value, \
                                      size_t size);                                                \
    cublasStatus_t name##GetAttribute(name##_t descriptor, Attribute attribute, void *value,       \
                                      size_t size, size_t *sizeWritten);

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *descriptor, cudaDataType type,
                                          uint64_t rows, uint64_t cols, int64_t ld);
cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t descriptor, cudaDataType type,
                                        uint64_t rows, uint64_t cols, int64_t ld);
__CUBLASLT_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *descriptor,
                                        cublasComputeType_t computeType, cudaDataType scaleType);
cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t descriptor,
                                      cublasComputeType_t computeType, cudaDataType scaleType);
__CUBLASLT_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)

cublasStatus_t cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t *descriptor,
                                                 cudaDataType scaleType);
cublasStatus_t cublasLtMatrixTransformDescInit(cublasLtMatrixTransformDesc_t descriptor,
                                               cudaDataType scaleType);
__CUBLASLT_DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t)

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *descriptor);
cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t descriptor);
__CUBLASLT_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t Adesc,
                              const void *B, cublasLtMatrixLayout_t Bdesc, const void *beta,
                              const void *C, cublasLtMatrixLayout_t Cdesc, void *D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t *algo,
                              void *workspace, size_t workspaceSize, cudaStream_t stream);
cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
                                       cublasLtMatrixTransformDesc_t descriptor, const void *alpha,
                                       const void *A, cublasLtMatrixLayout_t Adesc,
                                       const void *beta, const void *B,
                                       cublasLtMatrixLayout_t Bdesc, void *C,
                                       cublasLtMatrixLayout_t Cdesc, cudaStream_t stream);

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                               cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                               cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                               cublasLtMatmulPreference_t preference, int wanted,
                               cublasLtMatmulHeuristicResult_t results[], int *found);
cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                                       cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                                       cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                                       const cublasLtMatmulAlgo_t *algo,
                                       cublasLtMatmulHeuristicResult_t *result);
cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t computeType,
                                        cudaDataType scaleType, cudaDataType AType,
                                        cudaDataType BType, cudaDataType CType, cudaDataType DType,
                                        int wanted, int ids[], int *found);
cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t computeType,
                                      cudaDataType scaleType, cudaDataType AType,
                                      cudaDataType BType, cudaDataType CType, cudaDataType DType,
                                      int id, cublasLtMatmulAlgo_t *algo);
cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *algo,
                                                 cublasLtMatmulAlgoCapAttributes_t attribute,
                                                 void *value, size_t size, size_t *sizeWritten);
cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t *algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    const void *value, size_t size);
cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    void *value, size_t size, size_t *sizeWritten);

/* clang-format off */
__CUBLAS_REFUSED(LtHeuristicsCacheGetCapacity) __CUBLAS_REFUSED(LtHeuristicsCacheSetCapacity)
__CUBLAS_REFUSED(LtLoggerSetCallback) __CUBLAS_REFUSED(LtLoggerSetFile)
__CUBLAS_REFUSED(LtLoggerOpenFile) __CUBLAS_REFUSED(LtLoggerSetLevel)
__CUBLAS_REFUSED(LtLoggerSetMask) __CUBLAS_REFUSED(LtLoggerForceDisable)
__CUBLAS_REFUSED(LtDisableCpuInstructionsSetMask)
    /* clang-format on */

    __CUDA_END_API

#endif
