/* A call's units are shared among the runtime's workers, and each goes to OpenBLAS on one thread. A
 * single problem that does not fall into parts, such as an LU, is left to OpenBLAS's own threads.
 */
#include "libraries/blas/cpu/backend.h"

#include "libraries/blas/cpu/cut.h"
#include "libraries/blas/cpu/work.h"

struct job {
    struct call call;
    struct cut cut;
    /* Only a reduction of several parts has these two. */
    atomic_int parts_done;
    struct partial partials[MOST_PARTIALS];
};

_Static_assert(sizeof(struct job) <= NATIVE_ARGUMENTS_LIMIT, "the runtime copies it");

static bool has_partials(const struct job *job)
{
    return parts_of(&job->cut) > 1 && call_parameter(&job->call, SLOT_RESULT);
}

/* The last part to finish joins them all, in their order. */
static void finish_reduction(struct job *job, const struct call *problem, int64_t part,
                             struct partial partial)
{
    if (has_partials(job)) {
        job->partials[part] = partial;
        if (++job->parts_done < parts_of(&job->cut))
            return;
        partial = job->partials[0];
        for (int64_t i = 1; i < parts_of(&job->cut); i++)
            partial = partial_join(problem->id, partial, job->partials[i]);
    }
    partial_store(problem, partial);
}

static void run_matrix_part(const struct call *part)
{
    if (part->id == GEMM)
        run_gemm(part, call_factors(part));
    else if (part->id == GEMV || part->id == SPR)
        run_with_steps(part);
    else if (part->id == GEAM)
        run_geam(part);
    else if (part->id == DGMM)
        run_dgmm(part);
    else if (part->id == TRMM)
        run_trmm(part);
    else if (part->id == TRTRI)
        run_trtri(part);
    else if (part->id == SYR2 && is_complex(part->type))
        run_complex_syr2(part);
    else if (routine_of(part)->level == LEVEL_LAPACK)
        run_lapack(part);
    else
        openblas_run(part, part->type, call_factors(part));
}

static void run_unit(struct job *job, int64_t unit)
{
    const struct cut *cut = &job->cut;
    const struct routine *routine = routine_of(&job->call);
    int64_t index = unit % parts_of(cut);
    int64_t firsts[] = {index % cut->parts[0] * cut->spans[0],
                        index / cut->parts[0] * cut->spans[1]};
    struct call part = call_problem(&job->call, unit / parts_of(cut));
    if (is_rank_update(routine)) {
        run_rank_update(&part, firsts[0], least_of(cut->spans[0], part.sizes[SIZE_N] - firsts[0]));
        return;
    }
    for (int axis = 0; axis < 2; axis++) {
        enum extent size = call_resolve(&part, routine->split[axis]);
        if (cut->parts[axis] > 1)
            call_narrow(&part, size, firsts[axis],
                        least_of(cut->spans[axis], part.sizes[size] - firsts[axis]));
    }
    if (!is_on_vectors(routine)) {
        run_matrix_part(&part);
        return;
    }
    struct partial partial = run_on_vectors(&part, firsts[0]);
    if (part.operands[SLOT_RESULT].data)
        finish_reduction(job, &part, index, partial);
}

static void run(void *arguments, uint64_t first, uint64_t count)
{
    struct job *job = arguments;
    bool is_shared = job->call.batch_count > 1 || falls_into_parts(routine_of(&job->call));
    int held = is_shared ? openblas_hold_threads() : 0;
    for (uint64_t unit = first; unit < first + count; unit++)
        run_unit(job, (int64_t)unit);
    if (is_shared)
        openblas_release_threads(held);
}

static bool takes_any_size(const struct call *call)
{
    return routine_of(call)->level == LEVEL_1 || call->id == GEMM || call->id == GEAM ||
           call->id == DGMM;
}

static rocblas_status submit(struct handle *handle, const struct call *call, uint32_t flags)
{
    static const struct native_routine routine = {.run = run, .list_regions = call_list_regions};
    if (!takes_any_size(call) && !openblas_fits(call))
        return refuse_call(call, "on a CPU for sizes beyond OpenBLAS's 32-bit integers");
    struct job job;
    job.call = *call;
    job.cut = cut_call(call, handle->device.cores);
    job.parts_done = 0;
    struct native_call native = {
        .routine = &routine,
        .name = call->name,
        .arguments = &job,
        .size = has_partials(&job) ? sizeof job : offsetof(struct job, parts_done),
        .flags = flags,
        .units = (uint64_t)(call->batch_count * parts_of(&job.cut)),
        .expected_ns = job.cut.expected_ns,
    };
    return status_of_error(rosehip_submit_native(handle->stream, &native));
}

static rocblas_status open_handle(struct handle *handle)
{
    (void)handle;
    return openblas_load() ? rocblas_status_success : rocblas_status_invalid_handle;
}

const struct blas_backend blas_on_cpu = {.open = open_handle, .submit = submit};
