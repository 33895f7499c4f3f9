// Accesses that an AMD chip makes and NVIDIA's does not, or not directly.
// devices: nvidia
// flags: -Wno-vla-cxx-extension
#include "check.h"

#include <cfloat>
#include <hip/hip_runtime.h>

namespace
{

constexpr unsigned kThreads = 64, kRoom = 1 << 14;
unsigned *out;
unsigned char *bytes;

void finish()
{
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
}

void number_bytes()
{
    for (unsigned i = 0; i < kRoom; i++)
        bytes[i] = i * 7 + i / 256;
}

template <typename T> __global__ void copy_records(unsigned char *records, unsigned stride)
{
    __shared__ unsigned char staged[kThreads * 48];
    const unsigned at = threadIdx.x * stride;
    *reinterpret_cast<T *>(staged + at) = *reinterpret_cast<T *>(records + at);
    __syncthreads();
    const unsigned other = (threadIdx.x ^ 1) * stride;
    *reinterpret_cast<T *>(records + kRoom / 2 + at) = *reinterpret_cast<T *>(staged + other);
}

template <typename T> void test_odd_addresses()
{
    for (const unsigned stride : {sizeof(T), sizeof(T) + 1, sizeof(T) + 4}) {
        number_bytes();
        copy_records<T><<<1, kThreads>>>(bytes, stride);
        finish();
        for (size_t t = 0; t < kThreads; t++)
            CHECK(!memcmp(bytes + kRoom / 2 + t * stride, bytes + (t ^ 1) * stride, sizeof(T)));
    }
}

__global__ void add_windows(unsigned *result, const unsigned *words)
{
    const uint4 window = *reinterpret_cast<const uint4 *>(words + threadIdx.x);
    result[threadIdx.x] = window.x + window.y + window.z + window.w;
}

void test_vectors_at_any_word()
{
    for (unsigned i = 0; i < kThreads + 3; i++)
        out[kThreads + i] = i;
    add_windows<<<1, kThreads>>>(out, out + kThreads);
    finish();
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], 4 * t + 6);
}

__global__ void sum_arrays(unsigned *result, unsigned rounds)
{
    unsigned sum = 0;
    for (unsigned round = 0; round < rounds; round++) {
        const unsigned count = threadIdx.x % 7 + round % 50 * 30 + 1;
        unsigned cells[count];
        for (unsigned i = 0; i < count; i++)
            cells[i] = i + round;
        __syncthreads();
        sum += cells[round * 5 % count];
    }
    result[threadIdx.x] = sum;
}

void test_arrays_of_run_time_size()
{
    constexpr unsigned rounds = 200;
    sum_arrays<<<1, kThreads>>>(out, rounds);
    finish();
    for (unsigned t = 0; t < kThreads; t++) {
        unsigned sum = 0;
        for (unsigned round = 0; round < rounds; round++)
            sum += round * 5 % (t % 7 + round % 50 * 30 + 1) + round;
        CHECK_EQ(out[t], sum);
    }
}

using SharedWord = __attribute__((address_space(3))) unsigned;

__global__ void through_integers(unsigned *result, unsigned huge)
{
    __shared__ unsigned cells[kThreads];
    const unsigned t = threadIdx.x;
    cells[result[t] + huge] = t;
    __syncthreads();
    const volatile unsigned flat = reinterpret_cast<size_t>(cells);
    const unsigned own = size_t((SharedWord *)cells);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    result[t] =
        *(SharedWord *)size_t(flat + 4 * (t ^ 1)) + 100 * *(SharedWord *)size_t(own + 4 * t);
}

void test_shared_addresses_as_integers()
{
    for (unsigned t = 0; t < kThreads; t++)
        out[t] = 0x7ffffff0U + t;
    through_integers<<<1, kThreads>>>(out, -0x7ffffff0U);
    finish();
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], (t ^ 1) + 100 * t);
}

__global__ void flip_signs(unsigned *result, const float *cells)
{
    result[threadIdx.x] = __float_as_uint(cells[threadIdx.x]) ^ 0x80000000;
}

void test_integers_kept_in_floats()
{
    for (unsigned t = 0; t < kThreads; t++)
        out[kThreads + t] = -t;
    flip_signs<<<1, kThreads>>>(out, reinterpret_cast<float *>(out + kThreads));
    finish();
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], -t ^ 0x80000000);
}

__global__ void wrap_round(unsigned *result, unsigned count, int64_t long_count)
{
    result[threadIdx.x] = threadIdx.x % count + 100 * (-int64_t(threadIdx.x) % long_count);
}

