/* The forms of gemm that only cuBLAS has. */
#include "libraries/cublas/face.h"

#define DEFINE_MIXED_GEMM(function, Scalar, Int, element)                                          \
    __CUBLAS_MIXED_GEMM(function, Scalar, Int)                                                     \
    {                                                                                              \
        struct call call = {__func__,                                                              \
                            GEMM,                                                                  \
                            element,                                                               \
                            .is_64 = sizeof(Int) > sizeof(int),                                    \
                            .is_ex = true,                                                         \
                            .modes = {(int)transA, (int)transB},                                   \
                            .sizes = {[SIZE_M] = m, n, k},                                         \
                            .operands = {{.data = (void *)alpha},                                  \
                                         {.data = (void *)beta},                                   \
                                         {(void *)A, lda, .type = element_of_cuda(AType)},         \
                                         {(void *)B, ldb, .type = element_of_cuda(BType)},         \
                                         {C, ldc, .type = element_of_cuda(CType)}}};               \
        return cublas_enter(handle, &call, NULL);                                                  \
    }

DEFINE_MIXED_GEMM(cublasSgemmEx, float, int, ELEMENT_FLOAT)
DEFINE_MIXED_GEMM(cublasCgemmEx, cuComplex, int, ELEMENT_FLOAT_COMPLEX)
DEFINE_MIXED_GEMM(cublasSgemmEx_64, float, int64_t, ELEMENT_FLOAT)
DEFINE_MIXED_GEMM(cublasCgemmEx_64, cuComplex, int64_t, ELEMENT_FLOAT_COMPLEX)

/* Each group is a batch. */
#define DEFINE_GROUPED_GEMM(function, Real, Int, element)                                          \
    __CUBLAS_GROUPED_GEMM(function, Real, Int)                                                     \
    {                                                                                              \
        if (groupCount < 0 || !(transA && transB && m && n && k && alpha && beta) ||               \
            !(A && lda && B && ldb && C && ldc && groupSize))                                      \
            return groupCount ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;               \
        for (int64_t i = 0, first = 0; i < groupCount; first += groupSize[i++]) {                  \
            struct call call = {__func__,                                                          \
                                GEMM,                                                              \
                                element,                                                           \
                                BATCH_OF_POINTERS,                                                 \
                                .is_64 = sizeof(Int) > sizeof(int),                                \
                                .modes = {(int)transA[i], (int)transB[i]},                         \
                                .sizes = {[SIZE_M] = m[i], n[i], k[i]},                            \
                                .batch_count = groupSize[i],                                       \
                                .operands = {{.data = (void *)&alpha[i]},                          \
                                             {.data = (void *)&beta[i]},                           \
                                             {(void *)&A[first], .step = lda[i]},                  \
                                             {(void *)&B[first], .step = ldb[i]},                  \
                                             {(void *)&C[first], .step = ldc[i]}}};                \
            PASS_ON(cublas_enter(handle, &call, NULL));                                            \
        }                                                                                          \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }

DEFINE_GROUPED_GEMM(cublasSgemmGroupedBatched, float, int, ELEMENT_FLOAT)
DEFINE_GROUPED_GEMM(cublasDgemmGroupedBatched, double, int, ELEMENT_DOUBLE)
DEFINE_GROUPED_GEMM(cublasSgemmGroupedBatched_64, float, int64_t, ELEMENT_FLOAT)
DEFINE_GROUPED_GEMM(cublasDgemmGroupedBatched_64, double, int64_t, ELEMENT_DOUBLE)
