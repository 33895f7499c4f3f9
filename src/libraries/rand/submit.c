#include "libraries/rand/submit.h"

#include "abi/library_kernels.h"

#include <pthread.h>

/* ---- Memory ---- */

static void finish_buffer(void *object)
{
    struct buffer *buffer = object;
    if (buffer->place == ON_DEVICE && buffer->address)
        rosehip_free(buffer->address);
    else
        free(buffer->address);
}

struct buffer *buffer_create(enum place place, hipStream_t stream, size_t size,
                             const void *contents)
{
    static const struct object_kind kind = {sizeof(struct buffer), finish_buffer};
    struct buffer *buffer = object_create(&kind);
    if (!buffer)
        return NULL;
    buffer->place = place;
    if (place == ON_DEVICE)
        (void)rosehip_allocate(stream, size, contents, &buffer->address);
    else if ((buffer->address = malloc(size)) && contents)
        memcpy(buffer->address, contents, size);
    if (buffer->address)
        return buffer;
    object_release(buffer);
    return NULL;
}

/* ---- On the device ---- */

static hipError_t registration;

static void register_kernels(void)
{
    const char *names[ALGORITHM_COUNT * (SEEDING + 1)];
    size_t count = 0;
    for (enum algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        for (unsigned kind = 0; kind <= SEEDING; kind++)
            if (kernel_names[algorithm][kind])
                names[count++] = kernel_names[algorithm][kind];
    registration = rosehip_register_kernels(code_object, names, count);
}

static hipError_t launch(const struct work *work)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_kernels);
    PASS_ON(registration);
    uint32_t threads = work->has_few_threads ? BLOCK_THREADS / 4 : BLOCK_THREADS;
    dim3 grid = {divide_up(work->step.threads, threads), 1, 1}, block = {threads, 1, 1};
    void *arguments[] = {(void *)&work->step};
    return hipLaunchKernel(kernel_names[work->algorithm][work->kind], grid, block, arguments, 0,
                           work->stream);
}

/* ---- On the host ---- */

/* Work that a host function or a graph holds, and with it the memory that it needs. */
struct job {
    struct object object;
    struct work work;
};

static void finish_job(void *object)
{
    struct job *job = object;
    object_release(job->work.states);
    object_release(job->work.table);
}

static struct job *create_job(const struct work *work)
{
    static const struct object_kind kind = {sizeof(struct job), finish_job};
    struct job *job = object_create(&kind);
    if (job) {
        job->work = *work;
        native_owner_retain((struct native_owner *)work->states);
        native_owner_retain((struct native_owner *)work->table);
    }
    return job;
}

static void run_job(void *job)
{
    run_here(&((struct job *)job)->work);
}

static void drop_job(void *job)
{
    native_owner_release(job);
}

static void run_job_once(void *job)
{
    run_job(job);
    drop_job(job);
}

static hipError_t queue_on_host(const struct work *work)
{
    struct job *job = create_job(work);
    if (!job)
        return hipErrorOutOfMemory;
    hipError_t result = hipLaunchHostFunc(work->stream, run_job_once, job);
    if (result != hipSuccess)
        object_release(job);
    return result;
}

/* ---- In a graph, which may outlive the generator ---- */

static hipError_t capture(const struct work *work, hipGraph_t graph)
{
    struct job *job = create_job(work);
    hipUserObject_t holder;
    if (!job || hipUserObjectCreate(&holder, job, drop_job, 1, hipUserObjectNoDestructorSync) !=
                    hipSuccess) {
        object_release(job);
        return hipErrorOutOfMemory;
    }
    hipError_t result = hipGraphRetainUserObject(graph, holder, 1, 0);
    (void)hipUserObjectRelease(holder, 1);
    PASS_ON(result);
    return work->place == ON_DEVICE ? launch(work) : hipLaunchHostFunc(work->stream, run_job, job);
}

static hipError_t submit_to_stream(const struct work *work)
{
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    hipGraph_t graph = NULL;
    if (work->stream)
        PASS_ON(hipStreamGetCaptureInfo_v2(work->stream, &status, NULL, &graph, NULL, NULL));
    if (status == hipStreamCaptureStatusActive)
        return capture(work, graph);
    return work->place == ON_DEVICE ? launch(work) : queue_on_host(work);
}

rocrand_status submit(const struct work *work)
{
    ASSERT(work->step.threads > 0);
    if (work->place == ON_HOST_AT_ONCE)
        run_here(work);
    else if (submit_to_stream(work) != hipSuccess)
        return ROCRAND_STATUS_LAUNCH_FAILURE;
    return ROCRAND_STATUS_SUCCESS;
}
