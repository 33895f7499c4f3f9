/* A task is one call of hipBLASLt's, as the back ends see it: a gemm or a geam of the core's, in
 * column order, and for a gemm what is done to its sums. */
#ifndef ROSEHIP_LIBRARIES_BLAS_LT_TASK_H
#define ROSEHIP_LIBRARIES_BLAS_LT_TASK_H

#include "libraries/blas/core/call.h"
#include "libraries/common/object.h"

#include <hipblaslt/hipblaslt.h>

enum scaled { SCALED_A, SCALED_B, SCALED_C, SCALED_D, SCALED_AUX, SCALED_COUNT };

/* A hipblasLtEpilogue_t is a set of these. */
enum {
    STEP_RELU = HIPBLASLT_EPILOGUE_RELU,
    STEP_BIAS = HIPBLASLT_EPILOGUE_BIAS,
    STEP_GELU = HIPBLASLT_EPILOGUE_GELU,
    STEP_AUX = HIPBLASLT_EPILOGUE_GELU_AUX - STEP_GELU,
    STEP_DGELU = HIPBLASLT_EPILOGUE_DGELU - STEP_AUX,
    STEP_DRELU = 8, /* only cuBLASLt's */
    STEP_SUM_D = HIPBLASLT_EPILOGUE_DGELU_BGRAD - HIPBLASLT_EPILOGUE_DGELU,
    STEP_SUM_A = HIPBLASLT_EPILOGUE_BGRADA,
    STEP_SUM_B = HIPBLASLT_EPILOGUE_BGRADB,

    STEPS_THAT_SUM = STEP_SUM_D | STEP_SUM_A | STEP_SUM_B,
    STEPS_WITH_BIAS = STEP_BIAS | STEPS_THAT_SUM,
};

/* Any pointer that is not needed is null. Those without a type of their own have the call's. */
struct task {
    struct call call;
    hipblasComputeType_t compute_type;
    uint32_t epilogue; /* a set of steps */
    struct operand bias, aux;
    bool has_alphas; /* one for each row, of beta's type, and then the call has no alpha */
    void *alphas, *amax, *scales[SCALED_COUNT];
    bool has_vector_scales; /* A's has a number for each row of D, and B's for each column */
    void *workspace;
    size_t workspace_size;
};

/* Whether the auxiliary matrix has a bit for each number, which says that ReLU let it through. Its
 * step and its stride then count bits. */
static inline bool has_mask(const struct task *task)
{
    return (task->epilogue & STEP_AUX) && (task->epilogue & (STEP_RELU | STEP_DRELU));
}

static inline bool reads_aux(const struct task *task)
{
    return task->epilogue & (STEP_DGELU | STEP_DRELU);
}

/* ELEMENT_INVALID for the compute types that hipBLASLt does not take. */
static inline enum element type_of_sums(hipblasComputeType_t type)
{
    switch (type) {
    case HIPBLAS_COMPUTE_32F:
    case HIPBLAS_COMPUTE_32F_FAST_16F:
    case HIPBLAS_COMPUTE_32F_FAST_16BF:
    case HIPBLAS_COMPUTE_32F_FAST_TF32: return ELEMENT_FLOAT;
    case HIPBLAS_COMPUTE_64F: return ELEMENT_DOUBLE;
    case HIPBLAS_COMPUTE_32I: return ELEMENT_INT32;
    default: return ELEMENT_INVALID;
    }
}

static inline bool is_empty(const struct task *task)
{
    return task->call.sizes[SIZE_M] == 0 || task->call.sizes[SIZE_N] == 0;
}

static inline bool is_known_zero(const struct call *call, enum slot scalar)
{
    const struct operand *operand = &call->operands[scalar];
    return operand->is_held && element_load(operand->type, &call->held[scalar]) == 0;
}

/* Says why on stderr, and returns the status. */
static inline hipblasStatus_t refuse_task(const struct task *task, const char *detail)
{
    library_refuse(task->call.name, detail);
    return HIPBLAS_STATUS_NOT_SUPPORTED;
}

#endif
