/* Loads cuSPARSE, and makes what each of its calls needs. */
#include "libraries/sparse/nvidia_engine.h"

#include <pthread.h>
#include <stdio.h>

struct cusparse cusparse;

static struct engine engine = {
    .id = ENGINE_CUSPARSE,
    .symbols = (const char *const[]){CUSPARSE_FUNCTIONS(ENGINE_SYMBOL) NULL},
    .functions = &cusparse,
};

struct nvidia_session {
    pthread_mutex_t lock; /* guards the handle's stream and mode, and the session's plans */
    ref handle;
    void *pool;
};

hipError_t cusparse_error(int status)
{
    switch (status) {
    case HIPSPARSE_STATUS_SUCCESS: return hipSuccess;
    case HIPSPARSE_STATUS_NOT_INITIALIZED: return hipErrorNotInitialized;
    case HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES:
    case HIPSPARSE_STATUS_ALLOC_FAILED: return hipErrorOutOfMemory;
    case HIPSPARSE_STATUS_INVALID_VALUE: return hipErrorInvalidValue;
    case HIPSPARSE_STATUS_ARCH_MISMATCH:
    case HIPSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED:
    case HIPSPARSE_STATUS_NOT_SUPPORTED: return hipErrorNotSupported;
    default: return hipErrorUnknown;
    }
}

static any_function find_with_letter(const char *letter, const char *name)
{
    enum { LONGEST_NAME = 64 };
    char symbol[LONGEST_NAME];
    snprintf(symbol, sizeof symbol, "cusparse%s%s", letter, name);
    return (any_function)engine_find(&engine, symbol);
}

any_function find_optional(const char *name)
{
    return find_with_letter("", name);
}

any_function find_typed(hipDataType type, const char *name)
{
    static const char *const letters[] = {
        [HIP_R_32F] = "S", [HIP_R_64F] = "D", [HIP_C_32F] = "C", [HIP_C_64F] = "Z"};
    ASSERT(type < COUNT_OF(letters) && letters[type]);
    return find_with_letter(letters[type], name);
}

hipError_t nvidia_open_session(void *object)
{
    struct session *session = object;
    if (!engine_load(&engine) || !driver_load())
        return hipErrorNotInitialized;
    struct nvidia_session *nvidia = session->nvidia = malloc(sizeof *nvidia);
    if (!nvidia)
        return hipErrorOutOfMemory;
    *nvidia = (struct nvidia_session){.lock = PTHREAD_MUTEX_INITIALIZER};
    CUSPARSE(Create, &nvidia->handle);
    return driver_create_pool(&nvidia->pool);
}

hipError_t nvidia_close_session(void *object)
{
    struct nvidia_session *nvidia = ((struct session *)object)->nvidia;
    if (nvidia->handle)
        cusparse.cusparseDestroy(nvidia->handle);
    if (nvidia->pool)
        driver.cuMemPoolDestroy(nvidia->pool);
    free(nvidia);
    return hipSuccess;
}

const char *nvidia_lacks(const struct job *job)
{
    bool is_solve = job->kind == JOB_SOLVE || job->kind == JOB_ANALYSE;
    if (job->a.minor.step > 1 || job->c.minor.step > 1)
        return "on NVIDIA for COO with pairs of indices";
    if (job->kind == JOB_AXPBY && job->y.rows == UNKNOWN)
        return "on NVIDIA";
    if (job->kind == JOB_PIVOT && job->plan->kind == PLAN_CSRSV2)
        return "on NVIDIA";
    if (is_solve && job->a.is_conjugated && !job->a.is_transposed)
        return "on NVIDIA for the conjugate transpose of a CSC matrix";
    if (job->kind == JOB_SAMPLE && !job->a.is_compressed)
        return "on NVIDIA for COO";
    if (job->kind == JOB_TAKE_PRODUCT && !job->session->has_device_pointers &&
        !is_zero(job->type, job->beta.address))
        return "on NVIDIA for a beta other than 0";
    return NULL;
}

static hipError_t enqueue_locked(const struct job *job, nvidia_job *function, struct gpu_call *call)
{
    bool has_result = job->kind == JOB_DOT || job->kind == JOB_COUNT;
    bool is_on_device = has_result ? !job->result_is_on_host : job->alpha.address != NULL;
    CUSPARSE(SetStream, call->handle, call->stream);
    CUSPARSE(SetPointerMode, call->handle,
             is_on_device ? HIPSPARSE_POINTER_MODE_DEVICE : HIPSPARSE_POINTER_MODE_HOST);
    return function(job, call);
}

hipError_t nvidia_enqueue(const struct job *job, nvidia_job *function, void *stream)
{
    struct nvidia_session *nvidia = job->session->nvidia;
    struct gpu_call call = {nvidia->handle, stream, nvidia->pool, .holdings = &call.own};
    pthread_mutex_lock(&nvidia->lock);
    hipError_t error = enqueue_locked(job, function, &call);
    pthread_mutex_unlock(&nvidia->lock);
    release_holdings(&call.own, &call);
    if (error == hipErrorNotSupported)
        library_refuse(job->name, "by cuSPARSE for these operands");
    return error;
}

/* Freeing a plan's memory waits for the device, and so for the calls that still use it. */
void release_holdings(struct holdings *holdings, const struct gpu_call *call)
{
    while (holdings->count > 0) {
        int last = --holdings->count;
        if (holdings->held[last].destroy)
            holdings->held[last].destroy(holdings->held[last].thing);
        else if (call)
            driver.cuMemFreeAsync((void *)holdings->held[last].thing, call->stream);
        else
            driver.cuMemFree_v2((void *)holdings->held[last].thing);
    }
}

