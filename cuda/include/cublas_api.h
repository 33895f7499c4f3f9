/* cuBLAS 12.4. docs/cuda-libraries.md says what differs. Programs test for the guard's name. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include "driver_types.h"
#include "library_types.h"

#include <stdint.h>

/* Rosehip's own sources have HIP's types of numbers. */
#ifndef ROSEHIP_API_HANDLES_H
#include "cuComplex.h"
#endif
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
typedef __half __cublas_half;
#else
typedef void __cublas_half;
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 4
#define CUBLAS_VER_PATCH 5
#define CUBLAS_VER_BUILD 8
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

#define CUBLASAPI
#define CUBLASWINAPI

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
    CUBLAS_FILL_MODE_LOWER,
    CUBLAS_FILL_MODE_UPPER,
    CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
    CUBLAS_OP_N,
    CUBLAS_OP_T,
    CUBLAS_OP_C,
    CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
    CUBLAS_OP_CONJG
} cublasOperation_t;

/* An algorithm is only a hint. */
typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_ALGO0,
    CUBLAS_GEMM_ALGO1,
    CUBLAS_GEMM_ALGO2,
    CUBLAS_GEMM_ALGO3,
    CUBLAS_GEMM_ALGO4,
    CUBLAS_GEMM_ALGO5,
    CUBLAS_GEMM_ALGO6,
    CUBLAS_GEMM_ALGO7,
    CUBLAS_GEMM_ALGO8,
    CUBLAS_GEMM_ALGO9,
    CUBLAS_GEMM_ALGO10,
    CUBLAS_GEMM_ALGO11,
    CUBLAS_GEMM_ALGO12,
    CUBLAS_GEMM_ALGO13,
    CUBLAS_GEMM_ALGO14,
    CUBLAS_GEMM_ALGO15,
    CUBLAS_GEMM_ALGO16,
    CUBLAS_GEMM_ALGO17,
    CUBLAS_GEMM_ALGO18,
    CUBLAS_GEMM_ALGO19,
    CUBLAS_GEMM_ALGO20,
    CUBLAS_GEMM_ALGO21,
    CUBLAS_GEMM_ALGO22,
    CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP,
    CUBLAS_GEMM_ALGO1_TENSOR_OP,
    CUBLAS_GEMM_ALGO2_TENSOR_OP,
    CUBLAS_GEMM_ALGO3_TENSOR_OP,
    CUBLAS_GEMM_ALGO4_TENSOR_OP,
    CUBLAS_GEMM_ALGO5_TENSOR_OP,
    CUBLAS_GEMM_ALGO6_TENSOR_OP,
    CUBLAS_GEMM_ALGO7_TENSOR_OP,
    CUBLAS_GEMM_ALGO8_TENSOR_OP,
    CUBLAS_GEMM_ALGO9_TENSOR_OP,
    CUBLAS_GEMM_ALGO10_TENSOR_OP,
    CUBLAS_GEMM_ALGO11_TENSOR_OP,
    CUBLAS_GEMM_ALGO12_TENSOR_OP,
    CUBLAS_GEMM_ALGO13_TENSOR_OP,
    CUBLAS_GEMM_ALGO14_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP,
} cublasGemmAlgo_t;

typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16 /* may be added to one of the others */
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;
typedef void (*cublasLogCallback)(const char *message);

__CUDA_BEGIN_API

const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
size_t cublasGetCudartVersion(void);

/* Handles. */
cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int *count);

/* For cublas.h: the process's own handle, or null if it cannot be made, and the thread's last
 * error. */
cublasHandle_t __rosehip_cublas_handle(void);
cublasStatus_t *__rosehip_cublas_error(void);

