// cuRAND's numbers are NVIDIA's: the digests and sums here are those of its library and its
// headers, which pass this too. Integers and uniform numbers are equal bit for bit.

// flags: -lcurand
#include "cuda_check.h"

#include <curand_kernel.h>

#include <initializer_list>

struct record {
    unsigned digest; /* of what is exact */
    double sum;      /* of the rest, with weights that tell their order */
    int count;

    __host__ __device__ void exact(unsigned word) { digest = (digest ^ word) * 16777619U + 1; }
    template <class T> __host__ __device__ void exact(T number)
    {
        unsigned words[sizeof number / 4];
        memcpy(words, &number, sizeof number);
        for (unsigned word : words)
            exact(word);
    }
    __host__ __device__ void near(double number) { sum += number * (count++ % 5 + 1); }
};

static void expect(const char *what, record got, unsigned digest, double sum)
{
    CHECK_MSG(got.digest == digest && fabs(got.sum - sum) < 0.02, "%s gives %#x, %.3f", what,
              got.digest, got.sum);
}

/* ---- The host API ---- */

/* Calls of odd sizes that go round the engines, and each way of starting again. */
static record run_generator(curandGenerator_t generator, void *room)
{
    record all = {};
    auto *words = (unsigned *)room;
    auto *floats = (float *)room;
    auto *doubles = (double *)room;
    auto bits = [&](int count) {
        CHECK_CUDA(curandGenerate(generator, words, count));
        CHECK_KERNELS();
        for (int i = 0; i < count; i++)
            all.exact(words[i]);
    };
    bits(3);
    CHECK_CUDA(curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcdefULL));
    CHECK_CUDA(curandSetGeneratorOffset(generator, 0x500003fffdULL));
    for (int count : {2, 5, 270001}) {
        CHECK_CUDA(curandGenerateUniformDouble(generator, doubles, count));
        CHECK_KERNELS();
        for (int i = 0; i < count; i++)
            all.exact(doubles[i]);
        CHECK_CUDA(curandGenerateUniform(generator, floats, count + 1));
        CHECK_KERNELS();
        for (int i = 0; i <= count; i++)
            all.exact(floats[i]);
    }
    for (int kind = 0, count = 202; kind < 4; kind++) {
        CHECK_CUDA(kind == 0   ? curandGenerateNormal(generator, floats, count, 1, 2)
                   : kind == 1 ? curandGenerateLogNormal(generator, floats, count, 0.25f, 0.5f)
                   : kind == 2
                       ? curandGenerateNormalDouble(generator, doubles, count, -1, 3)
                       : curandGenerateLogNormalDouble(generator, doubles, count, 0.5, 0.25));
        CHECK_KERNELS();
        for (int i = 0; i < count; i++)
            all.near(kind < 2 ? floats[i] : doubles[i]);
    }
    bits(7);
    CHECK_CUDA(curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcdefULL));
    bits(7);
    CHECK_CUDA(curandSetPseudoRandomGeneratorSeed(generator, 5));
    bits(7);
    CHECK_CUDA(curandGenerateSeeds(generator));
    bits(7);
    return all;
}

static void check_poisson_counts(const unsigned *counts, int size, double lambda)
{
    double mean = 0, variance = 0;
    CHECK_KERNELS();
    for (int i = 0; i < size; i++) {
        mean += double(counts[i]) / size;
        variance += (counts[i] - lambda) * (counts[i] - lambda) / size;
    }
    CHECK_NEAR(mean, lambda, 5 * sqrt(lambda / size));
    CHECK_NEAR(variance / lambda, 1, 0.15);
}