static hipError_t hold(struct gpu_call *call, ref thing, int (*destroy)(ref))
{
    struct holdings *holdings = call->holdings;
    REQUIRE(holdings->count < MOST_HELD);
    holdings->held[holdings->count].thing = thing;
    holdings->held[holdings->count++].destroy = destroy;
    return hipSuccess;
}

hipError_t make_memory(struct gpu_call *call, size_t size, void **out_memory)
{
    size = size ? size : 1;
    PASS_ON(call->holdings == &call->own
                ? driver.cuMemAllocFromPoolAsync(out_memory, size, call->pool, call->stream)
                : driver.cuMemAlloc_v2(out_memory, size));
    return hold(call, *out_memory, NULL);
}

hipError_t make_opaque(struct gpu_call *call, int (*create)(ref *), int (*destroy)(ref), ref *out)
{
    PASS_ON(cusparse_error(create(out)));
    return hold(call, *out, destroy);
}

hipError_t make_properties(struct gpu_call *call, int base, ref *out)
{
    PASS_ON(
        make_opaque(call, cusparse.cusparseCreateMatDescr, cusparse.cusparseDestroyMatDescr, out));
    return cusparse_error(cusparse.cusparseSetMatIndexBase(*out, base));
}

static int index_type(const struct indices *indices)
{
    return indices->size == sizeof(int32_t) ? HIPSPARSE_INDEX_32I : HIPSPARSE_INDEX_64I;
}

/* The older functions' indices are ints, and with their base added cuSPARSE takes no more. */
static int64_t known_length(int64_t length)
{
    return length == UNKNOWN ? INT32_MAX - 1 : length;
}

hipError_t make_sparse_vector(struct gpu_call *call, const struct sparse *a, ref *out)
{
    CUSPARSE(CreateSpVec, out, most_of(known_length(a->minors), a->count), a->count, a->minor.data,
             a->values, index_type(&a->minor), a->base, a->type);
    return hold(call, *out, cusparse.cusparseDestroySpVec);
}

hipError_t make_dense_vector(struct gpu_call *call, const struct dense *x, ref *out)
{
    CUSPARSE(CreateDnVec, out, known_length(x->rows), x->values, x->type);
    return hold(call, *out, cusparse.cusparseDestroyDnVec);
}

hipError_t make_dense_matrix(struct gpu_call *call, const struct dense *x, ref *out)
{
    CUSPARSE(CreateDnMat, out, x->rows, x->columns, x->ld, x->values, x->type,
             x->is_row_major ? HIPSPARSE_ORDER_ROW : HIPSPARSE_ORDER_COL);
    hold(call, *out, cusparse.cusparseDestroyDnMat);
    if (x->batches > 1)
        CUSPARSE(DnMatSetStridedBatch, *out, x->batches, x->batch_stride);
    return hipSuccess;
}

static int operation(bool is_transposed, bool is_conjugated)
{
    if (is_conjugated)
        return HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    return is_transposed ? HIPSPARSE_OPERATION_TRANSPOSE : HIPSPARSE_OPERATION_NON_TRANSPOSE;
}

/* A CSC matrix goes as the transpose of a CSR one, which more functions take. But no operation only
 * conjugates. */
hipError_t make_sparse_operand(struct gpu_call *call, const struct sparse *a,
                               struct gpu_operand *out)
{
    ref *made = &out->descriptor;
    int major_type = index_type(&a->major), minor_type = index_type(&a->minor);
    out->op = operation(a->is_transposed, a->is_conjugated);
    if (!a->is_compressed)
        CUSPARSE(CreateCoo, made, a->majors, a->minors, a->count, a->major.data, a->minor.data,
                 a->values, minor_type, a->base, a->type);
    else if (a->is_conjugated && !a->is_transposed)
        CUSPARSE(CreateCsc, made, a->minors, a->majors, a->count, a->major.data, a->minor.data,
                 a->values, major_type, minor_type, a->base, a->type);
    else
        CUSPARSE(CreateCsr, made, a->majors, a->minors, a->count, a->major.data, a->minor.data,
                 a->values, major_type, minor_type, a->base, a->type);
    return hold(call, *made, cusparse.cusparseDestroySpMat);
}

hipError_t make_dense_operand(struct gpu_call *call, const struct dense *x, bool is_row_major,
                              struct gpu_operand *out)
{
    bool is_transposed = x->is_conjugated || x->is_row_major != is_row_major;
    struct dense given = is_transposed ? dense_transposed(*x) : *x;
    out->op = operation(is_transposed, x->is_conjugated);
    return make_dense_matrix(call, &given, &out->descriptor);
}

hipError_t fill_with_base(struct gpu_call *call, const struct indices *indices, int64_t count,
                          int base)
{
    size_t size = (size_t)indices->size;
    PASS_ON(driver.cuMemsetD8Async(indices->data, 0, (size_t)count * size, call->stream));
    if (base == 0)
        return hipSuccess;
    return driver.cuMemsetD2D32Async(indices->data, size, (unsigned)base, 1, (size_t)count,
                                     call->stream);
}

hipError_t clear_result(struct gpu_call *call, const struct job *job, void *result, size_t size)
{
    if (!job->result_is_on_host)
        return driver.cuMemsetD8Async(result, 0, size, call->stream);
    memset(result, 0, size);
    return hipSuccess;
}
