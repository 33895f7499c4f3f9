// Times tiled gemms on a GPU, for bench/run-gemms. nvcc builds this too. Each line of the output
// has an instruction, a tiling and a rate in TFLOPS, between tabs.
#ifdef BACKEND_CUDA
#include "ptx_gemm.h"
#define API(name) cuda##name
#else
#include "hip_gemm.h"
#define API(name) hip##name
#endif

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int n = 4096, launches = 10, checked_sums = 500;
constexpr size_t count = size_t{n} * n;

static std::vector<Half> factors; // A and then B
static Half *device_a, *device_b;
static float *device_sums;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}
#define MUST(call) require(API(call) == API(Success), #call)

// The factors are small whole numbers, so every sum is exact.
static void check(bool b_by_columns)
{
    static std::vector<float> sums(count);
    MUST(Memcpy(sums.data(), device_sums, count * sizeof(float), API(MemcpyDeviceToHost)));
    for (size_t i = 0; i < checked_sums; i++) {
        size_t row = i * 37 % n, column = i * i % n;
        float wanted = 0;
        for (size_t k = 0; k < n; k++)
            wanted += float(factors[row * n + k]) *
                      float(factors[count + (b_by_columns ? column * n + k : k * n + column)]);
        require(sums[row * n + column] == wanted, "a sum");
    }
}

template <class S, class T>
void measure(const char *instruction,
             void (*kernel)(const Half *, const Half *, float *) = gemm<S, T>)
{
    API(Event_t) start, end;
    MUST(EventCreate(&start));
    MUST(EventCreate(&end));
    MUST(Memset(device_sums, 0, count * sizeof(float)));
    float best = 1e30f, milliseconds;
    for (int i = 0; i < launches; i++) {
        MUST(EventRecord(start));
        kernel<<<dim3(n / T::tile, n / T::tile), T::waves * S::wave>>>(device_a, device_b,
                                                                       device_sums);
        MUST(GetLastError());
        MUST(EventRecord(end));
        MUST(EventSynchronize(end));
        MUST(EventElapsedTime(&milliseconds, start, end));
        best = std::min(best, milliseconds);
    }
    MUST(EventDestroy(start));
    MUST(EventDestroy(end));
    check(T::b_by_columns);
    printf("%s\ttiles of %d, %d waves, B by %s\t%.1f\n", instruction, T::tile, T::waves,
           T::b_by_columns ? "columns" : "rows", 2.0 * n * n * n / best / 1e9);
}

template <class S, int waves> void measure_tilings(const char *instruction)
{
    measure<S, Tiling<n, 128, waves, true>>(instruction);
    measure<S, Tiling<n, 128, waves, false>>(instruction);
    measure<S, Tiling<n, 64, 4, true>>(instruction);
    measure<S, Tiling<n, 64, 4, false>>(instruction);
}

#ifdef BACKEND_CUDA
template <class T> void measure_pipelined()
{
    measure<Small, T>("mma.sync", pipelined_gemm<T>);
}
#endif

int main()
{
    Half numbers[13];
    for (int i = 0; i < 13; i++)
        numbers[i] = Half(float(i - 6));
    factors.resize(2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        factors[i] = numbers[(i * i >> 7) % 13];
    MUST(Malloc(&device_a, count * sizeof(Half)));
    MUST(Malloc(&device_b, count * sizeof(Half)));
    MUST(Malloc(&device_sums, count * sizeof(float)));
    MUST(Memcpy(device_a, &factors[0], count * sizeof(Half), API(MemcpyHostToDevice)));
    MUST(Memcpy(device_b, &factors[count], count * sizeof(Half), API(MemcpyHostToDevice)));
#if defined BACKEND_CUDA
    measure_tilings<Small, 4>("wmma");
    measure<Small, Tiling<n, 128, 8, true>>("wmma");
    measure<Small, Tiling<n, 128, 8, false>>("wmma");
    measure_pipelined<Tiling<n, 128, 4, true>>();
    measure_pipelined<Tiling<n, 128, 4, false>>();
    measure_pipelined<Tiling<n, 128, 8, true>>();
    measure_pipelined<Tiling<n, 64, 4, false>>();
#elif defined WMMA
    measure_tilings<Small, 8>("WMMA 16x16x16");
#else
    measure_tilings<Large, 4>("MFMA 32x32x8");
    measure_tilings<Small, 4>("MFMA 16x16x16");
#endif
}