static void test_host_api(void *room)
{
    const struct {
        const char *name;
        curandRngType_t type;
        curandOrdering_t order;
        unsigned digest;
        double sum;
    } cases[] = {
        {"XORWOW", CURAND_RNG_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_DEFAULT, 0xd67b46cc, 1929.349},
        {"MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_DEFAULT, 0xe1e5767a,
         2133.037},
        {"legacy MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_LEGACY, 0x047815fd,
         1681.207},
        {"Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_ORDERING_PSEUDO_BEST, 0x477aaf48,
         2022.002},
    };
    curandGenerator_t generator;
    for (auto &one : cases) {
        for (auto create : {curandCreateGenerator, curandCreateGeneratorHost}) {
            CHECK_CUDA(create(&generator, one.type));
            CHECK_CUDA(curandSetGeneratorOrdering(generator, one.order));
            expect(one.name, run_generator(generator, room), one.digest, one.sum);
            CHECK_CUDA(curandDestroyGenerator(generator));
        }
    }

    CHECK_CUDA(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW));
    for (double lambda : {3.5, 90000.0}) {
        CHECK_CUDA(curandGeneratePoisson(generator, (unsigned *)room, 9000, lambda));
        check_poisson_counts((unsigned *)room, 9000, lambda);
    }
    CHECK_EQ(curandGenerateNormal(generator, (float *)room, 3, 0, 1),
             CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    CHECK_EQ(curandGeneratePoisson(generator, (unsigned *)room, 4, 0), CURAND_STATUS_OUT_OF_RANGE);
    CHECK_EQ(curandGenerateLongLong(generator, (unsigned long long *)room, 4),
             CURAND_STATUS_TYPE_ERROR);
    CHECK_EQ(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT),
             CURAND_STATUS_OUT_OF_RANGE);
    CHECK_EQ(curandGenerate(nullptr, (unsigned *)room, 4), CURAND_STATUS_NOT_INITIALIZED);
    CHECK_CUDA(curandDestroyGenerator(generator));
}

static record run_sobol(curandGenerator_t generator, bool is_wide, void *room)
{
    const int dimensions = 37, count = 3 * dimensions;
    record all = {};
    CHECK_CUDA(curandSetQuasiRandomGeneratorDimensions(generator, dimensions));
    CHECK_CUDA(curandSetGeneratorOffset(generator, is_wide ? 0x123456789abcdeULL : 0x12345678));
    CHECK_EQ(curandGenerateUniform(generator, (float *)room, 1), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    for (int kind = 0; kind < 4; kind++) {
        CHECK_CUDA(kind == 1   ? curandGenerateUniformDouble(generator, (double *)room, count)
                   : kind == 2 ? curandGenerateNormal(generator, (float *)room, count, 1, 2)
                   : kind == 3
                       ? curandGenerateLogNormalDouble(generator, (double *)room, count, 1, 0.5)
                   : is_wide ? curandGenerateLongLong(generator, (unsigned long long *)room, count)
                             : curandGenerate(generator, (unsigned *)room, count));
        CHECK_KERNELS();
        for (int i = 0; i < count; i++) {
            if (kind >= 2)
                all.near(kind == 2 ? ((float *)room)[i] : ((double *)room)[i]);
            else if (kind == 1 || is_wide)
                all.exact(((unsigned long long *)room)[i]);
            else
                all.exact(((unsigned *)room)[i]);
        }
    }
    return all;
}

static void test_sobol(void *room)
{
    curandGenerator_t generator;
    for (auto create : {curandCreateGenerator, curandCreateGeneratorHost}) {
        CHECK_CUDA(create(&generator, CURAND_RNG_QUASI_DEFAULT));
        expect("Sobol32", run_sobol(generator, false, room), 0xa4a48b5e, 1272.852);
        CHECK_CUDA(create(&generator, CURAND_RNG_QUASI_SOBOL64));
        expect("Sobol64", run_sobol(generator, true, room), 0x22555b2f, 1386.234);
    }

    /* The first dimension is the index in Gray's code, with its bits reversed. */
    CHECK_CUDA(curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32));
    CHECK_CUDA(curandSetGeneratorOffset(generator, 77));
    CHECK_CUDA(curandGenerate(generator, (unsigned *)room, 500000));
    CHECK_KERNELS();
    for (unsigned i = 0, point = 0; i < 500077; point ^= 0x80000000U >> __builtin_ctz(++i))
        REQUIRE(i < 77 || ((unsigned *)room)[i - 77] == point);