/* Copies: Set is from the host, and Get to it. */
#define __CUBLAS_COPIES(Verb, Int, suffix)                                                         \
    cublasStatus_t cublas##Verb##Vector##suffix(Int n, Int elemSize, const void *x, Int incx,      \
                                                void *y, Int incy);                                \
    cublasStatus_t cublas##Verb##VectorAsync##suffix(Int n, Int elemSize, const void *x, Int incx, \
                                                     void *y, Int incy, cudaStream_t stream);      \
    cublasStatus_t cublas##Verb##Matrix##suffix(Int rows, Int cols, Int elemSize, const void *A,   \
                                                Int lda, void *B, Int ldb);                        \
    cublasStatus_t cublas##Verb##MatrixAsync##suffix(Int rows, Int cols, Int elemSize,             \
                                                     const void *A, Int lda, void *B, Int ldb,     \
                                                     cudaStream_t stream);
__CUBLAS_COPIES(Set, int, )
__CUBLAS_COPIES(Get, int, )
__CUBLAS_COPIES(Set, int64_t, _64)
__CUBLAS_COPIES(Get, int64_t, _64)

#include <detail/cublas_routines.h>

/* gemm for matrices of other types than their scalars. */
#define __CUBLAS_MIXED_GEMM(name, Scalar, Int)                                                     \
    cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transA, cublasOperation_t transB, \
                        Int m, Int n, Int k, const Scalar *alpha, const void *A,                   \
                        cudaDataType AType, Int lda, const void *B, cudaDataType BType, Int ldb,   \
                        const Scalar *beta, void *C, cudaDataType CType, Int ldc)
__CUBLAS_MIXED_GEMM(cublasSgemmEx, float, int);
__CUBLAS_MIXED_GEMM(cublasCgemmEx, cuComplex, int);
__CUBLAS_MIXED_GEMM(cublasSgemmEx_64, float, int64_t);
__CUBLAS_MIXED_GEMM(cublasCgemmEx_64, cuComplex, int64_t);

/* Each array but those of matrices is on the host, and has an entry for each group. */
#define __CUBLAS_GROUPED_GEMM(name, Real, Int)                                                     \
    cublasStatus_t name(cublasHandle_t handle, const cublasOperation_t transA[],                   \
                        const cublasOperation_t transB[], const Int m[], const Int n[],            \
                        const Int k[], const Real alpha[], const Real *const A[], const Int lda[], \
                        const Real *const B[], const Int ldb[], const Real beta[],                 \
                        Real *const C[], const Int ldc[], Int groupCount, const Int groupSize[])
__CUBLAS_GROUPED_GEMM(cublasSgemmGroupedBatched, float, int);
__CUBLAS_GROUPED_GEMM(cublasDgemmGroupedBatched, double, int);
__CUBLAS_GROUPED_GEMM(cublasSgemmGroupedBatched_64, float, int64_t);
__CUBLAS_GROUPED_GEMM(cublasDgemmGroupedBatched_64, double, int64_t);

/* Gauss's three multiplications are only another way to the same product. */
#define cublasCgemm3m cublasCgemm_v2
#define cublasZgemm3m cublasZgemm_v2
#define cublasCgemm3mEx cublasCgemmEx
#define cublasCgemm3mBatched cublasCgemmBatched
#define cublasCgemm3mStridedBatched cublasCgemmStridedBatched
#define cublasCgemm3m_64 cublasCgemm_v2_64
#define cublasZgemm3m_64 cublasZgemm_v2_64
#define cublasCgemm3mEx_64 cublasCgemmEx_64
#define cublasCgemm3mBatched_64 cublasCgemmBatched_64
#define cublasCgemm3mStridedBatched_64 cublasCgemmStridedBatched_64

