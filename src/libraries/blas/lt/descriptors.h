/* What hipBLASLt's descriptors hold. As on ROCm, an attribute takes any value, and is judged by the
 * call that uses it. A call keeps copies, so nothing queued refers to a descriptor. */
#ifndef ROSEHIP_LIBRARIES_BLAS_LT_DESCRIPTORS_H
#define ROSEHIP_LIBRARIES_BLAS_LT_DESCRIPTORS_H

#include "libraries/blas/lt/task.h"

struct layout {
    struct object object;
    hipDataType type;
    hipblasLtOrder_t order;
    int64_t rows, columns, step, stride;
    int32_t batch_count;
};

/* Of a product or a transform. The second has only the first four members. */
struct operation {
    struct object object;
    hipDataType scale_type;
    hipblasLtPointerMode_t pointer_mode;
    hipblasOperation_t trans_a, trans_b;

    hipblasComputeType_t compute_type;
    enum element sum_type, scalar_type;
    struct cuda_wishes cuda;
    hipDataType input_types[2]; /* to which A and B may be rounded, but are not */
    uint32_t epilogue;
    hipDataType bias_type, aux_type;
    void *bias, *aux, *amax, *scales[SCALED_COUNT];
    int64_t aux_step, aux_stride, bias_stride;
    bool scales_rows, scales_columns; /* A's scale, and B's, is a vector */
};

struct preference {
    struct object object;
    uint32_t search_mode;
    uint64_t most_workspace;
};

/* NULL unless the handle is open and of that kind. */
const struct layout *layout_find(hipblasLtMatrixLayout_t handle);
const struct operation *product_find(hipblasLtMatmulDesc_t handle);
const struct operation *transform_find(hipblasLtMatrixTransformDesc_t handle);
const struct preference *preference_find(hipblasLtMatmulPreference_t handle);

#endif