    /* Any coordinate of the first points falls once into each cell, and the tables give the same.
     */
    const int dimensions = 500, points = 256;
    unsigned *words = (unsigned *)room, *constants;
    curandDirectionVectors32_t *vectors;
    CHECK_CUDA(curandCreateGenerator(&generator, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32));
    CHECK_CUDA(curandSetQuasiRandomGeneratorDimensions(generator, dimensions));
    CHECK_CUDA(curandGenerate(generator, words, dimensions * points));
    CHECK_CUDA(
        curandGetDirectionVectors32(&vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
    CHECK_CUDA(curandGetScrambleConstants32(&constants));
    CHECK_KERNELS();
    for (int dimension = 0; dimension < dimensions; dimension++, words += points) {
        bool is_taken[points] = {};
        for (int i = 0; i < points; i++)
            REQUIRE((is_taken[words[i] >> 24] ^= true));
        REQUIRE(words[1] == (vectors[dimension][0] ^ constants[dimension]));
    }
}

/* ---- The device API ---- */

template <class State> __device__ void draw_usual(State *state, record &all)
{
    for (int i = 0; i < 3; i++) {
        all.exact(curand(state));
        all.exact(curand_uniform(state));
        all.exact(curand_uniform_double(state));
        all.near(curand_normal(state));
        all.near(curand_normal_double(state));
        all.near(i ? curand_log_normal(state, 0.5f, 0.25f)
                   : curand_log_normal_double(state, 0.5, 0.25));
        skipahead(1000 * i + 1, state);
    }
}

__device__ void draw_more(curandStateXORWOW *, record &) {}

__device__ void draw_more(curandStateMRG32k3a *state, record &)
{
    skipahead_subsequence(77, state);
}

__device__ void draw_more(curandStatePhilox4_32_10 *state, record &all)
{
    all.exact(curand4(state));
    all.exact(curand_uniform4(state));
    all.exact(curand_uniform2_double(state));
    all.near(curand_normal4(state).z);
    all.near(curand_log_normal4(state, 0, 0.5f).w);
    all.exact(curand_poisson4(state, 5000));
}

template <class State> __global__ void draw_pseudo(record *out)
{
    State state;
    record all = {};
    unsigned long long id = threadIdx.x;
    curand_init(id * 0x9e3779b97f4a7c15, id * id * id * 1001, id % 7 << 5 * (id % 12), &state);
    draw_usual(&state, all);
    skipahead_sequence(3, &state);
    draw_more(&state, all);
    all.near(curand_normal2(&state).y);
    all.near(curand_log_normal2_double(&state, 0, 0.5).y);
    all.exact(curand_poisson(&state, threadIdx.x % 3 ? 10 : threadIdx.x % 2 ? 100 : 5000));
    out[threadIdx.x] = all;
}

__global__ void draw_quasi(record *out)
{
    curandDirectionVectors32_t narrow;
    curandDirectionVectors64_t wide;
    for (int i = 0; i < 64; i++) {
        wide[i] = i ? wide[i - 1] ^ wide[i - 1] >> 1 : 1ULL << 63;
        narrow[i % 32] = wide[i % 32] >> 32;
    }
    record all = {};
    curandStateSobol32 plain;
    curand_init(narrow, threadIdx.x * 100, &plain);
    draw_usual(&plain, all);
    all.exact(curand_poisson(&plain, threadIdx.x * 40 + 1));
    curandStateScrambledSobol64 scrambled;
    curand_init(wide, 0x123456789abcdef0, threadIdx.x, &scrambled);
    draw_usual(&scrambled, all);
    out[threadIdx.x] = all;
}

__global__ void draw_counts(unsigned *out, curandDiscreteDistribution_t distribution)
{
    curandState state;
    curand_init(1, threadIdx.x, 0, &state);
    for (int i = threadIdx.x; i < 9000; i += blockDim.x)
        out[i] = curand_discrete(&state, distribution);
}

static void check_kernel(const char *name, void (*kernel)(record *), void *room, unsigned digest,
                         double sum)
{
    const int threads = 32;
    record all = {}, *each = (record *)room;
    kernel<<<1, threads>>>(each);
    CHECK_KERNELS();
    for (int i = 0; i < threads; i++) {
        all.exact(each[i].digest);
        all.near(each[i].sum);
    }
    expect(name, all, digest, sum);
}

static void test_device_api(void *room)
{
    static_assert(sizeof(curandState) == 48 && sizeof(curandStatePhilox4_32_10) == 64, "");
    check_kernel("XORWOW's state", draw_pseudo<curandState>, room, 0x08514d3a, 1378.260);
    check_kernel("MRG32k3a's state", draw_pseudo<curandStateMRG32k3a>, room, 0xce32b8cd, 1471.703);
    check_kernel("Philox's state", draw_pseudo<curandStatePhilox4_32_10>, room, 0x10bdec3c,
                 1619.516);
    check_kernel("Sobol's states", draw_quasi, room, 0x4b04c227, 2716.336);

    curandDiscreteDistribution_t distribution;
    CHECK_CUDA(curandCreatePoissonDistribution(20, &distribution));
    draw_counts<<<1, 32>>>((unsigned *)room, distribution);
    check_poisson_counts((unsigned *)room, 9000, 20);
    CHECK_CUDA(curandDestroyDistribution(distribution));
}

int main()
{
    void *room = managed_array<double>(300000);
    test_host_api(room);
    test_sobol(room);
    test_device_api(room);
    return check_status();
}
