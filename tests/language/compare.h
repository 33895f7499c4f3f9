/* Runs a function of the thread's index on the device and checks each result against the host. */
#ifndef ROSEHIP_TESTS_LANGUAGE_COMPARE_H
#define ROSEHIP_TESTS_LANGUAGE_COMPARE_H

#include <hip/hip_runtime.h>

#include "check.h"

#define BOTH __host__ __device__

using u64 = unsigned long long;

/* By default the last wave is partial at either wave size. */
constexpr unsigned default_count = 1000, default_block = 128;

/* Zeroed memory for both sides. */
template <class T> class Managed
{
  public:
    explicit Managed(size_t count)
    {
        CHECK_HIP(hipMallocManaged(&items_, count * sizeof(T)));
        memset(static_cast<void *>(items_), 0, count * sizeof(T));
    }
    Managed(const Managed &) = delete;
    Managed &operator=(const Managed &) = delete;
    ~Managed() { CHECK_EQ(hipFree(items_), hipSuccess); }
    operator T *() const { return items_; }
    T *operator->() const { return items_; }

  private:
    T *items_ = nullptr;
};

inline void finish()
{
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
}

BOTH constexpr u64 mix(u64 hash, u64 value)
{
    const u64 product = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
    return product ^ product >> 29;
}

/* A hash of several results. */
template <class... T> BOTH constexpr u64 all_of(T... values)
{
    u64 hash = 1;
    ((hash = mix(hash, u64(values))), ...);
    return hash;
}

BOTH constexpr u64 noise(unsigned i, unsigned salt = 0)
{
    return mix(mix(0x1234567 + salt, i), 99);
}

/* Like noise, but often small, or next to a power of two or its negative. */
BOTH constexpr u64 edgy(unsigned i, unsigned salt = 0)
{
    const u64 n = noise(i, salt);
    const u64 edge = (1ULL << ((8U << (n >> 8) % 4) - 1)) + (n >> 16) % 3 - 1;
    const u64 value = n % 4 == 0 ? edge : n % 4 == 1 ? (n >> 20) % 3 : n >> (n >> 24) % 64;
    return (n & 16) != 0 ? -value : value;
}

/* The bits of a floating value, with all NaNs alike. */
BOTH inline u64 bits_of(double x)
{
    return __builtin_isnan(x) ? ~0ULL : __builtin_bit_cast(u64, x);
}

BOTH inline unsigned rank_in(dim3 index, dim3 shape)
{
    return (index.z * shape.y + index.y) * shape.x + index.x;
}

BOTH inline unsigned volume(dim3 shape)
{
    return shape.x * shape.y * shape.z;
}

template <class F> __global__ void evaluate(F function, u64 *results, unsigned count)
{
    const unsigned i = blockIdx.x * volume(blockDim) + rank_in(threadIdx, blockDim);
    if (i < count)
        results[i] = u64(function(i));
}

template <class OnDevice, class OnHost>
void compare(const char *what, OnDevice on_device, OnHost on_host, unsigned count = default_count,
             dim3 block = default_block)
{
    const Managed<u64> results(count);
    evaluate<<<(count - 1) / volume(block) + 1, block>>>(on_device, results, count);
    finish();
    for (unsigned i = 0; i < count; i++) {
        const u64 wanted = u64(on_host(i));
        if (!CHECK_MSG(results[i] == wanted, "%s: thread %u has %#llx, not %#llx", what, i,
                       results[i], wanted))
            break;
    }
}

/* For code that means the same on both sides. */
template <class F> void compare(const char *what, F function)
{
    compare(what, function, function);
}

#endif
