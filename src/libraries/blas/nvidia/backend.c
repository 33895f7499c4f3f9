/* A call goes to cuBLAS whole if that has its form, and else a problem at a time. */
#include "libraries/blas/nvidia/backend.h"

#include "libraries/blas/nvidia/adapt.h"
#include "libraries/blas/nvidia/cublas.h"
#include "libraries/common/driver.h"

#include <pthread.h>
#include <stdlib.h>

/* A handle's `native`. Graphs may use it from any thread, and it has a stream at a time. */
struct session {
    void *cublas;
    pthread_mutex_t lock;
};

struct job {
    struct call call;
    struct session *session;
};

/* cuBLAS's gemm has no D, so C is copied there first, unless it is known not to count. */
static hipError_t move_to_output(struct call *problem, void *stream)
{
    const hipMemoryType unified = (hipMemoryType)4;
    const struct operand from = problem->operands[SLOT_C], to = problem->operands[SLOT_D];
    size_t size = (size_t)size_of(to.type);
    problem->operands[SLOT_C] = to;
    problem->has_own_output = false;
    if (!from.data || (problem->pointers_on_host && call_factors(problem).beta == 0))
        return hipSuccess;
    hip_Memcpy2D copy = {
        .srcMemoryType = unified,
        .srcDevice = from.data,
        .srcPitch = (size_t)from.step * size,
        .dstMemoryType = unified,
        .dstDevice = to.data,
        .dstPitch = (size_t)to.step * size,
        .WidthInBytes = (size_t)problem->sizes[SIZE_M] * size,
        .Height = (size_t)problem->sizes[SIZE_N],
    };
    return driver.cuMemcpy2DAsync_v2(&copy, stream);
}

static hipError_t run_each(void *cublas, const struct call *call, void *stream)
{
    for (int64_t i = 0; i < call->batch_count; i++) {
        struct call problem = call_problem(call, i);
        if (problem.has_own_output)
            PASS_ON(move_to_output(&problem, stream));
        PASS_ON(cublas_run(cublas, &problem));
    }
    return hipSuccess;
}

/* Earlier work in the stream may be what writes the arrays of pointers, so this waits for it. */
static hipError_t fetch_pointers(struct call *call, void **fetched, void *stream)
{
    size_t count = (size_t)call->batch_count;
    FOR_OPERANDS (parameter, call) {
        struct operand *operand = &call->operands[parameter->index];
        if (!is_indirect(call, parameter) || lies_on_host(call, parameter) || !operand->data)
            continue;
        void **own = fetched + parameter->index * count;
        PASS_ON(
            driver.cuMemcpyDtoHAsync_v2((void *)own, operand->data, count * sizeof *own, stream));
        operand->data = (void *)own;
    }
    return driver.cuStreamSynchronize(stream);
}

/* cuBLAS factorises only batches of pointers, so a problem or a strided batch gets such arrays. */
static hipError_t run_through_pointers(void *cublas, const struct call *call, void *stream)
{
    size_t count = (size_t)call->batch_count, size = count * SLOT_COUNT * sizeof(void *);
    struct call batch = *call;
    void *room;
    batch.batching = BATCH_OF_POINTERS;
    PASS_ON(driver.cuMemAllocAsync(&room, size, stream));
    void **pointers = (void **)library_scratch(count, SLOT_COUNT * sizeof *pointers);
    FOR_OPERANDS (parameter, call) {
        if (!has_pointer_array(parameter))
            continue;
        size_t first = parameter->index * count;
        for (size_t i = 0; i < count; i++)
            pointers[first + i] = call_problem(call, (int64_t)i).operands[parameter->index].data;
        batch.operands[parameter->index].data = (char *)room + first * sizeof *pointers;
    }
    hipError_t result = driver.cuMemcpyHtoDAsync_v2(room, (void *)pointers, size, stream);
    if (result == hipSuccess)
        result = cublas_run(cublas, &batch);
    driver.cuMemFreeAsync(room, stream);
    free((void *)pointers);
    return result;
}