#define __CUBLAS_REFUSED(name) __CUDA_REFUSED(cublasStatus_t, cublas##name, "it")
#define __CUBLAS_REFUSED_WIDE(name) __CUBLAS_REFUSED(name) __CUBLAS_REFUSED(name##_64)
/* clang-format off */
__CUBLAS_REFUSED(LoggerConfigure) __CUBLAS_REFUSED(SetLoggerCallback)
__CUBLAS_REFUSED(GetLoggerCallback) __CUBLAS_REFUSED(Xerbla) __CUBLAS_REFUSED(Uint8gemmBias)
__CUBLAS_REFUSED(RotgEx) __CUBLAS_REFUSED(RotmgEx) __CUBLAS_REFUSED_WIDE(RotmEx)
__CUBLAS_REFUSED(Stpttr) __CUBLAS_REFUSED(Dtpttr) __CUBLAS_REFUSED(Ctpttr) __CUBLAS_REFUSED(Ztpttr)
__CUBLAS_REFUSED(Strttp) __CUBLAS_REFUSED(Dtrttp) __CUBLAS_REFUSED(Ctrttp) __CUBLAS_REFUSED(Ztrttp)
__CUBLAS_REFUSED_WIDE(CsyrkEx) __CUBLAS_REFUSED_WIDE(Csyrk3mEx)
__CUBLAS_REFUSED_WIDE(CherkEx) __CUBLAS_REFUSED_WIDE(Cherk3mEx)
__CUBLAS_REFUSED_WIDE(HSHgemvBatched) __CUBLAS_REFUSED_WIDE(HSHgemvStridedBatched)
__CUBLAS_REFUSED_WIDE(HSSgemvBatched) __CUBLAS_REFUSED_WIDE(HSSgemvStridedBatched)
__CUBLAS_REFUSED_WIDE(TSTgemvBatched) __CUBLAS_REFUSED_WIDE(TSTgemvStridedBatched)
__CUBLAS_REFUSED_WIDE(TSSgemvBatched) __CUBLAS_REFUSED_WIDE(TSSgemvStridedBatched)
__CUBLAS_REFUSED_WIDE(GemmGroupedBatchedEx)
    /* clang-format on */

    __CUDA_END_API

#ifdef __cplusplus
    /* Older programs name a type of numbers as the compute type. The library takes both kinds. */
    extern "C++"
{
    inline cublasStatus_t cublasGemmEx(
        cublasHandle_t handle, cublasOperation_t transA, cublasOperation_t transB, int m, int n,
        int k, const void *alpha, const void *A, cudaDataType AType, int lda, const void *B,
        cudaDataType BType, int ldb, const void *beta, void *C, cudaDataType CType, int ldc,
        cudaDataType computeType, cublasGemmAlgo_t algo)
    {
        return cublasGemmEx(handle, transA, transB, m, n, k, alpha, A, AType, lda, B, BType, ldb,
                            beta, C, CType, ldc, static_cast<cublasComputeType_t>(computeType),
                            algo);
    }

    inline cublasStatus_t cublasGemmBatchedEx(
        cublasHandle_t handle, cublasOperation_t transA, cublasOperation_t transB, int m, int n,
        int k, const void *alpha, const void *const A[], cudaDataType AType, int lda,
        const void *const B[], cudaDataType BType, int ldb, const void *beta, void *const C[],
        cudaDataType CType, int ldc, int batchCount, cudaDataType computeType,
        cublasGemmAlgo_t algo)
    {
        return cublasGemmBatchedEx(handle, transA, transB, m, n, k, alpha, A, AType, lda, B, BType,
                                   ldb, beta, C, CType, ldc, batchCount,
                                   static_cast<cublasComputeType_t>(computeType), algo);
    }

    inline cublasStatus_t cublasGemmStridedBatchedEx(
        cublasHandle_t handle, cublasOperation_t transA, cublasOperation_t transB, int m, int n,
        int k, const void *alpha, const void *A, cudaDataType AType, int lda, long long strideA,
        const void *B, cudaDataType BType, int ldb, long long strideB, const void *beta, void *C,
        cudaDataType CType, int ldc, long long strideC, int batchCount, cudaDataType computeType,
        cublasGemmAlgo_t algo)
    {
        return cublasGemmStridedBatchedEx(handle, transA, transB, m, n, k, alpha, A, AType, lda,
                                          strideA, B, BType, ldb, strideB, beta, C, CType, ldc,
                                          strideC, batchCount,
                                          static_cast<cublasComputeType_t>(computeType), algo);
    }
}
#endif

#endif
