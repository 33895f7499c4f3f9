/* cuRAND's host API. rocRAND's statuses have the same values. The order of the numbers, and what a
 * new seed keeps, are those of NVIDIA's library: tests/cuda/curand.cu holds numbers that it gave.
 */
#include "libraries/curand/sobol.h"
#include "libraries/curand/step.h"
#include "libraries/rand/discrete.h"

#include <stdlib.h>

enum { MOST_LAMBDA = 400000 };

struct generator {
    struct object object;
    enum algorithm algorithm;
    enum place place;
    hipStream_t stream;
    bool is_legacy;
    bool is_wide, is_scrambled; /* these three are Sobol's */
    uint32_t dimensions;
    /* The offset grows by one for each group that has been finished. A start takes it for a count
     * of groups, but Philox's for one of numbers. */
    uint64_t seed, offset;
    bool is_started;

    struct buffer *states;
    uint32_t next_engine;
    uint32_t used; /* numbers of the next group, with Philox */
    struct poisson_tables poisson;
};

static void finish(void *object)
{
    struct generator *generator = object;
    object_release(generator->states);
    poisson_tables_clear(&generator->poisson);
}

static const struct object_kind generator_kind = {sizeof(struct generator), finish};

/* Declares `generator`, or returns. */
#define FIND_GENERATOR(handle)                                                                     \
    struct generator *generator = object_find(&generator_kind, handle);                            \
    if (!generator)                                                                                \
    return CURAND_STATUS_NOT_INITIALIZED

static curandStatus_t status_of(rocrand_status status)
{
    return status == ROCRAND_STATUS_INTERNAL_ERROR ? CURAND_STATUS_INTERNAL_ERROR
                                                   : (curandStatus_t)status;
}

/* ---- Making generators ---- */

static curandStatus_t refuse(const char *name)
{
    library_refuse(name, NULL);
    return CURAND_STATUS_TYPE_ERROR;
}

static curandStatus_t create(curandGenerator_t *out_handle, curandRngType_t type, enum place place)
{
    enum algorithm algorithm;
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW: algorithm = XORWOW; break;
    case CURAND_RNG_PSEUDO_MRG32K3A: algorithm = MRG32K3A; break;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: algorithm = PHILOX; break;
    case CURAND_RNG_PSEUDO_MTGP32: return refuse("The generator MTGP32");
    case CURAND_RNG_PSEUDO_MT19937: return refuse("The generator MT19937");
    case CURAND_RNG_QUASI_DEFAULT ... CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: algorithm = SOBOL; break;
    default: return CURAND_STATUS_TYPE_ERROR;
    }
    if (!out_handle)
        return CURAND_STATUS_NOT_INITIALIZED;
    struct generator *generator = object_open(&generator_kind);
    if (!generator)
        return CURAND_STATUS_ALLOCATION_FAILED;
    generator->algorithm = algorithm;
    generator->place = place;
    generator->is_wide = type >= CURAND_RNG_QUASI_SOBOL64;
    generator->is_scrambled =
        type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    generator->dimensions = 1;
    *out_handle = generator->object.handle;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *out_handle, curandRngType_t type)
{
    return create(out_handle, type, ON_DEVICE);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *out_handle, curandRngType_t type)
{
    return create(out_handle, type, ON_HOST_AT_ONCE);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t handle)
{
    return object_close(&generator_kind, handle) ? CURAND_STATUS_SUCCESS
                                                 : CURAND_STATUS_NOT_INITIALIZED;
}

/* ---- Settings ---- */

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t handle, unsigned long long seed)
{
    FIND_GENERATOR(handle);
    if (generator->algorithm == SOBOL)
        return CURAND_STATUS_TYPE_ERROR;
    generator->is_started &= seed == generator->seed;
    generator->seed = seed;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t handle, unsigned long long offset)
{
    FIND_GENERATOR(handle);
    generator->is_started &= generator->algorithm == SOBOL;
    generator->offset = offset;
    return CURAND_STATUS_SUCCESS;
}

