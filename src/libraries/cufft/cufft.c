/* cuFFT's entry points are a face on hipFFT's, whose statuses and types have the same values. A
 * plan is an int here, it is made only once, and some arguments have other rules. */
#include "base/map.h"
#include "libraries/common/cuda.h"
#include "libraries/fft/hipfft.h"

#include <cufftXt.h>

#include <pthread.h>

/* ---- Plans' numbers ---- */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map twins;

static const void *key_of(cufftHandle plan)
{
    return (const void *)(uintptr_t)plan; // NOLINT(performance-no-int-to-ptr)
}

/* NULL for a number that names no plan. */
static hipfftHandle twin_of(cufftHandle plan)
{
    pthread_mutex_lock(&lock);
    hipfftHandle twin = plan > 0 ? map_get(&twins, key_of(plan)) : NULL;
    pthread_mutex_unlock(&lock);
    return twin;
}

/* Declares `twin`, or returns. */
#define FIND_PLAN(plan, is_fit)                                                                    \
    hipfftHandle twin = twin_of(plan);                                                             \
    if (!twin || !(is_fit))                                                                        \
    return CUFFT_INVALID_PLAN

cufftResult cufftCreate(cufftHandle *out_plan)
{
    static cufftHandle last;
    hipfftHandle twin;
    if (!out_plan)
        return CUFFT_INVALID_VALUE;
    PASS_ON((cufftResult)hipfftCreate(&twin));
    pthread_mutex_lock(&lock);
    do
        *out_plan = last = last % INT_MAX + 1;
    while (map_get(&twins, key_of(last)));
    bool is_kept = map_put(&twins, key_of(last), twin);
    pthread_mutex_unlock(&lock);
    if (!is_kept)
        hipfftDestroy(twin);
    return is_kept ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

cufftResult cufftDestroy(cufftHandle plan)
{
    if (plan == CUFFT_PLAN_NULL)
        return CUFFT_SUCCESS;
    pthread_mutex_lock(&lock);
    hipfftHandle twin = plan > 0 ? map_remove(&twins, key_of(plan)) : NULL;
    pthread_mutex_unlock(&lock);
    return twin ? (cufftResult)hipfftDestroy(twin) : CUFFT_INVALID_PLAN;
}

/* ---- Making them ---- */

static struct request judged(struct request request)
{
    if (request.fault == HIPFFT_NOT_IMPLEMENTED)
        request.fault = HIPFFT_INVALID_TYPE;
    if (!request.fault && request.batch < 1)
        request.fault = HIPFFT_INVALID_SIZE;
    return request;
}

/* Without embeddings the strides and distances count for nothing. */
static struct request many(struct request typed, int rank, struct numbers lengths,
                           struct given_array input, struct given_array output, int64_t batch)
{
    struct given_array arrays[SIDES] = {input, output};
    for (enum side side = INPUT; side < SIDES; side++) {
        if (!arrays[side].lengths.items)
            arrays[side].stride = arrays[side].distance = 0;
        else if (!typed.fault &&
                 (arrays[side].stride < 1 || (arrays[side].distance < 1 && batch > 1)))
            typed.fault = HIPFFT_INVALID_VALUE;
    }
    return request_many(typed, rank, lengths, arrays, batch);
}

static cufftResult make(const char *name, cufftHandle plan, struct request request,
                        size_t *out_work_size)
{
    FIND_PLAN(plan, !plan_problem(twin));
    if (!out_work_size)
        return CUFFT_INVALID_VALUE;
    return (cufftResult)make_plan(name, twin, judged(request), out_work_size);
}

static cufftResult create(const char *name, cufftHandle *out_plan, struct request request)
{
    PASS_ON(cufftCreate(out_plan));
    cufftResult result = make(name, *out_plan, request, &(size_t){0});
    if (result != CUFFT_SUCCESS) {
        cufftDestroy(*out_plan);
        *out_plan = 0;
    }
    return result;
}

static cufftResult measure(const char *name, cufftHandle plan, struct request request,
                           size_t *out_work_size)
{
    FIND_PLAN(plan, true);
    return (cufftResult)measure_plan(name, judged(request), out_work_size);
}

/* These take the parameters of the function that they stand in. */
#define ASK_1d request_packed((hipfftType)type, 1, (int[]){nx}, batch)
#define ASK_2d request_packed((hipfftType)type, 2, (int[]){nx, ny}, 1)
#define ASK_3d request_packed((hipfftType)type, 3, (int[]){nx, ny, nz}, 1)
#define ASK_SHAPE(typed)                                                                           \
    many(typed, rank, NUMBERS(n), (struct given_array){NUMBERS(inembed), istride, idist},          \
         (struct given_array){NUMBERS(onembed), ostride, odist}, batch)
#define ASK_Many ASK_SHAPE(request_of_type((hipfftType)type))
#define ASK_Many64 ASK_Many
#define ASK_TYPED ASK_SHAPE(request_of_cuda_types(inputType, outputType, executionType))

#define DEFINE_MAKERS(shape, ...)                                                                  \
    cufftResult cufftMakePlan##shape(cufftHandle plan, __VA_ARGS__, size_t *workSize)              \
    {                                                                                              \
        return make(__func__, plan, ASK_##shape, workSize);                                        \
    }                                                                                              \
    cufftResult cufftGetSize##shape(cufftHandle plan, __VA_ARGS__, size_t *workSize)               \
    {                                                                                              \
        return measure(__func__, plan, ASK_##shape, workSize);                                     \
    }
#define DEFINE_PLANNERS(shape, ...)                                                                \
    DEFINE_MAKERS(shape, __VA_ARGS__)                                                              \
    cufftResult cufftPlan##shape(cufftHandle *plan, __VA_ARGS__)                                   \
    {                                                                                              \
        return create(__func__, plan, ASK_##shape);                                                \
    }                                                                                              \
    cufftResult cufftEstimate##shape(__VA_ARGS__, size_t *workSize)                                \
    {                                                                                              \
        return (cufftResult)measure_plan(__func__, judged(ASK_##shape), workSize);                 \
    }

DEFINE_PLANNERS(1d, int nx, cufftType type, int batch)
DEFINE_PLANNERS(2d, int nx, int ny, cufftType type)
DEFINE_PLANNERS(3d, int nx, int ny, int nz, cufftType type)
DEFINE_PLANNERS(Many, __CUFFT_MANY(int))
DEFINE_MAKERS(Many64, __CUFFT_MANY(long long))

/* A real transform may name a real type for its arithmetic. */
static struct request request_of_cuda_types(cudaDataType input, cudaDataType output,
                                            cudaDataType execution)
{
    if (input != output && (execution == input || execution == output))
        execution = input > output ? input : output; /* complex types follow the real ones */
    struct request request =
        request_of_data_types((hipDataType)input, (hipDataType)output, (hipDataType)execution);
    if (request.fault)
        request.fault = HIPFFT_INVALID_TYPE;
    return request;
}

cufftResult cufftXtMakePlanMany(__CUFFT_TYPED_MANY)
{
    return make(__func__, plan, ASK_TYPED, workSize);
}

cufftResult cufftXtGetSizeMany(__CUFFT_TYPED_MANY)
{
    return measure(__func__, plan, ASK_TYPED, workSize);
}

/* ---- Settings ---- */

cufftResult cufftGetSize(cufftHandle plan, size_t *out_work_size)
{
    FIND_PLAN(plan, plan_problem(twin));
    return (cufftResult)hipfftGetSize(twin, out_work_size);
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates)
{
    FIND_PLAN(plan, true);
    return (cufftResult)hipfftSetAutoAllocation(twin, allocates);
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *work_area)
{
    return (cufftResult)hipfftSetWorkArea(twin_of(plan), work_area);
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream)
{
    return (cufftResult)hipfftSetStream(twin_of(plan), stream);
}

void __rosehip_cufft_offer_kernel(const void *kernel, const void *sample)
{
    rosehip_fft_offer_kernel(kernel, sample);
}

cufftResult cufftXtSetCallback(cufftHandle plan, void **callbacks, cufftXtCallbackType type,
                               void **data)
{
    FIND_PLAN(plan, plan_problem(twin));
    return (cufftResult)set_plan_callback(__func__, twin, callbacks, (hipfftXtCallbackType)type,
                                          data);
}

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type)
{
    return cufftXtSetCallback(plan, NULL, type, NULL);
}

/* ---- Transforms ---- */

/* As in cuFFT, the plan says what is done, whichever function is called. */
static cufftResult execute(const char *name, cufftHandle plan, void *input, void *output, int sign)
{
    FIND_PLAN(plan, plan_problem(twin));
    enum kind kind = plan_problem(twin)->kind;
    if (kind != COMPLEX_TO_COMPLEX)
        sign = kind == REAL_TO_COMPLEX ? CUFFT_FORWARD : CUFFT_INVERSE;
    if (sign != CUFFT_FORWARD && sign != CUFFT_INVERSE)
        return CUFFT_INVALID_VALUE;
    return (cufftResult)execute_plan(name, twin, input, output, sign);
}

/* What follows `sign` is its parameter, if it has one. */
#define DEFINE_TRANSFORM(name, In, Out, sign, ...)                                                 \
    cufftResult name(cufftHandle plan, In *input, Out *output __VA_OPT__(, ) __VA_ARGS__)          \
    {                                                                                              \
        return execute(__func__, plan, input, output, sign);                                       \
    }

DEFINE_TRANSFORM(cufftExecC2C, cufftComplex, cufftComplex, sign, int sign)
DEFINE_TRANSFORM(cufftExecR2C, cufftReal, cufftComplex, CUFFT_FORWARD)
DEFINE_TRANSFORM(cufftExecC2R, cufftComplex, cufftReal, CUFFT_INVERSE)
DEFINE_TRANSFORM(cufftExecZ2Z, cufftDoubleComplex, cufftDoubleComplex, sign, int sign)
DEFINE_TRANSFORM(cufftExecD2Z, cufftDoubleReal, cufftDoubleComplex, CUFFT_FORWARD)
DEFINE_TRANSFORM(cufftExecZ2D, cufftDoubleComplex, cufftDoubleReal, CUFFT_INVERSE)
DEFINE_TRANSFORM(cufftXtExec, void, void, sign, int sign)

/* ---- The version ---- */

cufftResult cufftGetVersion(int *out_version)
{
    if (out_version)
        *out_version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType type, int *out_value)
{
    if (tell_version_part(type, out_value, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH))
        return CUFFT_SUCCESS;
    return out_value ? CUFFT_INVALID_TYPE : CUFFT_INVALID_VALUE;
}
