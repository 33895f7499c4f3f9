/* What cuBLASLt's descriptors hold. They may lie in the program's own memory, so they are plain
 * structs and no handles. An attribute takes any value, and is judged by the call that uses it. */
#ifndef ROSEHIP_LIBRARIES_CUBLAS_LT_DESCRIPTORS_H
#define ROSEHIP_LIBRARIES_CUBLAS_LT_DESCRIPTORS_H

#include "libraries/blas/lt/task.h"
#include "libraries/cublas/face.h"

#include <cublasLt.h>

enum { DEFAULT_TYPE = -1 };

/* Each starts with a mark of its kind. */

struct lt_layout {
    uint32_t mark;
    cudaDataType type;
    cublasLtOrder_t order;
    int32_t batch_count;
    int64_t rows, columns, step, stride, plane_offset;
};

/* A transform has only the members before the compute type. */
struct lt_operation {
    uint32_t mark;
    cudaDataType scale_type;
    cublasLtPointerMode_t pointer_mode;
    cublasOperation_t trans_a, trans_b;

    uint32_t compute_type;
    cublasOperation_t trans_c;
    cublasFillMode_t fill_mode;
    uint32_t epilogue;
    int32_t bias_type, aux_type, multiprocessor_target;
    void *bias, *aux, *amax, *aux_amax, *scales[SCALED_COUNT];
    int64_t bias_stride, aux_step, aux_stride, alpha_stride;
    int8_t sums_fast;
};

struct lt_preference {
    uint32_t mark, search_mode;
    uint64_t most_workspace, implementations;
    uint32_t reductions, alignments[4];
    float most_waves;
};

struct lt_algorithm {
    uint32_t mark;
    int32_t id;
    uint32_t tile, splits, reduction, swizzling, option, stages;
    uint16_t inner_shape, cluster_shape;
    uint64_t most_workspace;
};

/* NULL unless it is one of that kind. */
const struct lt_layout *lt_layout_find(cublasLtMatrixLayout_t descriptor);
const struct lt_operation *lt_product_find(cublasLtMatmulDesc_t descriptor);
const struct lt_operation *lt_transform_find(cublasLtMatrixTransformDesc_t descriptor);
const struct lt_preference *lt_preference_find(cublasLtMatmulPreference_t descriptor);
const struct lt_algorithm *lt_algorithm_find(const cublasLtMatmulAlgo_t *algorithm);

/* The only one. */
cublasLtMatmulAlgo_t lt_algorithm_with(uint64_t most_workspace);

#endif
