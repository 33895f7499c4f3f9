/* Makes a native call of a job. */
#include "libraries/sparse/api.h"
#include "libraries/sparse/cpu.h"
#include "libraries/sparse/nvidia.h"

_Static_assert(sizeof(struct job) <= NATIVE_ARGUMENTS_LIMIT, "a job is a call's arguments");

static const struct {
    cpu_job *on_cpu;
    nvidia_job *on_nvidia;
    bool is_serial;
} back_ends[JOB_KINDS] = {
    [JOB_PRODUCT] = {cpu_product, nvidia_product, false},
    [JOB_SAMPLE] = {cpu_sample, nvidia_sample, false},
    [JOB_SPARSE_PRODUCT] = {cpu_sparse_product, nvidia_sparse_product, false},
    [JOB_TAKE_PRODUCT] = {cpu_take_product, nvidia_take_product, false},
    [JOB_DOT] = {cpu_product, nvidia_dot, false},
    [JOB_AXPBY] = {cpu_axpby, nvidia_axpby, false},
    [JOB_GATHER] = {cpu_gather, nvidia_gather, false},
    [JOB_SCATTER] = {cpu_scatter, nvidia_scatter, false},
    [JOB_ANALYSE] = {cpu_analyse, nvidia_analyse, false},
    [JOB_SOLVE] = {cpu_solve, nvidia_solve, false},
    [JOB_FACTOR] = {cpu_factor, nvidia_factor, true},
    [JOB_PIVOT] = {cpu_pivot, nvidia_pivot, true},
    [JOB_TO_DENSE] = {cpu_to_dense, nvidia_to_dense, false},
    [JOB_COUNT] = {cpu_count, nvidia_count, false},
    [JOB_FROM_DENSE] = {cpu_from_dense, nvidia_from_dense, false},
    [JOB_EXPAND] = {cpu_expand, nvidia_expand, false},
    [JOB_COMPRESS] = {cpu_compress, nvidia_compress, false},
    [JOB_TRANSPOSE] = {cpu_transpose, nvidia_transpose, false},
    [JOB_IDENTITY] = {cpu_identity, nvidia_identity, false},
    [JOB_SORT] = {cpu_sort, nvidia_sort, false},
};

/* A unit is only a place in the job's team. */
static void run(void *arguments, uint64_t first, uint64_t count)
{
    (void)first, (void)count;
    struct job *job = arguments;
    struct member member = team_join(&job->team);
    back_ends[job->kind].on_cpu(job, &member);
    team_free(&member);
}

static hipError_t enqueue(const void *arguments, void *stream)
{
    const struct job *job = arguments;
    return nvidia_enqueue(job, back_ends[job->kind].on_nvidia, stream);
}

hipsparseStatus_t job_begin(struct job *job, struct caller caller, enum job_kind kind,
                            hipDataType type)
{
    *job = (struct job){kind, type, caller.name, .session = session_find(caller.handle)};
    EXPECT(job->session);
    return size_of_type(type) ? HIPSPARSE_STATUS_SUCCESS : job_refuse(job, "for this type");
}

hipsparseStatus_t job_refuse(const struct job *job, const char *detail)
{
    library_refuse(job->name, detail);
    return HIPSPARSE_STATUS_NOT_SUPPORTED;
}

/* Both back ends bring their own memory. The size is not 0, since some calls refuse a null buffer,
 * and programs divide buffers on such boundaries. */
hipsparseStatus_t give_buffer_size(size_t *size)
{
    enum { BUFFER_SIZE = 256 };
    EXPECT(size);
    *size = BUFFER_SIZE;
    return HIPSPARSE_STATUS_SUCCESS;
}

void copy_from_host(struct scalar *scalar, size_t size)
{
    if (scalar->address)
        memcpy(&scalar->value, scalar->address, size);
    scalar->address = NULL;
}

static double dense_elements(const struct dense *x)
{
    return (double)most_of(x->rows, 0) * (double)x->columns * x->batches;
}

/* About a nanosecond for each value that is used. */
static double expected_ns(const struct job *job)
{
    double uses = (double)most_of(job->x.columns, 1) * (double)most_of(job->y.batches, 1);
    if (job->kind == JOB_SPARSE_PRODUCT)
        uses = (double)job->b.count / (double)most_of(job->b.majors, 1) + 1;
    double entries = (double)(most_of(job->a.count, 0) + job->a.majors) * uses +
                     (double)most_of(job->c.count, 0);
    return entries + dense_elements(&job->x) + dense_elements(&job->y);
}

static uint64_t count_threads(const struct job *job, double ns)
{
    enum { NS_PER_THREAD = 16000 };
    double most = job->session->cores;
    if (job->kind == JOB_SOLVE && job->a.is_compressed)
        most = fmin(most, (double)job->y.columns);
    return back_ends[job->kind].is_serial ? 1 : (uint64_t)fmax(fmin(ns / NS_PER_THREAD, most), 1);
}

/* The offsets of a matrix with no entries may be missing, or not yet written. */
static void drop_empty_offsets(struct sparse *a)
{
    if (a->count == 0 && a->is_compressed)
        a->major.data = NULL;
}

static uint32_t flags_of(const struct job *job)
{
    if (job->result_is_on_host)
        return NATIVE_BLOCKING;
    bool is_plain_product = job->kind == JOB_PRODUCT && job->is_of_vectors && job->a.count > 0;
    return is_plain_product ? NATIVE_REPEATABLE : 0;
}

hipsparseStatus_t job_submit(struct job *job)
{
    static const struct native_routine routine = {
        .run = run, .enqueue = enqueue, .list_regions = list_regions};
    struct session *session = job->session;
    const char *lacking = session->nvidia ? nvidia_lacks(job) : NULL;
    if (lacking)
        return job_refuse(job, lacking);
    if (!session->has_device_pointers) {
        copy_from_host(&job->alpha, size_of_type(job->type));
        copy_from_host(&job->beta, job->has_boost ? sizeof(double) : size_of_type(job->type));
    }
    if (!session->nvidia) {
        drop_empty_offsets(&job->a);
        drop_empty_offsets(&job->b);
    }
    struct object *owner = &session->object;
    if (job->plan) {
        if (!job->plan->session) {
            native_owner_retain(&owner->owner);
            job->plan->session = session;
        }
        job->session = job->plan->session;
        owner = &job->plan->object;
    }
    double ns = expected_ns(job);
    struct native_call call = {
        .routine = &routine,
        .name = job->name,
        .owner = &owner->owner,
        .arguments = job,
        .size = sizeof *job,
        .flags = flags_of(job),
        .units = count_threads(job, ns),
        .expected_ns = ns,
    };
    return status_of_error(rosehip_submit_native(session->stream, &call));
}
