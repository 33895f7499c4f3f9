/* On the CPU a task is cut into units as the core cuts its call. */
#include "libraries/blas/cpu/cut.h"
#include "libraries/blas/cpu/openblas.h"
#include "libraries/blas/lt/backend.h"
#include "libraries/blas/lt/work.h"

struct job {
    struct task task;
    struct cut cut;
    /* Only for the largest magnitude in D. */
    _Atomic double largest;
    atomic_uint_fast64_t units_done;
};

_Static_assert(sizeof(struct job) <= NATIVE_ARGUMENTS_LIMIT, "the runtime copies it");

static uint64_t units_of(const struct job *job)
{
    return (uint64_t)(job->task.call.batch_count * parts_of(&job->cut));
}

static struct part part_of_unit(const struct job *job, int64_t unit)
{
    const struct cut *cut = &job->cut;
    const int64_t *sizes = job->task.call.sizes;
    struct part whole = {unit / parts_of(cut), .shape = {sizes[SIZE_M], sizes[SIZE_N]}};
    int64_t index = unit % parts_of(cut);
    return part_within(whole, index % cut->parts[0] * cut->spans[0],
                       index / cut->parts[0] * cut->spans[1],
                       (struct shape){cut->spans[0], cut->spans[1]});
}

/* The last unit to finish tells the program. */
static void note_largest(struct job *job, double largest)
{
    double known = job->largest;
    while (largest > known && !atomic_compare_exchange_weak(&job->largest, &known, largest)) {
    }
    if (++job->units_done == units_of(job))
        element_store(job->task.call.type, job->task.amax, job->largest);
}

static void run(void *arguments, uint64_t first, uint64_t count)
{
    struct job *job = arguments;
    int held = openblas_hold_threads();
    for (uint64_t unit = first; unit < first + count; unit++) {
        struct part part = part_of_unit(job, (int64_t)unit);
        if (job->task.call.id == GEAM) {
            run_transform(&job->task, part);
            continue;
        }
        double largest = run_product(&job->task, part);
        if (job->task.amax)
            note_largest(job, largest);
    }
    openblas_release_threads(held);
}

/* ---- For the checker ---- */

static void touch_vector(const char *name, enum native_access access, const void *data,
                         enum element type, int64_t length, native_touch *touch)
{
    if (data)
        touch_bytes(touch, name, access, data, (size_t)(length * size_of(type)));
}

static void touch_aux(const struct task *task, enum native_access access, native_touch *touch)
{
    const struct operand *aux = &task->aux;
    const int64_t *sizes = task->call.sizes;
    int64_t bits = has_mask(task) ? 1 : size_of(aux->type) * CHAR_BIT;
    for (int64_t i = 0; i < task->call.batch_count; i++)
        touch(&(struct native_region){
            "aux", access, (char *)aux->data + i * aux->stride * bits / CHAR_BIT,
            (size_t)divide_up(sizes[SIZE_M] * bits, CHAR_BIT), (size_t)sizes[SIZE_N],
            (size_t)(aux->step * bits / CHAR_BIT)});
}

static void list_regions(const void *arguments, native_touch *touch)
{
    static const char *const names[SCALED_COUNT] = {"A's scale", "B's scale", "C's scale",
                                                    "D's scale", "aux's scale"};
    const struct task *task = arguments;
    const enum element type = task->call.type;
    int64_t m = task->call.sizes[SIZE_M], n = task->call.sizes[SIZE_N];
    int64_t lengths[SCALED_COUNT] = {m, n, 1, 1, 1};
    if (!task->has_vector_scales)
        lengths[SCALED_A] = lengths[SCALED_B] = 1;
    for (enum scaled which = 0; which < SCALED_COUNT; which++)
        touch_vector(names[which], NATIVE_READ, task->scales[which], type, lengths[which], touch);
    touch_vector("alpha", NATIVE_READ, task->alphas, task->call.operands[BETA].type, m, touch);
    int64_t biases = task->bias.stride ? task->call.batch_count : 1;
    for (int64_t i = 0; (task->epilogue & STEP_BIAS) && i < biases; i++)
        touch_vector("bias", NATIVE_READ, matrix_at(&task->bias, i * task->bias.stride, 0),
                     task->bias.type, m, touch);
    if (reads_aux(task))
        touch_aux(task, NATIVE_READ, touch);

    call_list_regions(&task->call, touch);

    if ((task->epilogue & STEP_AUX) && !reads_aux(task))
        touch_aux(task, NATIVE_WRITE, touch);
    if (task->epilogue & STEPS_THAT_SUM)
        touch_vector("bias", NATIVE_WRITE, task->bias.data, task->bias.type,
                     task->epilogue & STEP_SUM_B ? n : m, touch);
    touch_vector("amax", NATIVE_WRITE, task->amax, type, 1, touch);
}

/* ---- The back end ---- */

/* As many parts, or nearly, but each of whole rows. */
static void cut_only_rows(struct cut *cut, const struct call *call)
{
    cut->spans[0] = divide_up(call->sizes[SIZE_M], parts_of(cut));
    cut->spans[1] = call->sizes[SIZE_N];
    cut->parts[0] = divide_up(call->sizes[SIZE_M], cut->spans[0]);
    cut->parts[1] = 1;
}

static hipblasStatus_t submit(struct lt_handle *handle, const struct task *task, hipStream_t stream)
{
    static const struct native_routine routine = {.run = run, .list_regions = list_regions};
    struct job job = {*task, .cut = cut_call(&task->call, handle->device.cores)};
    if (task->epilogue & STEP_SUM_D)
        cut_only_rows(&job.cut, &task->call);
    struct native_call native = {
        .routine = &routine,
        .name = task->call.name,
        .arguments = &job,
        .size = sizeof job,
        .units = units_of(&job),
        .expected_ns = job.cut.expected_ns,
    };
    return lt_status(rosehip_submit_native(stream, &native));
}

static hipblasStatus_t open_handle(struct lt_handle *handle)
{
    (void)handle;
    return openblas_load() ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED;
}

const struct lt_backend lt_on_cpu = {.open = open_handle, .submit = submit};
