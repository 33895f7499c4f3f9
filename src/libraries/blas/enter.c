#include "libraries/blas/enter.h"

#include <string.h>

static struct verdict verdict_of(rocblas_status status)
{
    return (struct verdict){.status = status};
}

/* The norm or the index of no numbers is 0. */
static rocblas_status finish_empty(const struct handle *handle, const struct call *call)
{
    const struct parameter *parameter = call_parameter(call, SLOT_RESULT);
    const struct operand *result = &call->operands[SLOT_RESULT];
    if (!parameter || call->batch_count <= 0)
        return rocblas_status_success;
    if (!result->data)
        return rocblas_status_invalid_pointer;
    size_t size = (size_t)(call->batch_count * size_of(result->type));
    if (!lies_on_host(call, parameter))
        return status_of_error(hipMemsetAsync(result->data, 0, size, handle->stream));
    memset(result->data, 0, size);
    return rocblas_status_success;
}

/* The program may change what lies on the host as soon as the call has returned. So inputs are
 * copied, and for outputs the call waits. Returns the native call's flags. */
static uint32_t hold_host_operands(struct call *call)
{
    uint32_t flags = 0;
    FOR_OPERANDS (parameter, call) {
        struct operand *operand = &call->operands[parameter->index];
        if (!lies_on_host(call, parameter) || !operand->data || operand->is_held)
            continue;
        if (parameter->index > BETA) {
            flags = NATIVE_BLOCKING;
            continue;
        }
        int64_t size = call_extent(call, parameter->rows) * size_of(operand->type);
        memcpy(&call->held[parameter->index], operand->data, (size_t)size);
        operand->is_held = true;
    }
    return flags;
}

/* Waits for the stream. From then on the call is as if its scalars had been on the host. */
static hipError_t fetch_scalars(const struct handle *handle, struct call *call)
{
    FOR_OPERANDS (parameter, call) {
        struct operand *scalar = &call->operands[parameter->index];
        if (parameter->kind != OPERAND_SCALAR || !scalar->data)
            continue;
        PASS_ON(hipMemcpyWithStream(&call->held[parameter->index], scalar->data,
                                    (size_t)size_of(scalar->type), hipMemcpyDefault,
                                    handle->stream));
        scalar->is_held = call->pointers_on_host = true;
    }
    return hipSuccess;
}

static bool is_capturing(hipStream_t stream)
{
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    return hipStreamIsCapturing(stream, &status) == hipSuccess &&
           status != hipStreamCaptureStatusNone;
}

/* An operand may be null if a scalar's zero makes it needless. */
static struct verdict validate_operands(const struct handle *handle, struct call *call)
{
    if (!call->pointers_on_host) {
        if (!call_has_null(call))
            return verdict_of(rocblas_status_continue);
        if (is_capturing(handle->stream)) /* the scalars get the benefit of the doubt */
            return validate_pointers(call, (struct factors){call_data(call, ALPHA) ? 0 : 1, 0});
        hipError_t error = fetch_scalars(handle, call);
        if (error != hipSuccess)
            return verdict_of(status_of_error(error));
    }
    return validate_pointers(call, call_factors(call));
}

struct verdict blas_enter(const void *given_handle, struct call *call)
{
    struct handle *handle = handle_find(given_handle);
    if (!handle)
        return verdict_of(rocblas_status_invalid_handle);
    if (handle->is_asking_sizes)
        return verdict_of(rocblas_status_size_unchanged);
    call->pointers_on_host = handle->pointer_mode == rocblas_pointer_mode_host;
    call->cuda.is_from_cuda = handle->cuda.is_from_cuda;
    call->cuda.math_mode = handle->cuda.math_mode;
    call_complete(call);
    struct verdict verdict = validate_shape(call);
    if (verdict.status == rocblas_status_success)
        return verdict_of(finish_empty(handle, call));
    if (verdict.status == rocblas_status_continue)
        verdict = validate_operands(handle, call);
    if (verdict.status != rocblas_status_continue)
        return verdict;
    if (call->id == ROTM && call->pointers_on_host && !is_common_to_batch(call, ALPHA))
        return verdict_of(refuse_call(call, "in the host's pointer mode, as on ROCm"));
    uint32_t flags = hold_host_operands(call);
    return verdict_of(handle->backend->submit(handle, call, flags));
}
