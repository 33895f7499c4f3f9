/* hipFFT's face. A plan holds two transforms, as only a call tells whether it is in place. */
#include "libraries/fft/hipfft.h"

#include <rocfft/rocfft-version.h>

#include <math.h>

enum { PLACEMENTS = 2 };

struct plan {
    struct object object;
    struct transform *transforms[PLACEMENTS]; /* by whether in place; NULL until it is made */
    struct settings settings;
    double scale;
};

static void finish_plan(void *object)
{
    struct plan *plan = object;
    for (int i = 0; i < PLACEMENTS; i++)
        transform_destroy(plan->transforms[i]);
}

static const struct object_kind plan_kind = {sizeof(struct plan), finish_plan};

static hipfftResult find_plan(hipfftHandle handle, struct plan **out_plan)
{
    *out_plan = object_find(&plan_kind, handle);
    return *out_plan ? HIPFFT_SUCCESS : HIPFFT_INVALID_PLAN;
}

const struct problem *plan_problem(hipfftHandle handle)
{
    const struct plan *plan = object_find(&plan_kind, handle);
    return plan && plan->transforms[0] ? &plan->transforms[0]->problem : NULL;
}

/* ---- Plans ---- */

static size_t work_size_of(const struct plan *plan)
{
    size_t size = 0;
    for (int i = 0; i < PLACEMENTS; i++)
        if (plan->transforms[i] && plan->transforms[i]->work_size > size)
            size = plan->transforms[i]->work_size;
    return size;
}

hipfftResult make_plan(const char *name, hipfftHandle handle, struct request request,
                       size_t *out_work_size)
{
    struct plan *plan;
    PASS_ON(find_plan(handle, &plan));
    PASS_ON(request.fault);
    struct transform *apart, *in_place;
    PASS_ON(request_fulfil(name, &request, plan->scale, false, &apart));
    hipfftResult result = request_fulfil(name, &request, plan->scale, true, &in_place);
    if (result != HIPFFT_SUCCESS) {
        transform_destroy(apart);
        return result;
    }
    finish_plan(plan);
    plan->transforms[false] = apart;
    plan->transforms[true] = in_place;
    if (out_work_size)
        *out_work_size = work_size_of(plan);
    return HIPFFT_SUCCESS;
}

static hipfftResult create_plan(const char *name, hipfftHandle *out_handle, struct request request,
                                size_t *out_work_size)
{
    hipfftHandle handle;
    if (!out_handle)
        return HIPFFT_INVALID_VALUE;
    PASS_ON(hipfftCreate(&handle));
    hipfftResult result = make_plan(name, handle, request, out_work_size);
    if (result != HIPFFT_SUCCESS)
        hipfftDestroy(handle);
    /* Programs for ROCm destroy a plan that failed, which for NULL succeeds. */
    *out_handle = result == HIPFFT_SUCCESS ? handle : NULL;
    return result;
}

hipfftResult measure_plan(const char *name, struct request request, size_t *out_work_size)
{
    hipfftHandle handle;
    if (!out_work_size)
        return HIPFFT_INVALID_VALUE;
    PASS_ON(create_plan(name, &handle, request, out_work_size));
    return hipfftDestroy(handle);
}

/* These take the parameters of the function that they stand in. */
#define ASK_1d request_packed(type, 1, (int[]){nx}, batch)
#define ASK_2d request_packed(type, 2, (int[]){nx, ny}, 1)
#define ASK_3d request_packed(type, 3, (int[]){nx, ny, nz}, 1)
#define ASK_SHAPE(typed)                                                                           \
    request_many(typed, rank, NUMBERS(n),                                                          \
                 (struct given_array[]){{NUMBERS(inembed), istride, idist},                        \
                                        {NUMBERS(onembed), ostride, odist}},                       \
                 batch)
#define ASK_Many ASK_SHAPE(request_of_type(type))
#define ASK_Many64 ASK_Many

