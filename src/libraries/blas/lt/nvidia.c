/* On NVIDIA a task goes to cuBLASLt. Its descriptors are built on the stack from the task whenever
 * they are needed, so a graph replays it after the program has destroyed its own. The algorithm is
 * chosen at the program's call, for the very pointers and workspace that that gives, so a product
 * which cuBLASLt lacks is refused there even during a capture. */
#include "libraries/common/float8.h"
#include "libraries/blas/lt/backend.h"
#include "libraries/blas/nvidia/cublas.h"
#include "libraries/common/engine.h"

/* cuBLASLt's values. Its data types, epilogues and pointer modes are HIP's. */
enum { LAYOUT_BATCH_COUNT = 5, LAYOUT_STRIDE };
enum {
    PRODUCT_POINTER_MODE = 2,
    PRODUCT_TRANS_A,
    PRODUCT_TRANS_B,
    PRODUCT_EPILOGUE = 7,
    PRODUCT_BIAS,
    PRODUCT_BIAS_STRIDE = 10,
    PRODUCT_AUX,
    PRODUCT_AUX_STEP,
    PRODUCT_AUX_STRIDE,
    PRODUCT_A_SCALE = 17,
    PRODUCT_B_SCALE,
    PRODUCT_C_SCALE,
    PRODUCT_D_SCALE,
    PRODUCT_AMAX,
    PRODUCT_AUX_TYPE,
    PRODUCT_AUX_SCALE,
    PRODUCT_BIAS_TYPE = 26,
    PRODUCT_A_SCALE_MODE = 31,
    PRODUCT_B_SCALE_MODE,
};
enum { TRANSFORM_POINTER_MODE = 1, TRANSFORM_TRANS_A, TRANSFORM_TRANS_B };
enum { PREFER_WORKSPACE = 1, PREFER_REDUCTIONS = 3, PREFER_ALIGNMENT_OF_A = 5 /* then B, C, D */ };
enum { COMPUTE_FAST_16F = 74, COMPUTE_FAST_16BF = 75, COMPUTE_FAST_TF32 = 77 };
enum { SCALES_ARE_VECTORS = 3, REDUCE_IN_COMPUTE_TYPE = 2, FULL_ALIGNMENT = 256 };

/* Twice the room of its largest descriptor, since they grow from release to release. */
struct descriptor {
    uint64_t words[64];
};

struct choice {
    uint64_t algorithm[8];
    size_t workspace_size;
    int state;
    float waves;
    int reserved[4];
};

#define FUNCTIONS(X)                                                                               \
    X(int, cublasLtCreate, void **)                                                                \
    X(int, cublasLtDestroy, void *)                                                                \
    X(int, cublasLtMatrixLayoutInit_internal, void *, size_t, int, int64_t, int64_t, int64_t)      \
    X(int, cublasLtMatmulDescInit_internal, void *, size_t, int, int)                              \
    X(int, cublasLtMatmulPreferenceInit_internal, void *, size_t)                                  \
    X(int, cublasLtMatrixTransformDescInit_internal, void *, size_t, int)                          \
    X(int, cublasLtMatrixLayoutSetAttribute, void *, int, const void *, size_t)                    \
    X(int, cublasLtMatmulDescSetAttribute, void *, int, const void *, size_t)                      \
    X(int, cublasLtMatmulPreferenceSetAttribute, void *, int, const void *, size_t)                \
    X(int, cublasLtMatrixTransformDescSetAttribute, void *, int, const void *, size_t)             \
    X(int, cublasLtMatmulAlgoGetHeuristic, void *, void *, void *, void *, void *, void *, void *, \
      int, struct choice *, int *)                                                                 \
    X(int, cublasLtMatmul, void *, void *, void *, void *, void *, void *, void *, void *, void *, \
      void *, void *, void *, const void *, void *, size_t, void *)                                \
    X(int, cublasLtMatrixTransform, void *, void *, void *, void *, void *, void *, void *,        \
      void *, void *, void *, void *)

static struct {
    FUNCTIONS(ENGINE_MEMBER)
} lt;

static struct engine engine = {
    .id = ENGINE_CUBLASLT,
    .symbols = (const char *const[]){FUNCTIONS(ENGINE_SYMBOL) NULL},
    .functions = &lt,
};