void test_remainders_of_zero()
{
    wrap_round<<<1, kThreads>>>(out, 0, 0);
    finish();
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], t - 100 * t);
}

__device__ __noinline__ unsigned look(const unsigned *cell)
{
    return cell ? *cell : 9;
}

__global__ void choose_or_not(unsigned *result)
{
    __shared__ unsigned cells[kThreads];
    unsigned own[] = {1, 2, 3, 4};
    const unsigned t = threadIdx.x;
    cells[t] = t;
    unsigned *chosen[] = {t & 1 ? &cells[t] : nullptr, t & 2 ? &own[t % 4] : nullptr};
    for (unsigned *cell : chosen)
        if (cell)
            ++*cell;
    result[t] = look(chosen[0]) * 10 + look(chosen[1]);
}

void test_null_beside_shared_and_local_pointers()
{
    choose_or_not<<<1, kThreads>>>(out);
    finish();
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], (t & 1 ? t + 1 : 9) * 10 + (t & 2 ? t % 4 + 2 : 9));
}

template <unsigned Alignment, unsigned Count> __global__ void align_shared(unsigned *result)
{
    alignas(Alignment) __shared__ unsigned cells[Count];
    extern __shared__ unsigned char dynamic[];
    for (unsigned i = threadIdx.x; i < Count; i += blockDim.x)
        cells[i] = i;
    dynamic[threadIdx.x] = 1;
    __syncthreads();
    const volatile size_t address = reinterpret_cast<size_t>(cells);
    result[threadIdx.x] = cells[Count - 1 - threadIdx.x] + cells[threadIdx.x] +
                          dynamic[threadIdx.x ^ 1] + address % Alignment;
}

template <unsigned Alignment, unsigned Count> void test_aligned_shared_memory()
{
    align_shared<Alignment, Count><<<1, kThreads, kThreads + 1>>>(out);
    finish();
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], Count);
}

__global__ void add_atomically(float *sums, const float *terms)
{
    atomicAdd(sums + blockIdx.x, terms[blockIdx.x]);
}

void test_atomic_sums_keep_denormals()
{
    auto *sums = reinterpret_cast<float *>(out), *terms = sums + 3;
    const float given[] = {0, FLT_TRUE_MIN, FLT_TRUE_MIN, FLT_TRUE_MIN, 0, 1};
    memcpy(sums, given, sizeof given);
    add_atomically<<<3, kThreads>>>(sums, terms);
    finish();
    CHECK(sums[0] == kThreads * FLT_TRUE_MIN && sums[1] == FLT_TRUE_MIN && sums[2] == kThreads);
}

__global__ void update_for_the_system(_Float16 *sum, unsigned char *bits)
{
    __hip_atomic_fetch_add(sum, _Float16(1), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
    __hip_atomic_fetch_or(bits, 1 << threadIdx.x % 7, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
}

void test_narrow_updates_for_the_system()
{
    out[0] = 0;
    update_for_the_system<<<1, kThreads>>>(reinterpret_cast<_Float16 *>(out),
                                           reinterpret_cast<unsigned char *>(out) + 3);
    finish();
    CHECK_EQ(out[0], 0x7f005400);
}

template <class Real, class Part> __global__ void store_low_bits(Part *low, Real x)
{
    Real square = x * x;
    __builtin_memcpy(low, &square, sizeof *low);
}

// NVIDIA's compiler converts the number, if a store takes these bits straight from its register.
template <class Real, class Part> void test_low_bits_of_a_float()
{
    const Real x = 2.7, square = x * x;
    store_low_bits<<<1, 1>>>(reinterpret_cast<Part *>(out), x);
    finish();
    CHECK(!memcmp(out, &square, sizeof(Part)));
}

} // namespace

int main()
{
    CHECK_HIP(hipMallocManaged(&out, kRoom));
    CHECK_HIP(hipMallocManaged(&bytes, kRoom));
    test_odd_addresses<short>();
    test_odd_addresses<double>();
    test_odd_addresses<float4>();
    test_odd_addresses<double4>();
    test_vectors_at_any_word();
    test_arrays_of_run_time_size();
    test_shared_addresses_as_integers();
    test_integers_kept_in_floats();
    test_remainders_of_zero();
    test_null_beside_shared_and_local_pointers();
    test_aligned_shared_memory<512, 15000>();
    test_aligned_shared_memory<8192, 100>();
    test_atomic_sums_keep_denormals();
    test_narrow_updates_for_the_system();
    test_low_bits_of_a_float<double, int>();
    test_low_bits_of_a_float<double, char>();
    test_low_bits_of_a_float<float, short>();
    test_low_bits_of_a_float<_Float16, char>();
    return check_status();
}
