/* hipBLASLt's handles, and the calls that take one. */
#include "libraries/blas/lt/backend.h"
#include "libraries/blas/lt/describe.h"

#include <string.h>

static void finish_handle(void *object)
{
    struct lt_handle *handle = object;
    if (handle->native)
        handle->backend->close(handle);
}

static const struct object_kind handle_kind = {sizeof(struct lt_handle), finish_handle};

struct lt_handle *lt_handle_find(const void *handle)
{
    return object_find(&handle_kind, handle);
}

hipblasStatus_t hipblasLtCreate(hipblasLtHandle_t *out_handle)
{
    struct native_device device;
    if (!out_handle)
        return HIPBLAS_STATUS_INVALID_VALUE;
    PASS_ON(lt_status(rosehip_describe_device(&device)));
    struct lt_handle *handle = object_open(&handle_kind);
    if (!handle)
        return HIPBLAS_STATUS_ALLOC_FAILED;
    handle->device = device;
    handle->backend = device.is_nvidia ? &lt_on_nvidia : &lt_on_cpu;
    hipblasStatus_t status = handle->backend->open(handle);
    if (status == HIPBLAS_STATUS_SUCCESS)
        *out_handle = handle->object.handle;
    else
        object_close(&handle_kind, handle->object.handle);
    return status;
}

hipblasStatus_t hipblasLtDestroy(hipblasLtHandle_t handle)
{
    return object_close(&handle_kind, handle) ? HIPBLAS_STATUS_SUCCESS
                                              : HIPBLAS_STATUS_INVALID_VALUE;
}

