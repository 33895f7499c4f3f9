/* cuBLASLt's calls. Each turns its descriptors into hipBLASLt's, and adds NVIDIA's stricter rules.
 */
#include "libraries/blas/lt/backend.h"
#include "libraries/blas/lt/describe.h"
#include "libraries/cublas/lt_descriptors.h"

cublasStatus_t cublasLtCreate(cublasLtHandle_t *out_handle)
{
    return cublas_status(hipblasLtCreate((hipblasLtHandle_t *)out_handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    return cublas_status(hipblasLtDestroy(handle));
}

/* A handle of cuBLAS's serves too. All of those share one of ours, which stays. */
static struct lt_handle *find_handle(cublasLtHandle_t given)
{
    static _Atomic(hipblasLtHandle_t) shared;
    hipblasLtHandle_t made, earlier = NULL;
    if (!handle_find(given))
        return lt_handle_find(given);
    if (!shared && hipblasLtCreate(&made) == HIPBLAS_STATUS_SUCCESS &&
        !atomic_compare_exchange_strong(&shared, &earlier, made))
        hipblasLtDestroy(made);
    return lt_handle_find(shared);
}

/* ---- Descriptors ---- */

/* A request, with what it points to. */
struct translation {
    struct request request;
    struct operation operation;
    struct layout layouts[SLOT_D + 1];
};

static cublasStatus_t refuse(const struct translation *call, const char *detail)
{
    library_refuse(call->request.name, detail);
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

static cublasStatus_t take_layout(struct translation *call, enum slot slot,
                                  cublasLtMatrixLayout_t descriptor)
{
    const struct lt_layout *given = lt_layout_find(descriptor);
    if (!given || given->order > CUBLASLT_ORDER_COL32_2R_4R4)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (given->order > CUBLASLT_ORDER_ROW || given->plane_offset)
        return refuse(call, "for matrices in tiles or planes");
    call->layouts[slot] = (struct layout){.type = (hipDataType)given->type,
                                          .order = (hipblasLtOrder_t)given->order,
                                          .rows = given->rows,
                                          .columns = given->columns,
                                          .step = given->step,
                                          .stride = given->stride,
                                          .batch_count = given->batch_count};
    call->request.layouts[slot] = &call->layouts[slot];
    return CUBLAS_STATUS_SUCCESS;
}

static void take_operation(struct translation *call, const struct lt_operation *given)
{
    call->operation = (struct operation){
        .scale_type = (hipDataType)given->scale_type,
        .pointer_mode = (hipblasLtPointerMode_t)given->pointer_mode,
        .trans_a = (hipblasOperation_t)rocblas_mode(MODE_TRANS_A, (int)given->trans_a),
        .trans_b = (hipblasOperation_t)rocblas_mode(MODE_TRANS_B, (int)given->trans_b),
    };
    call->request.operation = &call->operation;
}

static hipDataType type_or_default(int32_t type)
{
    return type == DEFAULT_TYPE ? HIPBLASLT_DATATYPE_INVALID : (hipDataType)type;
}

static void take_product(struct translation *call, const struct lt_operation *given)
{
    struct operation *product = &call->operation;
    take_operation(call, given);
    if (given->pointer_mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO) {
        static const double complex zero;
        product->pointer_mode = HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
        call->request.pointers[BETA] = &zero;
    }
    product->sum_type =
        element_of_cuda_compute(given->compute_type, (cudaDataType)call->layouts[SLOT_D].type);
    product->scalar_type = element_of_cuda(given->scale_type);
    product->cuda = (struct cuda_wishes){true, .compute_type = (uint8_t)given->compute_type};
    product->epilogue = given->epilogue;
    product->bias_type = type_or_default(given->bias_type);
    product->aux_type = type_or_default(given->aux_type);
    product->bias = given->bias;
    product->aux = given->aux;
    product->amax = given->amax;
    for (enum scaled which = 0; which < SCALED_COUNT; which++)
        product->scales[which] = given->scales[which];
    product->aux_step = given->aux_step;
    product->aux_stride = given->aux_stride;
    product->bias_stride = given->bias_stride;
}

/* ---- Products ---- */

static bool has_shape(const struct layout *layout, hipblasOperation_t mode, int64_t rows,
                      int64_t columns)
{
    return mode == HIPBLAS_OP_N ? layout->rows == rows && layout->columns == columns
                                : layout->rows == columns && layout->columns == rows;
}

static bool shapes_agree(const struct translation *call)
{
    const struct layout *layouts = call->layouts, *a = &layouts[SLOT_A];
    int64_t m = layouts[SLOT_D].rows, n = layouts[SLOT_D].columns;
    int64_t k = call->operation.trans_a == HIPBLAS_OP_N ? a->columns : a->rows;
    return has_shape(a, call->operation.trans_a, m, k) &&
           has_shape(&layouts[SLOT_B], call->operation.trans_b, k, n) &&
           has_shape(&layouts[SLOT_C], HIPBLAS_OP_N, m, n);
}

/* A product into bytes may be scaled by floats. */
static bool scalars_agree(const struct translation *call)
{
    enum element sums = call->operation.sum_type, scalars = call->operation.scalar_type;
    bool is_into_bytes = sums == ELEMENT_INT32 && call->layouts[SLOT_D].type == HIP_R_8I;
    return sums != ELEMENT_INVALID &&
           (scalars == sums || (is_into_bytes && scalars == ELEMENT_FLOAT));
}

static cublasStatus_t refuse_what_is_lacking(const struct translation *call,
                                             const struct lt_operation *given)
{
    const struct layout *layouts = call->layouts;
    if (given->pointer_mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR || given->alpha_stride)
        return refuse(call, "for a vector of betas, or a vector of alphas for each problem");
    if (given->trans_c != CUBLAS_OP_N || given->fill_mode != CUBLAS_FILL_MODE_FULL)
        return refuse(call, "for a C that is transposed or a triangle");
    if (given->aux_amax)
        return refuse(call, "for the amax of the auxiliary matrix");
    bool is_plain = given->epilogue == CUBLASLT_EPILOGUE_DEFAULT && !given->amax &&
                    given->pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE && !given->scales[SCALED_D];
    bool mixes_orders = layouts[SLOT_A].order != layouts[SLOT_D].order ||
                        layouts[SLOT_B].order != layouts[SLOT_D].order;
    bool conjugates = given->trans_a == CUBLAS_OP_C || given->trans_b == CUBLAS_OP_C;
    if (is_complex(call->operation.sum_type) && (!is_plain || (mixes_orders && conjugates)))
        return refuse(call, "for complex numbers with an epilogue, or conjugated in mixed orders");
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t describe(struct translation *call, cublasLtMatmulDesc_t descriptor,
                               const cublasLtMatrixLayout_t layouts[], struct task *out_task)
{
    const struct lt_operation *given = lt_product_find(descriptor);
    call->request.name = "cublasLtMatmul";
    if (!given)
        return CUBLAS_STATUS_INVALID_VALUE;
    for (enum slot slot = SLOT_A; slot <= SLOT_D; slot++) {
        bool is_as_d = slot == SLOT_C && !layouts[slot - SLOT_A];
        PASS_ON(take_layout(call, slot, layouts[(is_as_d ? SLOT_D : slot) - SLOT_A]));
    }
    take_product(call, given);
    bool lacks_aux_step = (given->epilogue & STEP_AUX) && given->aux_step <= 0;
    if (!shapes_agree(call) || !scalars_agree(call) || lacks_aux_step)
        return CUBLAS_STATUS_INVALID_VALUE;
    PASS_ON(refuse_what_is_lacking(call, given));
    return cublas_status(describe_product(&call->request, out_task));
}

static cublasStatus_t ask(cublasLtHandle_t given_handle, cublasLtMatmulDesc_t descriptor,
                          const cublasLtMatrixLayout_t layouts[], uint64_t most_workspace,
                          cublasLtMatmulHeuristicResult_t *out_result)
{
    struct lt_handle *handle = find_handle(given_handle);
    struct translation call = {0};
    struct task task;
    size_t size = 0;
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cublasStatus_t status = describe(&call, descriptor, layouts, &task);
    task.workspace_size = most_workspace;
    if (status == CUBLAS_STATUS_SUCCESS && handle->backend->ask && !is_empty(&task))
        status = cublas_status(handle->backend->ask(handle, &task, &size));
    *out_result = (cublasLtMatmulHeuristicResult_t){lt_algorithm_with(most_workspace), size, status,
                                                    .wavesCount = 1};
    return status;
}

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                               cublasLtMatrixLayout_t a_layout, cublasLtMatrixLayout_t b_layout,
                               cublasLtMatrixLayout_t c_layout, cublasLtMatrixLayout_t d_layout,
                               cublasLtMatmulPreference_t given_preference, int wanted,
                               cublasLtMatmulHeuristicResult_t out_results[], int *out_found)
{
    const struct lt_preference *preference = lt_preference_find(given_preference);
    const cublasLtMatrixLayout_t layouts[] = {a_layout, b_layout, c_layout, d_layout};
    if (!preference || wanted < 1 || !out_results || !out_found)
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasStatus_t status =
        ask(handle, descriptor, layouts, preference->most_workspace, out_results);
    *out_found = status == CUBLAS_STATUS_SUCCESS;
    return status;
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                                       cublasLtMatrixLayout_t a_layout,
                                       cublasLtMatrixLayout_t b_layout,
                                       cublasLtMatrixLayout_t c_layout,
                                       cublasLtMatrixLayout_t d_layout,
                                       const cublasLtMatmulAlgo_t *given_algorithm,
                                       cublasLtMatmulHeuristicResult_t *out_result)
{
    const cublasLtMatrixLayout_t layouts[] = {a_layout, b_layout, c_layout, d_layout};
    if (!lt_algorithm_find(given_algorithm) || !out_result)
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasLtMatmulAlgo_t kept = out_result->algo; /* which may be the given one */
    cublasStatus_t status = ask(handle, descriptor, layouts, 0, out_result);
    out_result->algo = kept;
    return status;
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t compute_type,
                                        cudaDataType scale_type, cudaDataType a_type,
                                        cudaDataType b_type, cudaDataType c_type,
                                        cudaDataType d_type, int wanted, int out_ids[],
                                        int *out_found)
{
    cublasLtMatmulAlgo_t algorithm;
    PASS_ON(cublasLtMatmulAlgoInit(handle, compute_type, scale_type, a_type, b_type, c_type, d_type,
                                   0, &algorithm));
    if (wanted < 1 || !out_ids || !out_found)
        return CUBLAS_STATUS_INVALID_VALUE;
    out_ids[0] = 0;
    *out_found = 1;
    return CUBLAS_STATUS_SUCCESS;
}

/* Any id stands for the one algorithm, and the product judges the types. */
cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t compute_type,
                                      cudaDataType scale_type, cudaDataType a_type,
                                      cudaDataType b_type, cudaDataType c_type, cudaDataType d_type,
                                      int id, cublasLtMatmulAlgo_t *out_algorithm)
{
    (void)compute_type, (void)scale_type, (void)a_type, (void)b_type, (void)c_type, (void)d_type;
    if (!find_handle(handle))
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!out_algorithm || id < 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    *out_algorithm = lt_algorithm_with(UINT64_MAX);
    return cublasLtMatmulAlgoConfigSetAttribute(out_algorithm, CUBLASLT_ALGO_CONFIG_ID, &id,
                                                sizeof id);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t given_handle, cublasLtMatmulDesc_t descriptor,
                              const void *alpha, const void *a, cublasLtMatrixLayout_t a_layout,
                              const void *b, cublasLtMatrixLayout_t b_layout, const void *beta,
                              const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t *given_algorithm, void *workspace,
                              size_t workspace_size, cudaStream_t stream)
{
    struct lt_handle *handle = find_handle(given_handle);
    const struct lt_algorithm *algorithm = lt_algorithm_find(given_algorithm);
    const cublasLtMatrixLayout_t layouts[] = {a_layout, b_layout, c_layout, d_layout};
    struct translation call = {.request.pointers = {alpha, beta, a, b, c, d}};
    struct task task;
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if ((!workspace && workspace_size > 0) || (given_algorithm && !algorithm))
        return CUBLAS_STATUS_INVALID_VALUE;
    PASS_ON(describe(&call, descriptor, layouts, &task));
    if (is_empty(&task))
        return CUBLAS_STATUS_SUCCESS;
    if (is_known_zero(&task.call, BETA)) /* then C may be null */
        call.request.pointers[SLOT_C] = d;
    PASS_ON(cublas_status(check_product_pointers(&call.request, &task)));
    task.workspace = workspace;
    task.workspace_size = algorithm && algorithm->most_workspace < workspace_size
                              ? algorithm->most_workspace
                              : workspace_size;
    return cublas_status(handle->backend->submit(handle, &task, stream));
}

/* ---- The rest ---- */

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t given_handle,
                                       cublasLtMatrixTransformDesc_t descriptor, const void *alpha,
                                       const void *a, cublasLtMatrixLayout_t a_layout,
                                       const void *beta, const void *b,
                                       cublasLtMatrixLayout_t b_layout, void *c,
                                       cublasLtMatrixLayout_t c_layout, cudaStream_t stream)
{
    struct lt_handle *handle = find_handle(given_handle);
    const struct lt_operation *given = lt_transform_find(descriptor);
    const cublasLtMatrixLayout_t layouts[] = {a_layout, b_layout, c_layout};
    struct translation call = {.request = {__func__, .pointers = {alpha, beta, a, b, c}}};
    struct task task;
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!given)
        return CUBLAS_STATUS_INVALID_VALUE;
    take_operation(&call, given);
    for (enum slot slot = SLOT_A; slot <= SLOT_C; slot++)
        if (layouts[slot - SLOT_A])
            PASS_ON(take_layout(&call, slot, layouts[slot - SLOT_A]));
    PASS_ON(cublas_status(describe_transform(&call.request, &task)));
    return is_empty(&task) ? CUBLAS_STATUS_SUCCESS
                           : cublas_status(handle->backend->submit(handle, &task, stream));
}

const char *cublasLtGetStatusName(cublasStatus_t status)
{
    return cublasGetStatusName(status);
}

const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return cublasGetStatusString(status);
}

size_t cublasLtGetVersion(void)
{
    return CUBLAS_VERSION;
}

size_t cublasLtGetCudartVersion(void)
{
    return cublasGetCudartVersion();
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int *out_value)
{
    return cublasGetProperty(type, out_value);
}
