// The part of namespace HipTest that HIT tests and Catch2 tests have in common. Whoever includes
// this defines HIPCHECK and HIPASSERT first, in the way of their own kind of test.
#pragma once

#include <hip/hip_runtime.h>

#include <chrono>
#include <cmath>
#include <initializer_list>
#include <iostream>
#include <type_traits>

namespace HipTest
{

inline hipDeviceProp_t currentDeviceProperties()
{
    int device = 0;
    hipDeviceProp_t properties;
    HIPCHECK(hipGetDevice(&device));
    HIPCHECK(hipGetDeviceProperties(&properties, device));
    return properties;
}

inline int getDeviceCount()
{
    int count = 0;
    HIPCHECK(hipGetDeviceCount(&count));
    return count;
}

inline bool isImageSupported()
{
    int supported = 0;
    HIPCHECK(hipDeviceGetAttribute(&supported, hipDeviceAttributeImageSupport, 0));
    return supported;
}

// In microseconds.
inline long long get_time()
{
    auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

// In milliseconds.
inline double elapsed_time(long long start, long long stop)
{
    return double(stop - start) / 1000;
}

inline unsigned setNumBlocks(unsigned perUnit, unsigned threads, size_t count)
{
    size_t most = size_t(currentDeviceProperties().multiProcessorCount) * perUnit;
    return unsigned(std::min(most, (count + threads - 1) / threads));
}

template <typename T> void setDefaultData(size_t count, T *a, T *b, T *c)
{
    bool real = std::is_floating_point<T>::value;
    for (size_t i = 0; i < count; i++) {
        if (a)
            a[i] = real ? T(3.146f + float(i)) : T(3);
        if (b)
            b[i] = real ? T(1.618f + float(i)) : T(4);
        if (c)
            c[i] = real ? T(1.4f + float(i)) : T(5);
    }
}

template <typename T> bool initArraysForHost(T **a, T **b, T **c, size_t count, bool pinned = false)
{
    for (T **array : {a, b, c}) {
        if (array && pinned) {
            HIPCHECK(hipHostMalloc(reinterpret_cast<void **>(array), count * sizeof(T)));
        } else if (array) {
            *array = static_cast<T *>(malloc(count * sizeof(T)));
            HIPASSERT(*array != nullptr);
        }
    }
    setDefaultData(count, a ? *a : nullptr, b ? *b : nullptr, c ? *c : nullptr);
    return true;
}

template <typename T>
bool initArrays(T **deviceA, T **deviceB, T **deviceC, T **a, T **b, T **c, size_t count,
                bool pinned = false)
{
    for (T **array : {deviceA, deviceB, deviceC})
        if (array)
            HIPCHECK(hipMalloc(array, count * sizeof(T)));
    return initArraysForHost(a, b, c, count, pinned);
}

template <typename T> bool freeArraysForHost(T *a, T *b, T *c, bool pinned)
{
    for (T *array : {a, b, c}) {
        if (array && pinned) {
            HIPCHECK(hipHostFree(array));
        } else {
            free(array);
        }
    }
    return true;
}

template <typename T>
bool freeArrays(T *deviceA, T *deviceB, T *deviceC, T *a, T *b, T *c, bool pinned)
{
    for (T *array : {deviceA, deviceB, deviceC})
        HIPCHECK(hipFree(array));
    return freeArraysForHost(a, b, c, pinned);
}

// Returns the number of mismatches. If `report`, the test fails unless there are none, or, with
// `expectMatch` false, unless there are some.
template <typename T>
size_t checkVectors(T *a, T *b, T *out, size_t count, T (*combine)(T, T), bool expectMatch = true,
                    bool report = true)
{
    size_t mismatches = 0;
    for (size_t i = 0; i < count; i++) {
        T wanted = combine(a[i], b[i]);
        if (!(out[i] == wanted) && mismatches++ == 0 && report && expectMatch)
            std::cout << "element " << i << " is " << +out[i] << ", not " << +wanted << "\n";
    }
    if (report)
        HIPASSERT((mismatches == 0) == expectMatch);
    return mismatches;
}

template <typename T>
size_t checkVectorADD(T *a, T *b, T *out, size_t count, bool expectMatch = true, bool report = true)
{
    return checkVectors<T>(
        a, b, out, count, [](T x, T y) { return T(x + y); }, expectMatch, report);
}

template <typename T>
size_t checkVectorSUB(T *a, T *b, T *out, size_t count, bool expectMatch = true, bool report = true)
{
    return checkVectors<T>(
        a, b, out, count, [](T x, T y) { return T(x - y); }, expectMatch, report);
}

template <typename T> void checkTest(T *wanted, T *got, size_t count, bool expectMatch = true)
{
    checkVectors<T>(wanted, wanted, got, count, [](T x, T) { return x; }, expectMatch);
}

template <typename T>
bool checkArray(T *wanted, T *got, size_t width, size_t height, size_t depth = 1)
{
    checkTest(wanted, got, width * height * depth);
    return true;
}

} // namespace HipTest

inline bool IsGfx11()
{
    return strncmp(HipTest::currentDeviceProperties().gcnArchName, "gfx11", 5) == 0;
}
