// Addresses that the chip takes as they come: odd ones, and 32-bit ones that wrap or are numbers.
#include "check.h"

#include <hip/hip_runtime.h>

#include <cstdint>

constexpr int threads = 64, bytes = 1024;

using shared_int = __attribute__((address_space(3))) int;
using private_int = __attribute__((address_space(5))) int;

template <class T> static T *managed(size_t count)
{
    T *values;
    CHECK_HIP(hipMallocManaged(&values, count * sizeof(T)));
    return values;
}

__host__ __device__ unsigned char byte_at(int place)
{
    return (unsigned char)(place * 37 + 11);
}

// From global memory, and from a shared table that is small enough for registers.
template <class T> __global__ void read_anywhere(T *out, const unsigned char *in, const int *places)
{
    __shared__ alignas(8) unsigned char table[threads];
    int t = threadIdx.x;
    table[t] = in[t];
    __syncthreads();
    out[t] = *reinterpret_cast<const T *>(in + places[t]);
    out[threads + t] = *reinterpret_cast<const T *>(table + places[t]);
}

template <class T> static void check_odd_loads()
{
    T *out = managed<T>(2 * threads);
    auto *in = managed<unsigned char>(bytes);
    int *places = managed<int>(threads);
    for (int i = 0; i < bytes; i++)
        in[i] = byte_at(i);
    for (int t = 0; t < threads; t++)
        places[t] = t * 7 % int(threads - sizeof(T));
    read_anywhere<<<1, threads>>>(out, in, places);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < 2 * threads; i++)
        CHECK(!memcmp(&out[i], in + places[i % threads], sizeof(T)));
}

// Each index is the thread's own number, as the sum of two large terms.
__global__ void wrap(int *out, const unsigned *positions, unsigned first, unsigned shift, int which)
{
    __shared__ int loaded[threads], counted[threads], chosen[2][threads];
    int local[threads];
    unsigned t = threadIdx.x;
    for (int i = 0; i < threads; i++)
        local[i] = i * which;
    loaded[positions[t] + shift] = int(t);
    counted[(first + t) + shift] = int(t);
    if (t % 2 == unsigned(which))
        chosen[0][positions[t] + shift] = int(t);
    else
        chosen[1][positions[t] + shift] = int(t);
    __syncthreads();
    out[t] = loaded[t ^ 1] + counted[t ^ 1] + chosen[t % 2][t ^ 1] + local[positions[t] + shift] +
             loaded[first + shift];
}

static void check_wrapping()
{
    int *out = managed<int>(threads);
    auto *positions = managed<unsigned>(threads);
    for (unsigned first : {5U, 0x3ffffff0U, 0x7ffffff9U, 0x80000000U, 0xfffffff5U}) {
        for (int t = 0; t < threads; t++)
            positions[t] = first + t;
        wrap<<<1, threads>>>(out, positions, first, -first, 1);
        CHECK_HIP(hipDeviceSynchronize());
        for (int t = 0; t < threads; t++)
            CHECK_EQ(out[t], 3 * (t ^ 1) + t);
    }
}

enum Trip { WHOLE, SIXTEEN_BITS, FROM_FLAT, THROUGH_MEMORY, PRIVATE, NULL_STAYS, TRIPS };

// NOLINTBEGIN(performance-no-int-to-ptr): the subject
__global__ void travel(int *out, unsigned *numbers, int zero)
{
    __shared__ int staged[threads];
    __shared__ shared_int *pointers[threads];
    unsigned t = threadIdx.x, mirror = threads - 1 - t;
    staged[t] = 3 * int(t);
    pointers[t] = t % 2 ? (shared_int *)&staged[t] : nullptr;
    numbers[t] = unsigned(uintptr_t(&staged[t]));
    int local[4] = {1, 2, 3, 3 * int(mirror)};
    numbers[threads + t] = unsigned(uintptr_t((private_int *)local));
    __syncthreads();

    auto base = unsigned(uintptr_t((shared_int *)staged));
    out[WHOLE * threads + t] = *(shared_int *)uintptr_t(base + 4 * mirror);
    out[SIXTEEN_BITS * threads + t] = *(shared_int *)uintptr_t(uint16_t(base + 4 * mirror + zero));
    out[FROM_FLAT * threads + t] = *(shared_int *)uintptr_t(numbers[mirror]);
    out[THROUGH_MEMORY * threads + t] = pointers[mirror | 1][int(mirror % 2) - 1];
    out[PRIVATE * threads + t] = ((private_int *)uintptr_t(numbers[threads + t + zero]))[3];
    out[NULL_STAYS * threads + t] = (int *)pointers[mirror & ~1U] ? -1 : 3 * int(mirror);
}

// With no static variable, dynamic shared memory starts at 0.
__global__ void from_literal(int *out)
{
    extern __shared__ int dynamic[];
    dynamic[threadIdx.x] = 3 * int(threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = *(shared_int *)uintptr_t(4 * (threads - 1 - threadIdx.x));
}
// NOLINTEND(performance-no-int-to-ptr)

static void check_numbers()
{
    int *out = managed<int>(TRIPS * threads);
    travel<<<1, threads>>>(out, managed<unsigned>(2 * threads), 0);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < TRIPS * threads; i++)
        CHECK_MSG(out[i] == 3 * (threads - 1 - i % threads), "trip %d, thread %d: %d", i / threads,
                  i % threads, out[i]);

    from_literal<<<1, threads, threads * sizeof(int)>>>(out);
    CHECK_HIP(hipDeviceSynchronize());
    for (int t = 0; t < threads; t++)
        CHECK_EQ(out[t], 3 * (threads - 1 - t));
}

int main()
{
    check_odd_loads<uint16_t>();
    check_odd_loads<uint32_t>();
    check_odd_loads<uint64_t>();
    check_wrapping();
    check_numbers();
    return check_status();
}