/* The seeded and the dynamic orderings promise no numbers, and give the default's. */
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t handle, curandOrdering_t order)
{
    FIND_GENERATOR(handle);
    if (generator->algorithm == SOBOL)
        return order == CURAND_ORDERING_QUASI_DEFAULT ? CURAND_STATUS_SUCCESS
                                                      : CURAND_STATUS_OUT_OF_RANGE;
    if (order < CURAND_ORDERING_PSEUDO_BEST || order > CURAND_ORDERING_PSEUDO_DYNAMIC)
        return CURAND_STATUS_OUT_OF_RANGE;
    bool is_legacy = order == CURAND_ORDERING_PSEUDO_LEGACY;
    generator->is_started &= is_legacy == generator->is_legacy;
    generator->is_legacy = is_legacy;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t handle,
                                                       unsigned int dimensions)
{
    FIND_GENERATOR(handle);
    if (generator->algorithm != SOBOL)
        return CURAND_STATUS_TYPE_ERROR;
    if (dimensions < 1 || dimensions > SOBOL_DIMENSIONS)
        return CURAND_STATUS_OUT_OF_RANGE;
    generator->is_started &= dimensions == generator->dimensions;
    generator->dimensions = dimensions;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t handle, cudaStream_t stream)
{
    FIND_GENERATOR(handle);
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

/* ---- The order of the numbers ---- */

static uint32_t engines_of(const struct generator *generator)
{
    bool is_as_xorwow = generator->algorithm == MRG32K3A && generator->is_legacy;
    return most_engines(is_as_xorwow ? XORWOW : generator->algorithm);
}

static struct work work_for(const struct generator *generator, unsigned kind)
{
    return (struct work){.place = generator->place,
                         .stream = generator->stream,
                         .algorithm = generator->algorithm,
                         .kind = kind,
                         .has_few_threads = generator->algorithm == XORWOW,
                         .states = generator->states,
                         .step.states = generator->states->address,
                         .step.engines = engines_of(generator),
                         .step.key = generator->seed};
}

static curandStatus_t start_sobol(struct generator *generator)
{
    curandDirectionVectors64_t *vectors = sobol_directions(generator->dimensions);
    object_release(generator->states);
    generator->states = vectors ? buffer_create(generator->place, generator->stream,
                                                generator->dimensions * sizeof *vectors, vectors)
                                : NULL;
    free(vectors);
    generator->is_started = generator->states != NULL;
    return generator->is_started ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

static curandStatus_t start(struct generator *generator)
{
    if (generator->algorithm == SOBOL)
        return start_sobol(generator);
    uint32_t engines = most_engines(generator->algorithm);
    if (!generator->states)
        generator->states =
            buffer_create(generator->place, generator->stream,
                          sizeof(uint32_t) * engines * state_words(generator->algorithm), NULL);
    if (!generator->states)
        return CURAND_STATUS_ALLOCATION_FAILED;
    struct work work = work_for(generator, SEEDING);
    struct step *step = &work.step;
    unsigned numbers = group_numbers(generator->algorithm, BITS);
    uint64_t groups = generator->offset / numbers, rounds = groups / step->engines;
    if (generator->algorithm == XORWOW) {
        step->origin.xorwow = __curand_xorwow_seed(generator->seed);
        __rosehip_xorwow_skip(&step->origin.xorwow, rounds);
    } else if (generator->algorithm == MRG32K3A) {
        step->origin.mrg = __curand_mrg_seed(generator->seed);
        __rosehip_mrg_skip(&step->origin.mrg, rounds);
    }
    step->counter = rounds;
    step->threads = step->engines;
    step->first_engine = generator->next_engine = groups % step->engines;
    generator->used = generator->offset % numbers;
    PASS_ON(status_of(submit(&work)));
    generator->is_started = true;
    return CURAND_STATUS_SUCCESS;
}

static void finish_groups(struct generator *generator, uint64_t groups)
{
    generator->next_engine = (generator->next_engine + groups) % engines_of(generator);
    generator->offset += groups;
}

static curandStatus_t fill_part(struct generator *generator, struct work work, size_t count)
{
    work.step.first_engine = generator->next_engine;
    work.step.threads = work.step.groups = 1;
    work.step.used = generator->used;
    work.step.partial_bytes = count * number_bytes(work.kind);
    PASS_ON(status_of(submit(&work)));
    finish_groups(generator, (generator->used + count) / PHILOX_GROUP);
    generator->used = (generator->used + count) % PHILOX_GROUP;
    return CURAND_STATUS_SUCCESS;
}

/* One step for the engines up to the last, and one for those from the first on. */
static curandStatus_t fill_groups(struct generator *generator, struct work work, size_t groups)
{
    struct step *step = &work.step;
    size_t size = (size_t)group_numbers(work.algorithm, work.kind) * number_bytes(work.kind);
    size_t engines = least_of(groups, step->engines);
    for (size_t done = 0; done < engines; done += step->threads) {
        step->first_engine = (generator->next_engine + done) % step->engines;
        step->threads = least_of(engines - done, step->engines - step->first_engine);
        step->groups = groups - done;
        PASS_ON(status_of(submit(&work)));
        step->output += step->threads * size;
    }
    finish_groups(generator, groups);
    return CURAND_STATUS_SUCCESS;
}

static curandStatus_t fill_points(struct generator *generator, struct work work, size_t points)
{
    work.step.threads = least_of(points, SOBOL_STRIDE);
    work.step.groups = points;
    work.step.counter = generator->offset;
    work.step.dimensions = generator->dimensions;
    work.step.is_wide = generator->is_wide;
    work.step.is_scrambled = generator->is_scrambled;
    generator->offset += points;
    return points ? status_of(submit(&work)) : CURAND_STATUS_SUCCESS;
}

static curandStatus_t fill(curandGenerator_t handle, enum kind kind, void *output, size_t count,
                           size_t size, struct parameters parameters)
{
    FIND_GENERATOR(handle);
    size_t numbers = group_numbers(generator->algorithm, kind);
    if (kind == BITS && generator->is_wide != (size == sizeof(uint64_t)))
        return CURAND_STATUS_TYPE_ERROR;
    if (generator->algorithm == SOBOL ? count % generator->dimensions
                                      : is_normal(kind) && count % 2)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (count > PTRDIFF_MAX / size || (uintptr_t)output % size || (count && !output))
        return CURAND_STATUS_OUT_OF_RANGE;
    if (!generator->is_started)
        PASS_ON(start(generator));
    struct work work = work_for(generator, kind);
    work.step.parameters = parameters;
    work.step.output = output;
    if (kind == POISSON)
        PASS_ON(status_of(poisson_tables_lend(&generator->poisson, &work)));
    if (generator->algorithm == SOBOL)
        return fill_points(generator, work, count / generator->dimensions);
    size_t head = generator->used ? least_of(count, PHILOX_GROUP - generator->used) : 0;
    size_t groups = (count - head) / numbers, tail = (count - head) % numbers;
    if (head)
        PASS_ON(fill_part(generator, work, head));
    work.step.output += head * size;
    PASS_ON(fill_groups(generator, work, groups));
    work.step.output += groups * numbers * size;
    return tail ? fill_part(generator, work, tail) : CURAND_STATUS_SUCCESS;
}

/* ---- Numbers ---- */

curandStatus_t curandGenerateSeeds(curandGenerator_t handle)
{
    FIND_GENERATOR(handle);
    return start(generator);
}

#define DEFINE_PLAIN(name, Number, kind)                                                           \
    curandStatus_t name(curandGenerator_t generator, Number *output, size_t n)                     \
    {                                                                                              \
        return fill(generator, kind, output, n, sizeof *output, (struct parameters){0});           \
    }
DEFINE_PLAIN(curandGenerate, unsigned int, BITS)
DEFINE_PLAIN(curandGenerateLongLong, unsigned long long, BITS)
DEFINE_PLAIN(curandGenerateUniform, float, UNIFORM_FLOAT)
DEFINE_PLAIN(curandGenerateUniformDouble, double, UNIFORM_DOUBLE)

#define DEFINE_NORMAL(name, Real, kind, is_log)                                                    \
    curandStatus_t name(curandGenerator_t generator, Real *output, size_t n, Real mean,            \
                        Real stddev)                                                               \
    {                                                                                              \
        return fill(generator, kind, output, n, sizeof *output,                                    \
                    (struct parameters){mean, stddev, .is_log_normal = is_log});                   \
    }
DEFINE_NORMAL(curandGenerateNormal, float, NORMAL_FLOAT, false)
DEFINE_NORMAL(curandGenerateNormalDouble, double, NORMAL_DOUBLE, false)
DEFINE_NORMAL(curandGenerateLogNormal, float, NORMAL_FLOAT, true)
DEFINE_NORMAL(curandGenerateLogNormalDouble, double, NORMAL_DOUBLE, true)

static bool is_lambda(double lambda)
{
    return lambda > 0 && lambda <= MOST_LAMBDA;
}

curandStatus_t curandGeneratePoisson(curandGenerator_t handle, unsigned int *output, size_t n,
                                     double lambda)
{
    FIND_GENERATOR(handle);
    if (!is_lambda(lambda))
        return CURAND_STATUS_OUT_OF_RANGE;
    return fill(handle, POISSON, output, n, sizeof *output, (struct parameters){.mean = lambda});
}

_Static_assert(offsetof(struct curandDiscreteDistribution_st, __probability) ==
                   offsetof(struct rocrand_discrete_distribution_st, probability),
               "cuRAND's is the start of rocRAND's");

curandStatus_t curandCreatePoissonDistribution(double lambda, curandDiscreteDistribution_t *out)
{
    if (!out)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!is_lambda(lambda))
        return CURAND_STATUS_OUT_OF_RANGE;
    return status_of(
        rocrand_create_poisson_distribution(lambda, (rocrand_discrete_distribution *)out));
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution)
{
    return rocrand_destroy_discrete_distribution((rocrand_discrete_distribution)distribution)
               ? CURAND_STATUS_NOT_INITIALIZED
               : CURAND_STATUS_SUCCESS;
}

/* ---- The version ---- */

curandStatus_t curandGetVersion(int *out_version)
{
    if (!out_version)
        return CURAND_STATUS_OUT_OF_RANGE;
    *out_version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *out_value)
{
    return tell_version_part(type, out_value, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH)
               ? CURAND_STATUS_SUCCESS
               : CURAND_STATUS_OUT_OF_RANGE;
}
