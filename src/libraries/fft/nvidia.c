/* Transforms by cuFFT. It gets its work area at each call, so a plan may run on several streams. */
#include "libraries/common/engine.h"
#include "libraries/fft/backend.h"

#include <pthread.h>

enum { CUFFT_SUCCESS = 0, CUFFT_ALLOC_FAILED = 2, CUFFT_INVALID_SIZE = 8 };
enum { CUFFT_NOT_IMPLEMENTED = 14, CUFFT_NOT_SUPPORTED = 16 };
enum { CUFFT_FORWARD = -1, CUFFT_INVERSE = 1 };
enum { CUFFT_C2C = 0x29, CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c, CUFFT_DOUBLE_BIT = 0x40 };

#define FUNCTIONS(X)                                                                               \
    X(int, cufftCreate, int *)                                                                     \
    X(int, cufftDestroy, int)                                                                      \
    X(int, cufftSetAutoAllocation, int, int)                                                       \
    X(int, cufftMakePlanMany64, int, int, long long *, long long *, long long, long long,          \
      long long *, long long, long long, int, long long, size_t *)                                 \
    X(int, cufftSetWorkArea, int, void *)                                                          \
    X(int, cufftSetStream, int, void *)                                                            \
    X(int, cufftXtExec, int, void *, void *, int)

static struct {
    FUNCTIONS(ENGINE_MEMBER)
} cufft;
static const char *const symbols[] = {FUNCTIONS(ENGINE_SYMBOL) NULL};
static struct engine engine = {.id = ENGINE_CUFFT, .symbols = symbols, .functions = &cufft};

struct nvidia_recipe {
    struct recipe recipe;
    pthread_mutex_t lock; /* from setting the stream to the call */
    bool has_handle;
    int handle;
};

struct transform_call {
    struct nvidia_recipe *recipe;
    struct operands operands;
};

static hipError_t error_of(int result)
{
    switch (result) {
    case CUFFT_SUCCESS: return hipSuccess;
    case CUFFT_ALLOC_FAILED: return hipErrorOutOfMemory;
    case CUFFT_INVALID_SIZE:
    case CUFFT_NOT_IMPLEMENTED:
    case CUFFT_NOT_SUPPORTED: return hipErrorNotSupported;
    default: return hipErrorUnknown;
    }
}

static hipError_t destroy_handle(void *recipe)
{
    return error_of(cufft.cufftDestroy(((struct nvidia_recipe *)recipe)->handle));
}

static void finish(void *object)
{
    struct nvidia_recipe *recipe = object;
    if (recipe->has_handle)
        (void)rosehip_call_in_context(destroy_handle, recipe);
    pthread_mutex_destroy(&recipe->lock);
}

static const struct object_kind recipe_kind = {sizeof(struct nvidia_recipe), finish};

/* An array as cuFFT wants it: part of a larger packed one, whose lengths go from the slowest. */
struct embedding {
    long long lengths[MOST_RANK], stride, distance;
};

/* `axes` are the `rank` that cuFFT is told of, from the slowest. */
static bool embed(const struct problem *problem, enum side side, const int *axes, int rank,
                  struct embedding *out)
{
    const int64_t *strides = problem->layouts[side].strides;
    out->lengths[0] = problem_length(problem, side, axes[0]);
    out->stride = strides[axes[rank - 1]];
    out->distance = strides[BATCH];
    for (int i = 1; i < rank; i++) {
        int64_t outer = strides[axes[i - 1]], inner = strides[axes[i]];
        if (inner == 0 || outer % inner || outer / inner < problem_length(problem, side, axes[i]))
            return false;
        out->lengths[i] = outer / inner;
    }
    return out->stride > 0 && out->distance > 0;
}

static bool is_packed(const struct problem *problem)
{
    struct problem packed = *problem;
    for (enum side side = INPUT; side < SIDES; side++) {
        problem_pack(&packed, side, 0);
        for (int axis = 0; axis < AXES; axis++)
            if ((axis == 0 || problem->lengths[axis] > 1) &&
                packed.layouts[side].strides[axis] != problem->layouts[side].strides[axis])
                return false;
    }
    return true;
}