#define MANY(number)                                                                               \
    int rank, number *n, number *inembed, number istride, number idist, number *onembed,           \
        number ostride, number odist, hipfftType type, number batch

#define DEFINE_MAKE_AND_SIZE(shape, ...)                                                           \
    hipfftResult hipfftMakePlan##shape(hipfftHandle plan, __VA_ARGS__, size_t *workSize)           \
    {                                                                                              \
        return make_plan(__func__, plan, ASK_##shape, workSize);                                   \
    }                                                                                              \
    hipfftResult hipfftGetSize##shape(hipfftHandle plan, __VA_ARGS__, size_t *workSize)            \
    {                                                                                              \
        (void)plan; /* as on ROCm */                                                               \
        return measure_plan(__func__, ASK_##shape, workSize);                                      \
    }
#define DEFINE_PLANNERS(shape, ...)                                                                \
    DEFINE_MAKE_AND_SIZE(shape, __VA_ARGS__)                                                       \
    hipfftResult hipfftPlan##shape(hipfftHandle *plan, __VA_ARGS__)                                \
    {                                                                                              \
        return create_plan(__func__, plan, ASK_##shape, NULL);                                     \
    }                                                                                              \
    hipfftResult hipfftEstimate##shape(__VA_ARGS__, size_t *workSize)                              \
    {                                                                                              \
        return measure_plan(__func__, ASK_##shape, workSize);                                      \
    }

DEFINE_PLANNERS(1d, int nx, hipfftType type, int batch)
DEFINE_PLANNERS(2d, int nx, int ny, hipfftType type)
DEFINE_PLANNERS(3d, int nx, int ny, int nz, hipfftType type)
DEFINE_PLANNERS(Many, MANY(int))
DEFINE_MAKE_AND_SIZE(Many64, MANY(long long))

hipfftResult hipfftXtMakePlanMany(hipfftHandle plan, int rank, long long *n, long long *inembed,
                                  long long istride, long long idist, hipDataType inputType,
                                  long long *onembed, long long ostride, long long odist,
                                  hipDataType outputType, long long batch, size_t *workSize,
                                  hipDataType executionType)
{
    struct request typed = request_of_data_types(inputType, outputType, executionType);
    return make_plan(__func__, plan, ASK_SHAPE(typed), workSize);
}

hipfftResult hipfftXtGetSizeMany(hipfftHandle plan, int rank, long long *n, long long *inembed,
                                 long long istride, long long idist, hipDataType inputType,
                                 long long *onembed, long long ostride, long long odist,
                                 hipDataType outputType, long long batch, size_t *workSize,
                                 hipDataType executionType)
{
    (void)plan;
    struct request typed = request_of_data_types(inputType, outputType, executionType);
    return measure_plan(__func__, ASK_SHAPE(typed), workSize);
}

hipfftResult hipfftCreate(hipfftHandle *plan)
{
    if (!plan)
        return HIPFFT_INVALID_VALUE;
    struct plan *made = object_open(&plan_kind);
    if (!made)
        return HIPFFT_ALLOC_FAILED;
    made->scale = 1;
    *plan = made->object.handle;
    return HIPFFT_SUCCESS;
}

hipfftResult hipfftDestroy(hipfftHandle plan)
{
    return !plan || object_close(&plan_kind, plan) ? HIPFFT_SUCCESS : HIPFFT_INVALID_PLAN;
}

/* ---- Settings ---- */

hipfftResult hipfftExtPlanScaleFactor(hipfftHandle plan, double scalefactor)
{
    struct plan *found;
    PASS_ON(find_plan(plan, &found));
    if (!isfinite(scalefactor))
        return HIPFFT_INVALID_VALUE;
    found->scale = scalefactor;
    return HIPFFT_SUCCESS;
}

hipfftResult hipfftGetSize(hipfftHandle plan, size_t *workSize)
{
    struct plan *found;
    PASS_ON(find_plan(plan, &found));
    if (!workSize)
        return HIPFFT_INVALID_VALUE;
    *workSize = work_size_of(found);
    return HIPFFT_SUCCESS;
}

/* A plan takes memory only when it runs without a work area, so there is nothing to turn off. */
hipfftResult hipfftSetAutoAllocation(hipfftHandle plan, int autoAllocate)
{
    (void)autoAllocate;
    return !plan || object_find(&plan_kind, plan) ? HIPFFT_SUCCESS : HIPFFT_INVALID_PLAN;
}

hipfftResult hipfftSetWorkArea(hipfftHandle plan, void *workArea)
{
    struct plan *found;
    PASS_ON(find_plan(plan, &found));
    found->settings.work = workArea;
    found->settings.work_size = work_size_of(found);
    return HIPFFT_SUCCESS;
}

hipfftResult hipfftSetStream(hipfftHandle plan, hipStream_t stream)
{
    struct plan *found;
    PASS_ON(find_plan(plan, &found));
    found->settings.stream = stream;
    return HIPFFT_SUCCESS;
}

static const struct {
    enum side side;
    int parts;
    enum precision precision;
} callback_types[] = {
    [HIPFFT_CB_LD_COMPLEX] = {INPUT, PARTS, SINGLE},
    [HIPFFT_CB_LD_COMPLEX_DOUBLE] = {INPUT, PARTS, DOUBLE},
    [HIPFFT_CB_LD_REAL] = {INPUT, 1, SINGLE},
    [HIPFFT_CB_LD_REAL_DOUBLE] = {INPUT, 1, DOUBLE},
    [HIPFFT_CB_ST_COMPLEX] = {OUTPUT, PARTS, SINGLE},
    [HIPFFT_CB_ST_COMPLEX_DOUBLE] = {OUTPUT, PARTS, DOUBLE},
    [HIPFFT_CB_ST_REAL] = {OUTPUT, 1, SINGLE},
    [HIPFFT_CB_ST_REAL_DOUBLE] = {OUTPUT, 1, DOUBLE},
};

hipfftResult set_plan_callback(const char *name, hipfftHandle plan, void **callbacks,
                               hipfftXtCallbackType cbtype, void **callbackData)
{
    struct plan *found;
    PASS_ON(find_plan(plan, &found));
    if ((size_t)cbtype >= COUNT_OF(callback_types) || !found->transforms[0])
        return HIPFFT_INVALID_VALUE;
    const struct problem *problem = &found->transforms[0]->problem;
    enum side side = callback_types[cbtype].side;
    if (problem->precision != callback_types[cbtype].precision ||
        problem_parts(problem, side) != callback_types[cbtype].parts)
        return HIPFFT_INVALID_VALUE;
    return callback_set(&found->settings.callbacks[side], name, callbacks, callbackData)
               ? HIPFFT_SUCCESS
               : HIPFFT_NOT_SUPPORTED;
}

hipfftResult hipfftXtSetCallback(hipfftHandle plan, void **callbacks, hipfftXtCallbackType cbtype,
                                 void **callbackData)
{
    return set_plan_callback(__func__, plan, callbacks, cbtype, callbackData);
}

hipfftResult hipfftXtClearCallback(hipfftHandle plan, hipfftXtCallbackType cbtype)
{
    return hipfftXtSetCallback(plan, NULL, cbtype, NULL);
}

hipfftResult hipfftXtSetCallbackSharedSize(hipfftHandle plan, hipfftXtCallbackType cbtype,
                                           size_t sharedSize)
{
    struct plan *found;
    PASS_ON(find_plan(plan, &found));
    return (size_t)cbtype < COUNT_OF(callback_types) && sharedSize == 0 ? HIPFFT_SUCCESS
                                                                        : HIPFFT_INVALID_VALUE;
}

/* ---- Transforms ---- */

hipfftResult execute_plan(const char *name, hipfftHandle handle, void *input, void *output,
                          int sign)
{
    struct plan *plan;
    PASS_ON(find_plan(handle, &plan));
    struct transform *transform = plan->transforms[input == output];
    enum direction direction = sign == HIPFFT_FORWARD ? FORWARD : BACKWARD;
    if (!transform || (sign != HIPFFT_FORWARD && sign != HIPFFT_BACKWARD) ||
        !transform->problem.goes[direction])
        return HIPFFT_EXEC_FAILED;
    hipError_t result =
        transform_execute(transform, name, &plan->settings, direction, &input, &output);
    return result == hipSuccess ? HIPFFT_SUCCESS : HIPFFT_EXEC_FAILED;
}

hipfftResult hipfftExecC2C(hipfftHandle plan, hipfftComplex *idata, hipfftComplex *odata,
                           int direction)
{
    return execute_plan(__func__, plan, idata, odata, direction);
}

hipfftResult hipfftExecR2C(hipfftHandle plan, hipfftReal *idata, hipfftComplex *odata)
{
    return execute_plan(__func__, plan, idata, odata, HIPFFT_FORWARD);
}

hipfftResult hipfftExecC2R(hipfftHandle plan, hipfftComplex *idata, hipfftReal *odata)
{
    return execute_plan(__func__, plan, idata, odata, HIPFFT_BACKWARD);
}

hipfftResult hipfftExecZ2Z(hipfftHandle plan, hipfftDoubleComplex *idata,
                           hipfftDoubleComplex *odata, int direction)
{
    return execute_plan(__func__, plan, idata, odata, direction);
}

hipfftResult hipfftExecD2Z(hipfftHandle plan, hipfftDoubleReal *idata, hipfftDoubleComplex *odata)
{
    return execute_plan(__func__, plan, idata, odata, HIPFFT_FORWARD);
}

hipfftResult hipfftExecZ2D(hipfftHandle plan, hipfftDoubleComplex *idata, hipfftDoubleReal *odata)
{
    return execute_plan(__func__, plan, idata, odata, HIPFFT_BACKWARD);
}

hipfftResult hipfftXtExec(hipfftHandle plan, void *input, void *output, int direction)
{
    struct plan *found;
    PASS_ON(find_plan(plan, &found));
    if (!found->transforms[0])
        return HIPFFT_INTERNAL_ERROR;
    enum kind kind = found->transforms[0]->problem.kind;
    if (kind != COMPLEX_TO_COMPLEX)
        direction = kind == REAL_TO_COMPLEX ? HIPFFT_FORWARD : HIPFFT_BACKWARD;
    if (direction != HIPFFT_FORWARD && direction != HIPFFT_BACKWARD)
        return HIPFFT_INTERNAL_ERROR;
    return execute_plan(__func__, plan, input, output, direction);
}

/* ---- The rest ---- */

hipfftResult hipfftGetVersion(int *version)
{
    enum { PLACE = 100 };
    if (!version)
        return HIPFFT_INVALID_VALUE;
    *version = (rocfft_version_major * PLACE + rocfft_version_minor) * PLACE + rocfft_version_patch;
    return HIPFFT_SUCCESS;
}

hipfftResult hipfftGetProperty(hipfftLibraryPropertyType type, int *value)
{
    static const int values[] = {[HIPFFT_MAJOR_VERSION] = rocfft_version_major,
                                 [HIPFFT_MINOR_VERSION] = rocfft_version_minor,
                                 [HIPFFT_PATCH_LEVEL] = rocfft_version_patch};
    if ((size_t)type >= COUNT_OF(values))
        return HIPFFT_INVALID_TYPE;
    if (!value)
        return HIPFFT_INVALID_VALUE;
    *value = values[type];
    return HIPFFT_SUCCESS;
}

#define REFUSE(name) DEFINE_UNSUPPORTED(hipfftResult, HIPFFT_NOT_SUPPORTED, name)
ROSEHIP_HIPFFT_UNSUPPORTED(REFUSE)