/* Its pivots lie side by side. */
static hipError_t run_factorisation(void *cublas, const struct call *call, void *stream)
{
    const struct operand *pivots = &call->operands[SLOT_X];
    bool has_pivots = (call->id == GETRF || call->id == GETRS) && pivots->data;
    if (!has_pivots || pivots->stride == call->sizes[SIZE_N])
        return run_through_pointers(cublas, call, stream);
    for (int64_t i = 0; i < call->batch_count; i++) {
        struct call problem = call_problem(call, i);
        PASS_ON(run_through_pointers(cublas, &problem, stream));
    }
    return hipSuccess;
}

static bool goes_whole(const struct call *call)
{
    return !call->has_own_output && cublas_has(call);
}

static hipError_t run_call(void *cublas, struct call call, void *stream)
{
    PASS_ON(cublas_prepare(cublas, &call, stream));
    if (goes_whole(&call))
        return cublas_run(cublas, &call);
    if (routine_of(&call)->level == LEVEL_LAPACK)
        return run_factorisation(cublas, &call, stream);
    if (call.batching != BATCH_OF_POINTERS)
        return run_each(cublas, &call, stream);
    void **fetched = (void **)calloc((size_t)call.batch_count, SLOT_COUNT * sizeof *fetched);
    hipError_t result = fetched ? fetch_pointers(&call, fetched, stream) : hipErrorOutOfMemory;
    if (result == hipSuccess)
        result = run_each(cublas, &call, stream);
    free((void *)fetched);
    return result;
}

static hipError_t enqueue(const void *arguments, void *stream)
{
    const struct job *job = arguments;
    pthread_mutex_lock(&job->session->lock);
    hipError_t result = run_call(job->session->cublas, job->call, stream);
    pthread_mutex_unlock(&job->session->lock);
    return result;
}

static rocblas_status submit(struct handle *handle, const struct call *call, uint32_t flags)
{
    static const struct native_routine routine = {.enqueue = enqueue};
    struct job job = {*call, handle->native};
    adapt_to_cublas(&job.call);
    struct call other_form = job.call;
    other_form.batching = routine_of(call)->level == LEVEL_LAPACK ? BATCH_OF_POINTERS : BATCH_NONE;
    if (!cublas_has(&job.call) && !cublas_has(&other_form))
        return refuse_call(call, "on NVIDIA, since cuBLAS lacks it");
    if (routine_of(call)->level != LEVEL_LAPACK &&
        (goes_whole(&job.call) || job.call.batching != BATCH_OF_POINTERS))
        flags |= NATIVE_REPEATABLE;
    struct native_call native = {&routine, call->name, &handle->object.owner, &job, sizeof job,
                                 flags,    .units = 1};
    hipError_t error = rosehip_submit_native(handle->stream, &native);
    if (error == hipErrorNotSupported)
        return refuse_call(call, "by cuBLAS for these types, sizes or modes");
    return status_of_error(error);
}

static hipError_t create_session(void *session)
{
    return cublas_create(&((struct session *)session)->cublas);
}

static hipError_t destroy_session(void *session)
{
    cublas_destroy(((struct session *)session)->cublas);
    return hipSuccess;
}

static rocblas_status open_handle(struct handle *handle)
{
    if (!cublas_load() || !driver_load())
        return rocblas_status_invalid_handle;
    struct session *session = handle->native = malloc(sizeof *session);
    if (!session)
        return rocblas_status_memory_error;
    *session = (struct session){.lock = PTHREAD_MUTEX_INITIALIZER};
    return status_of_error(rosehip_call_in_context(create_session, session));
}

static void close_handle(struct handle *handle)
{
    struct session *session = handle->native;
    if (session->cublas)
        (void)rosehip_call_in_context(destroy_session, session);
    free(session);
}

const struct blas_backend blas_on_nvidia = {open_handle, close_handle, submit};