/* Where real rows lie as they would in place, cuFFT writes the padding too, which is not ours. */
static bool looks_padded(const struct problem *problem)
{
    if (problem->kind != COMPLEX_TO_REAL || problem->is_in_place)
        return false;
    const int64_t *strides = problem->layouts[OUTPUT].strides;
    for (int axis = 1; axis < AXES; axis++)
        if (strides[axis] == strides[0] * PARTS * problem_length(problem, INPUT, 0))
            return true;
    return false;
}

static hipError_t make_handle(void *data)
{
    static const int types[] = {[COMPLEX_TO_COMPLEX] = CUFFT_C2C,
                                [REAL_TO_COMPLEX] = CUFFT_R2C,
                                [COMPLEX_TO_REAL] = CUFFT_C2R};
    struct nvidia_recipe *recipe = data;
    const struct problem *problem = &recipe->recipe.problem;
    int type = types[problem->kind] | (problem->precision == DOUBLE ? CUFFT_DOUBLE_BIT : 0);
    int axes[MOST_RANK], rank = 0;
    long long lengths[MOST_RANK];
    for (int axis = MOST_RANK - 1; axis >= 0; axis--) {
        if (axis > 0 && problem->lengths[axis] == 1)
            continue;
        axes[rank] = axis;
        lengths[rank++] = problem->lengths[axis];
    }
    struct embedding in = {.stride = 1}, out = {.stride = 1};
    bool embeds = !is_packed(problem);
    if (embeds && looks_padded(problem))
        return hipErrorNotSupported;
    if (embeds &&
        !(embed(problem, INPUT, axes, rank, &in) && embed(problem, OUTPUT, axes, rank, &out)))
        return hipErrorNotSupported;

    PASS_ON(error_of(cufft.cufftCreate(&recipe->handle)));
    recipe->has_handle = true;
    PASS_ON(error_of(cufft.cufftSetAutoAllocation(recipe->handle, false)));
    return error_of(cufft.cufftMakePlanMany64(
        recipe->handle, rank, lengths, embeds ? in.lengths : NULL, in.stride, in.distance,
        embeds ? out.lengths : NULL, out.stride, out.distance, type, problem->lengths[BATCH],
        &recipe->recipe.work_size));
}

static hipError_t plan(const struct problem *problem, struct recipe **out_recipe)
{
    if (!engine_load(&engine))
        return hipErrorSharedObjectInitFailed;
    struct nvidia_recipe *recipe = object_create(&recipe_kind);
    if (!recipe)
        return hipErrorOutOfMemory;
    *out_recipe = &recipe->recipe;
    recipe->recipe.problem = *problem;
    pthread_mutex_init(&recipe->lock, NULL);
    return rosehip_call_in_context(make_handle, recipe);
}

static hipError_t enqueue(const void *arguments, void *stream)
{
    const struct transform_call *call = arguments;
    const struct operands *operands = &call->operands;
    struct nvidia_recipe *recipe = call->recipe;
    pthread_mutex_lock(&recipe->lock);
    int result = cufft.cufftSetStream(recipe->handle, stream);
    if (result == CUFFT_SUCCESS && recipe->recipe.work_size)
        result = cufft.cufftSetWorkArea(recipe->handle, operands->work);
    if (result == CUFFT_SUCCESS)
        result =
            cufft.cufftXtExec(recipe->handle, operands->arrays[INPUT], operands->arrays[OUTPUT],
                              operands->direction == FORWARD ? CUFFT_FORWARD : CUFFT_INVERSE);
    pthread_mutex_unlock(&recipe->lock);
    return error_of(result);
}

static hipError_t transform(struct order order, struct recipe *recipe,
                            const struct operands *operands)
{
    static const struct native_routine routine = {.enqueue = enqueue};
    struct transform_call arguments = {(struct nvidia_recipe *)recipe, *operands};
    struct native_call call = {&routine,   order.name,       &recipe->object.owner,
                               &arguments, sizeof arguments, NATIVE_REPEATABLE,
                               .units = 1};
    return rosehip_submit_native(order.stream, &call);
}

const struct fft_backend nvidia_backend = {plan, transform, nvidia_move,
                                           .needs_complex_alignment = true};
