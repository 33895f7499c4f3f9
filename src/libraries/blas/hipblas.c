/* hipBLAS is rocBLAS under other names, with other statuses and a check of enums before all else.
 */
#include "libraries/blas/enter.h"

#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

hipblasStatus_t hipblas_status(rocblas_status status)
{
    switch (status) {
    case rocblas_status_success:
    case rocblas_status_size_unchanged: return HIPBLAS_STATUS_SUCCESS;
    case rocblas_status_invalid_handle: return HIPBLAS_STATUS_NOT_INITIALIZED;
    case rocblas_status_not_implemented: return HIPBLAS_STATUS_NOT_SUPPORTED;
    case rocblas_status_invalid_pointer:
    case rocblas_status_invalid_size:
    case rocblas_status_invalid_value: return HIPBLAS_STATUS_INVALID_VALUE;
    case rocblas_status_memory_error: return HIPBLAS_STATUS_ALLOC_FAILED;
    default: return HIPBLAS_STATUS_INTERNAL_ERROR;
    }
}

/* ROCm's gemm takes none of the pedantic or fast compute types. */
enum element element_of_compute_type(hipblasComputeType_t type, hipDataType input)
{
    switch (type) {
    case HIPBLAS_COMPUTE_16F: return ELEMENT_HALF;
    case HIPBLAS_COMPUTE_32F: return input == HIP_C_32F ? ELEMENT_FLOAT_COMPLEX : ELEMENT_FLOAT;
    case HIPBLAS_COMPUTE_64F: return input == HIP_C_64F ? ELEMENT_DOUBLE_COMPLEX : ELEMENT_DOUBLE;
    case HIPBLAS_COMPUTE_32I: return ELEMENT_INT32;
    default: return ELEMENT_OTHER;
    }
}

static bool has_bad_enum(const struct call *call)
{
    FOR_PARAMETERS (parameter, routine_of(call)) {
        if (parameter->kind == PARAMETER_MODE &&
            !mode_is_named(parameter->index, call->modes[parameter->index]))
            return true;
        if (parameter->has_type && call->operands[parameter->index].type == ELEMENT_INVALID)
            return true;
    }
    return call->type == ELEMENT_INVALID || call->has_bad_algorithm;
}

hipblasStatus_t hipblas_enter(const void *handle, struct call *call, int *out_blame)
{
    if (!out_blame && has_blame(routine_of(call)))
        return HIPBLAS_STATUS_INVALID_VALUE;
    if (has_bad_enum(call)) {
        if (out_blame)
            *out_blame = -1; /* such a routine's only enum comes first */
        return HIPBLAS_STATUS_INVALID_ENUM;
    }
    struct verdict verdict = blas_enter(handle, call);
    if (out_blame)
        *out_blame = -culprit_position(call, verdict);
    return hipblas_status(verdict.status);
}

hipblasStatus_t hipblasCreate(hipblasHandle_t *out_handle)
{
    if (!out_handle)
        return HIPBLAS_STATUS_HANDLE_IS_NULLPTR;
    return hipblas_status(rocblas_create_handle((rocblas_handle *)out_handle));
}

hipblasStatus_t hipblasDestroy(hipblasHandle_t handle)
{
    return hipblas_status(rocblas_destroy_handle(handle));
}

hipblasStatus_t hipblasSetStream(hipblasHandle_t handle, hipStream_t stream)
{
    return hipblas_status(rocblas_set_stream(handle, stream));
}

hipblasStatus_t hipblasGetStream(hipblasHandle_t handle, hipStream_t *out_stream)
{
    return hipblas_status(rocblas_get_stream(handle, out_stream));
}

/* The two faces give a mode the same values. */
#define DEFINE_MODE(Name, Type, name)                                                              \
    hipblasStatus_t hipblasSet##Name(hipblasHandle_t handle, Type mode)                            \
    {                                                                                              \
        rocblas_status status = rocblas_set_##name(handle, (rocblas_##name)mode);                  \
        return status == rocblas_status_invalid_value ? HIPBLAS_STATUS_INVALID_ENUM                \
                                                      : hipblas_status(status);                    \
    }                                                                                              \
    hipblasStatus_t hipblasGet##Name(hipblasHandle_t handle, Type *out_mode)                       \
    {                                                                                              \
        return hipblas_status(rocblas_get_##name(handle, (rocblas_##name *)out_mode));             \
    }

DEFINE_MODE(PointerMode, hipblasPointerMode_t, pointer_mode)
DEFINE_MODE(AtomicsMode, hipblasAtomicsMode_t, atomics_mode)

/* The modes after these two are cuBLAS's, which ROCm names but does not take. */
hipblasStatus_t hipblasSetMathMode(hipblasHandle_t handle, hipblasMath_t mode)
{
    if (mode != HIPBLAS_DEFAULT_MATH && mode != HIPBLAS_XF32_XDL_MATH)
        return HIPBLAS_STATUS_NOT_SUPPORTED;
    return hipblas_status(rocblas_set_math_mode(handle, (rocblas_math_mode)mode));
}

hipblasStatus_t hipblasGetMathMode(hipblasHandle_t handle, hipblasMath_t *out_mode)
{
    return hipblas_status(rocblas_get_math_mode(handle, (rocblas_math_mode *)out_mode));
}

const char *hipblasStatusToString(hipblasStatus_t status)
{
#define NAME(status) [HIPBLAS_STATUS_##status] = "HIPBLAS_STATUS_" #status
    static const char *const names[] = {
        NAME(SUCCESS),       NAME(NOT_INITIALIZED),   NAME(ALLOC_FAILED),   NAME(INVALID_VALUE),
        NAME(MAPPING_ERROR), NAME(EXECUTION_FAILED),  NAME(INTERNAL_ERROR), NAME(NOT_SUPPORTED),
        NAME(ARCH_MISMATCH), NAME(HANDLE_IS_NULLPTR), NAME(INVALID_ENUM),   NAME(UNKNOWN),
    };
#undef NAME
    return (unsigned)status < COUNT_OF(names) ? names[status] : "<undefined hipblasStatus_t value>";
}
