// A workload's inputs and outputs: seeded, and kept on both the host and the device.
#ifndef ROSEHIP_BENCH_ARRAYS_H
#define ROSEHIP_BENCH_ARRAYS_H

// A back end gives dim3, float4, allocate, upload, download, synchronize, and
// KERNEL(name, grid, block, arguments...), a callable that launches the kernel once.
#if defined(BACKEND_OPENCL)
#include "backend_opencl.h"
#elif defined(BACKEND_OPENMP)
#include "backend_openmp.h"
#else
#include "backend_hip.h"
#endif

#include <cstdint>
#include <cstring>
#include <vector>

// Knuth's linear congruential generator, which is quick enough for a GPU's billion inputs.
inline uint32_t random_bits()
{
    static uint64_t state = 0x853c49e6748fea9b;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 32;
}

inline int random_below(size_t end)
{
    return int(uint64_t(random_bits()) * end >> 32);
}

inline float random_float(float low, float high)
{
    return low + (high - low) * (float(int(random_bits() >> 8)) / 0x1p24F);
}

template <class T> struct Array {
    std::vector<T> host;
    T *device;

    const T &operator[](size_t i) const { return host[i]; }
    void to_device() { upload(device, host.data(), host.size() * sizeof(T)); }
    void to_host() { download(host.data(), device, host.size() * sizeof(T)); }
};

template <class Next> auto generate(size_t count, Next next)
{
    using T = decltype(next());
    Array<T> array{std::vector<T>(count), static_cast<T *>(allocate(count * sizeof(T)))};
    for (T &element : array.host)
        element = next();
    array.to_device();
    return array;
}

inline Array<float> random_floats(size_t count, float low, float high)
{
    return generate(count, [=] { return random_float(low, high); });
}

template <class T> Array<T> random_integers(size_t count, size_t end)
{
    return generate(count, [=] { return T(random_below(end)); });
}

// What no workload computes. As a float it is a NaN.
constexpr uint32_t kPoison[] = {0xffbadbad, 0xffbadbad, 0xffbadbad, 0xffbadbad};

template <class T> bool is_poison(const T &value)
{
    static_assert(sizeof(T) % sizeof *kPoison == 0 && sizeof(T) <= sizeof kPoison);
    return memcmp(&value, kPoison, sizeof(T)) == 0;
}

template <class T> Array<T> poisoned(size_t count)
{
    T poison;
    memcpy(static_cast<void *>(&poison), kPoison, sizeof poison);
    return generate(count, [&] { return poison; });
}

#endif