/* These return from the calling function if cuBLASLt fails. */
#define CALL(function, ...) PASS_ON(cublas_error(lt.cublasLt##function(__VA_ARGS__)))
#define SET(kind, descriptor, attribute, Type, value)                                              \
    CALL(kind##SetAttribute, descriptor, attribute, &(Type){value}, sizeof(Type))

struct job {
    struct task task;
    void *handle; /* which any thread may use */
    struct choice choice;
};

_Static_assert(sizeof(struct job) <= NATIVE_ARGUMENTS_LIMIT, "the runtime copies it");

struct descriptors {
    struct descriptor operation, a, b, c, d;
};

static int type_in(const struct call *call, enum slot slot)
{
    return (int)elements[call->operands[slot].type].hip;
}

static hipError_t build_layout(const struct call *call, enum slot slot, struct descriptor *layout)
{
    struct shape shape = call_shape(call, call_parameter(call, slot));
    const struct operand *matrix = &call->operands[slot];
    CALL(MatrixLayoutInit_internal, layout, sizeof *layout, type_in(call, slot), shape.rows,
         shape.columns, shape.rows > 0 ? matrix->step : 1);
    if (call->batch_count > 1) {
        SET(MatrixLayout, layout, LAYOUT_BATCH_COUNT, int32_t, (int32_t)call->batch_count);
        SET(MatrixLayout, layout, LAYOUT_STRIDE, int64_t, matrix->stride);
    }
    return hipSuccess;
}

static hipError_t build_layouts(const struct call *call, struct descriptors *all)
{
    PASS_ON(build_layout(call, SLOT_A, &all->a));
    PASS_ON(build_layout(call, SLOT_B, &all->b));
    PASS_ON(build_layout(call, SLOT_C, &all->c));
    return call->has_own_output ? build_layout(call, SLOT_D, &all->d) : hipSuccess;
}

static int pointer_mode_of(const struct task *task)
{
    if (task->has_alphas)
        return HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    return task->call.pointers_on_host ? HIPBLASLT_POINTER_MODE_HOST
                                       : HIPBLASLT_POINTER_MODE_DEVICE;
}

/* ---- Products ---- */

static int compute_type_of(const struct task *task)
{
    if (task->call.cuda.is_from_cuda)
        return task->call.cuda.compute_type;
    if (task->call.operands[SLOT_A].type != ELEMENT_FLOAT) /* it has nothing to round them to */
        return cublas_compute_type(task->call.type);
    switch (task->compute_type) {
    case HIPBLAS_COMPUTE_32F_FAST_16F: return COMPUTE_FAST_16F;
    case HIPBLAS_COMPUTE_32F_FAST_16BF: return COMPUTE_FAST_16BF;
    case HIPBLAS_COMPUTE_32F_FAST_TF32: return COMPUTE_FAST_TF32;
    default: return cublas_compute_type(task->call.type);
    }
}

static hipError_t set_scales(const struct task *task, struct descriptor *product)
{
    static const int attributes[SCALED_COUNT] = {PRODUCT_A_SCALE, PRODUCT_B_SCALE, PRODUCT_C_SCALE,
                                                 PRODUCT_D_SCALE, PRODUCT_AUX_SCALE};
    for (enum scaled which = 0; which < SCALED_COUNT; which++)
        if (task->scales[which])
            SET(MatmulDesc, product, attributes[which], void *, task->scales[which]);
    if (task->has_vector_scales) {
        SET(MatmulDesc, product, PRODUCT_A_SCALE_MODE, int32_t, SCALES_ARE_VECTORS);
        SET(MatmulDesc, product, PRODUCT_B_SCALE_MODE, int32_t, SCALES_ARE_VECTORS);
    }
    if (task->amax)
        SET(MatmulDesc, product, PRODUCT_AMAX, void *, task->amax);
    return hipSuccess;
}

static hipError_t set_epilogue(const struct task *task, struct descriptor *product)
{
    SET(MatmulDesc, product, PRODUCT_EPILOGUE, uint32_t, task->epilogue);
    if (task->epilogue & STEPS_WITH_BIAS) {
        SET(MatmulDesc, product, PRODUCT_BIAS, void *, task->bias.data);
        SET(MatmulDesc, product, PRODUCT_BIAS_TYPE, uint32_t, elements[task->bias.type].hip);
        if (task->bias.stride)
            SET(MatmulDesc, product, PRODUCT_BIAS_STRIDE, int64_t, task->bias.stride);
    }
    if (task->epilogue & STEP_AUX) {
        SET(MatmulDesc, product, PRODUCT_AUX, void *, task->aux.data);
        SET(MatmulDesc, product, PRODUCT_AUX_STEP, int64_t, task->aux.step);
        if (!has_mask(task))
            SET(MatmulDesc, product, PRODUCT_AUX_TYPE, uint32_t, elements[task->aux.type].hip);
        if (task->call.batch_count > 1)
            SET(MatmulDesc, product, PRODUCT_AUX_STRIDE, int64_t, task->aux.stride);
    }
    return hipSuccess;
}

static hipError_t build_product(const struct task *task, struct descriptors *all)
{
    const struct call *call = &task->call;
    struct descriptor *product = &all->operation;
    CALL(MatmulDescInit_internal, product, sizeof *product, compute_type_of(task),
         type_in(call, BETA));
    SET(MatmulDesc, product, PRODUCT_POINTER_MODE, int32_t, pointer_mode_of(task));
    SET(MatmulDesc, product, PRODUCT_TRANS_A, int32_t, cublas_mode(call->modes[MODE_TRANS_A]));
    SET(MatmulDesc, product, PRODUCT_TRANS_B, int32_t, cublas_mode(call->modes[MODE_TRANS_B]));
    PASS_ON(set_scales(task, product));
    PASS_ON(set_epilogue(task, product));
    return build_layouts(call, all);
}

/* Of every matrix of the batch. */
static uint32_t alignment_of(const struct call *call, enum slot slot)
{
    const struct operand *matrix = &call->operands[slot];
    int64_t stride = call->batch_count > 1 ? matrix->stride * size_of(matrix->type) : 0;
    return 1U << __builtin_ctzll((uintptr_t)matrix->data | (uint64_t)stride | FULL_ALIGNMENT);
}

static hipError_t choose(void *data)
{
    struct job *job = data;
    struct descriptors all;
    struct descriptor wish;
    int found = 0;
    PASS_ON(build_product(&job->task, &all));
    CALL(MatmulPreferenceInit_internal, &wish, sizeof wish);
    SET(MatmulPreference, &wish, PREFER_WORKSPACE, uint64_t, job->task.workspace_size);
    /* It might join partial sums in the type of the output, which ROCm does not. */
    if (!job->task.call.cuda.is_from_cuda)
        SET(MatmulPreference, &wish, PREFER_REDUCTIONS, uint32_t, REDUCE_IN_COMPUTE_TYPE);
    for (enum slot slot = SLOT_A; slot <= SLOT_D; slot++)
        SET(MatmulPreference, &wish, PREFER_ALIGNMENT_OF_A + (int)(slot - SLOT_A), uint32_t,
            alignment_of(&job->task.call, slot));
    CALL(MatmulAlgoGetHeuristic, job->handle, &all.operation, &all.a, &all.b, &all.c, &all.d, &wish,
         1, &job->choice, &found);
    return found ? hipSuccess : hipErrorNotSupported;
}

static hipError_t enqueue_product(const void *arguments, void *stream)
{
    const struct job *job = arguments;
    const struct task *task = &job->task;
    const struct call *call = &task->call;
    struct descriptors all;
    PASS_ON(build_product(task, &all));
    CALL(Matmul, job->handle, &all.operation,
         task->has_alphas ? task->alphas : call_data(call, ALPHA), call->operands[SLOT_A].data,
         &all.a, call->operands[SLOT_B].data, &all.b, call_data(call, BETA),
         call->operands[SLOT_C].data, &all.c, call->operands[SLOT_D].data, &all.d,
         job->choice.algorithm, task->workspace, task->workspace_size, stream);
    return hipSuccess;
}

/* ---- Transforms ---- */

static hipError_t enqueue_transform(const void *arguments, void *stream)
{
    const struct job *job = arguments;
    const struct call *call = &job->task.call;
    struct descriptors all;
    struct descriptor *transform = &all.operation;
    CALL(MatrixTransformDescInit_internal, transform, sizeof *transform, type_in(call, ALPHA));
    SET(MatrixTransformDesc, transform, TRANSFORM_POINTER_MODE, int32_t,
        pointer_mode_of(&job->task));
    SET(MatrixTransformDesc, transform, TRANSFORM_TRANS_A, int32_t,
        cublas_mode(call->modes[MODE_TRANS_A]));
    SET(MatrixTransformDesc, transform, TRANSFORM_TRANS_B, int32_t,
        cublas_mode(call->modes[MODE_TRANS_B]));
    PASS_ON(build_layouts(call, &all));
    CALL(MatrixTransform, job->handle, transform, call_data(call, ALPHA),
         call->operands[SLOT_A].data, &all.a, call_data(call, BETA), call->operands[SLOT_B].data,
         &all.b, call->operands[SLOT_C].data, &all.c, stream);
    return hipSuccess;
}

/* ---- The back end ---- */

/* Puts into cuBLASLt's terms what ROCm takes and it does not. */
static void adapt_product(struct task *task)
{
    struct call *call = &task->call;
    size_t waste = -(uintptr_t)task->workspace % FULL_ALIGNMENT;
    task->workspace = waste < task->workspace_size ? (char *)task->workspace + waste : NULL;
    task->workspace_size -= waste < task->workspace_size ? waste : task->workspace_size;
    /* It has no C of 8-bit floats, but one that is not read can be of any type. The heuristic has
     * no beta, and hopes for the best. */
    struct operand *c = &call->operands[SLOT_C];
    if (is_float8(c->type) && (!call->operands[BETA].data || is_known_zero(call, BETA))) {
        *c = call->operands[SLOT_D];
        c->data = task->scales[SCALED_C] = NULL;
        c->type = task->bias.type == ELEMENT_BFLOAT16 ? ELEMENT_BFLOAT16 : ELEMENT_HALF;
    }
    /* A product into bytes is scaled by floats. */
    if (call->operands[SLOT_D].type == ELEMENT_INT8 && call->operands[BETA].type == ELEMENT_INT32 &&
        pointer_mode_of(task) == HIPBLASLT_POINTER_MODE_HOST) {
        for (enum slot slot = ALPHA; slot <= BETA; slot++) {
            element_store(ELEMENT_FLOAT, &call->held[slot],
                          element_load(ELEMENT_INT32, &call->held[slot]));
            call->operands[slot].type = ELEMENT_FLOAT;
        }
    }
}

/* It reads both scalars, even of a term that is left out, and ours is a zero on the host. */
static hipblasStatus_t prepare_transform(const struct task *task)
{
    const struct call *call = &task->call;
    if (call->operands[ALPHA].is_held == call->pointers_on_host &&
        call->operands[BETA].is_held == call->pointers_on_host)
        return HIPBLAS_STATUS_SUCCESS;
    return refuse_task(task, "on NVIDIA for a null matrix with scalars on the device");
}

/* The task was valid, so what cuBLASLt calls invalid is what it lacks. */
static hipblasStatus_t status_of(const struct task *task, hipError_t error)
{
    if (error == hipErrorNotSupported || error == hipErrorInvalidValue)
        return refuse_task(task, "by cuBLASLt for these types, sizes, alignments or epilogue");
    return lt_status(error);
}

static hipblasStatus_t prepare(struct lt_handle *handle, const struct task *task,
                               struct job *out_job)
{
    *out_job = (struct job){*task, .handle = handle->native};
    for (enum slot slot = SLOT_A; slot <= SLOT_D; slot++)
        if (is_fnuz(task->call.operands[slot].type))
            return refuse_task(task, "on NVIDIA for the FNUZ formats of 8-bit floats");
    if (task->call.id == GEAM)
        return prepare_transform(task);
    adapt_product(&out_job->task);
    return status_of(task, rosehip_call_in_context(choose, out_job));
}

static hipblasStatus_t ask(struct lt_handle *handle, const struct task *task, size_t *out_size)
{
    struct job job;
    PASS_ON(prepare(handle, task, &job));
    *out_size = job.choice.workspace_size;
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t submit(struct lt_handle *handle, const struct task *task, hipStream_t stream)
{
    static const struct native_routine product = {.enqueue = enqueue_product};
    static const struct native_routine transform = {.enqueue = enqueue_transform};
    struct job job;
    PASS_ON(prepare(handle, task, &job));
    struct native_call native = {
        .routine = task->call.id == GEAM ? &transform : &product,
        .name = task->call.name,
        .owner = &handle->object.owner,
        .arguments = &job,
        .size = sizeof job,
        .flags = NATIVE_REPEATABLE,
        .units = 1,
    };
    return status_of(task, rosehip_submit_native(stream, &native));
}

static hipError_t create_native(void *out_native)
{
    return cublas_error(lt.cublasLtCreate((void **)out_native));
}

static hipError_t destroy_native(void *native)
{
    return cublas_error(lt.cublasLtDestroy(native));
}

static hipblasStatus_t open_handle(struct lt_handle *handle)
{
    if (!engine_load(&engine))
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    return lt_status(rosehip_call_in_context(create_native, (void *)&handle->native));
}

static void close_handle(struct lt_handle *handle)
{
    (void)rosehip_call_in_context(destroy_native, handle->native);
}

const struct lt_backend lt_on_nvidia = {open_handle, close_handle, ask, submit};
