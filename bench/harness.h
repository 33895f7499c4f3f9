// Runs one of workloads/: seeded inputs, timing and a check of every result. A workload defines
// workload(), and the program prints the median time in milliseconds.
#ifndef ROSEHIP_BENCH_HARNESS_H
#define ROSEHIP_BENCH_HARNESS_H

#include "../tests/support/check.h"

#include <hip/hip_runtime.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <vector>

#define GLOBAL // where OpenCL C would need __global
#include "kernel.h"

#define KERNEL(name, grid, block, ...) [&] { name<<<dim3(grid), dim3(block)>>>(__VA_ARGS__); }

// Workloads give a size for a CPU and one for a GPU.
inline int scaled(int for_cpu, int)
{
    return for_cpu;
}
inline int ceil_div(int count, int step)
{
    return (count - 1) / step + 1;
}

inline std::mt19937 &generator()
{
    static std::mt19937 seeded(1); // NOLINT(bugprone-random-generator-seed): runs must compare
    return seeded;
}
inline int random_below(size_t end)
{
    return int(generator()() % end);
}
inline float random_float(float low, float high)
{
    return std::uniform_real_distribution<float>(low, high)(generator());
}

template <class T> struct Mirrored {
    std::vector<T> host;
    T *device = nullptr;

    const T &operator[](size_t i) const { return host[i]; }
    void to_device() { CHECK_HIP(hipMemcpyHtoD(device, host.data(), host.size() * sizeof(T))); }
    void to_host() { CHECK_HIP(hipMemcpyDtoH(host.data(), device, host.size() * sizeof(T))); }
};

template <class Make> auto generate(size_t count, Make make)
{
    Mirrored<decltype(make())> array;
    std::generate_n(std::back_inserter(array.host), count, make);
    REQUIRE(hipMalloc(&array.device, count * sizeof array[0]) == hipSuccess);
    array.to_device();
    return array;
}
inline auto random_floats(size_t count, float low, float high)
{
    return generate(count, [&] { return random_float(low, high); });
}
template <class T> auto random_integers(size_t count, size_t end)
{
    return generate(count, [&] { return T(random_below(end)); });
}
// Filled with a value that no workload computes.
template <class T> auto poisoned(size_t count)
{
    return generate(count, [] { return T(-123456789); });
}

template <class Launch, class... Outputs> void measure(Launch launch, Outputs &...outputs)
{
    double milliseconds[11];
    for (double &taken : milliseconds) {
        (outputs.to_device(), ...);
        const auto start = std::chrono::steady_clock::now();
        launch();
        CHECK_HIP(hipDeviceSynchronize());
        taken = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                    .count();
    }
    (outputs.to_host(), ...);
    std::sort(std::begin(milliseconds), std::end(milliseconds));
    printf("%.3f\n", milliseconds[std::size(milliseconds) / 2]);
}

inline bool near(double got, double wanted, double tolerance)
{
    return std::abs(got - wanted) <= tolerance * std::fmax(std::abs(wanted), 1);
}

template <class Output, class Test>
void verify(const Output &output, Test holds, double share_wrong = 0)
{
    size_t wrong = 0;
    for (size_t i = 0; i < output.host.size(); i++)
        wrong += !holds(int(i));
    CHECK(wrong <= share_wrong * output.host.size());
}

void workload();

int main() // NOLINT(misc-definitions-in-headers): each workload is one file
{
    workload();
    return check_status();
}

#endif