static hipblasStatus_t tell(hipblasLtHandle_t handle, void *out_value, const void *value,
                            size_t size)
{
    if (!object_find(&handle_kind, handle))
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (!out_value)
        return HIPBLAS_STATUS_INVALID_VALUE;
    memcpy(out_value, value, size);
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtGetVersion(hipblasLtHandle_t handle, int *out_version)
{
    enum { MAJOR = 100000, MINOR = 100 };
    int version =
        HIPBLASLT_VERSION_MAJOR * MAJOR + HIPBLASLT_VERSION_MINOR * MINOR + HIPBLASLT_VERSION_PATCH;
    return tell(handle, out_version, &version, sizeof version);
}

hipblasStatus_t hipblasLtGetGitRevision(hipblasLtHandle_t handle, char *out_revision)
{
    static const char revision[] = "rosehip";
    return tell(handle, out_revision, revision, sizeof revision);
}

hipblasStatus_t hipblasLtGetArchName(char **out_name)
{
    int device;
    hipDeviceProp_t properties;
    if (!out_name)
        return HIPBLAS_STATUS_INVALID_VALUE;
    PASS_ON(lt_status(hipGetDevice(&device)));
    PASS_ON(lt_status(hipGetDeviceProperties(&properties, device)));
    *out_name = strndup(properties.gcnArchName, strcspn(properties.gcnArchName, ":"));
    return *out_name ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_ALLOC_FAILED;
}

/* ---- Tasks ---- */

static const char product_name[] = "hipblasLtMatmul";

/* Returns whether all are open. */
static bool find_descriptors(struct request *request, hipblasLtMatmulDesc_t descriptor,
                             const hipblasLtMatrixLayout_t layouts[])
{
    request->operation = product_find(descriptor);
    for (enum slot slot = SLOT_A; slot <= SLOT_D; slot++)
        if (!(request->layouts[slot] = layout_find(layouts[slot - SLOT_A])))
            return false;
    return request->operation != NULL;
}

hipblasStatus_t
hipblasLtMatmulAlgoGetHeuristic(hipblasLtHandle_t given_handle, hipblasLtMatmulDesc_t descriptor,
                                hipblasLtMatrixLayout_t a_layout, hipblasLtMatrixLayout_t b_layout,
                                hipblasLtMatrixLayout_t c_layout, hipblasLtMatrixLayout_t d_layout,
                                hipblasLtMatmulPreference_t given_preference, int wanted,
                                hipblasLtMatmulHeuristicResult_t out_results[], int *out_found)
{
    struct lt_handle *handle = object_find(&handle_kind, given_handle);
    const struct preference *preference = preference_find(given_preference);
    const hipblasLtMatrixLayout_t layouts[] = {a_layout, b_layout, c_layout, d_layout};
    struct request request = {.name = product_name};
    if (!handle || !preference || !find_descriptors(&request, descriptor, layouts))
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (wanted < 1 || !out_results || !out_found)
        return HIPBLAS_STATUS_INVALID_VALUE;

    struct task task;
    size_t size = 0;
    hipblasStatus_t status = describe_product(&request, &task);
    task.workspace_size = preference->most_workspace;
    if (status == HIPBLAS_STATUS_SUCCESS && handle->backend->ask && !is_empty(&task))
        status = handle->backend->ask(handle, &task, &size);
    if (status != HIPBLAS_STATUS_SUCCESS && status != HIPBLAS_STATUS_NOT_SUPPORTED)
        return status;
    /* As on ROCm, finding nothing is no failure: a program then tries something else. */
    *out_found = status == HIPBLAS_STATUS_SUCCESS;
    out_results[0] = (hipblasLtMatmulHeuristicResult_t){
        .algo.max_workspace_bytes = preference->most_workspace,
        .workspaceSize = size,
        .state = status,
        .wavesCount = 1,
    };
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtMatmul(hipblasLtHandle_t given_handle, hipblasLtMatmulDesc_t descriptor,
                                const void *alpha, const void *a, hipblasLtMatrixLayout_t a_layout,
                                const void *b, hipblasLtMatrixLayout_t b_layout, const void *beta,
                                const void *c, hipblasLtMatrixLayout_t c_layout, void *d,
                                hipblasLtMatrixLayout_t d_layout,
                                const hipblasLtMatmulAlgo_t *algorithm, void *workspace,
                                size_t workspace_size, hipStream_t stream)
{
    struct lt_handle *handle = object_find(&handle_kind, given_handle);
    const hipblasLtMatrixLayout_t layouts[] = {a_layout, b_layout, c_layout, d_layout};
    struct request request = {product_name, .pointers = {alpha, beta, a, b, c, d}};
    struct task task;
    if (!handle || !find_descriptors(&request, descriptor, layouts))
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (!workspace && workspace_size > 0)
        return HIPBLAS_STATUS_INVALID_VALUE;
    PASS_ON(describe_product(&request, &task));
    if (is_empty(&task))
        return HIPBLAS_STATUS_SUCCESS;
    PASS_ON(check_product_pointers(&request, &task));
    task.workspace = workspace;
    task.workspace_size = algorithm && algorithm->max_workspace_bytes < workspace_size
                              ? algorithm->max_workspace_bytes
                              : workspace_size;
    return handle->backend->submit(handle, &task, stream);
}

hipblasStatus_t hipblasLtMatrixTransform(hipblasLtHandle_t given_handle,
                                         hipblasLtMatrixTransformDesc_t descriptor,
                                         const void *alpha, const void *a,
                                         hipblasLtMatrixLayout_t a_layout, const void *beta,
                                         const void *b, hipblasLtMatrixLayout_t b_layout, void *c,
                                         hipblasLtMatrixLayout_t c_layout, hipStream_t stream)
{
    struct lt_handle *handle = object_find(&handle_kind, given_handle);
    struct request request = {
        __func__,
        transform_find(descriptor),
        {[SLOT_A] = layout_find(a_layout), layout_find(b_layout), layout_find(c_layout)},
        {alpha, beta, a, b, c},
    };
    struct task task;
    if (!handle || !request.operation)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    PASS_ON(describe_transform(&request, &task));
    return is_empty(&task) ? HIPBLAS_STATUS_SUCCESS
                           : handle->backend->submit(handle, &task, stream);
}
