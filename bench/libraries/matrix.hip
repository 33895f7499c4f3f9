// Times half-precision gemms of 1024^3 on the matrix instructions of the chip that this is built
// for, beside OpenBLAS's sgemm. An argument keeps only the rows whose names contain it.
#include "../gemms/hip_gemm.h"
#include "contest.h"

#include <algorithm>
#include <vector>

constexpr int n = 1024, threads = 256;

template <class S, int tile, bool b_by_columns>
constexpr auto *kernel = gemm<S, Tiling<n, tile, threads / S::wave, b_by_columns>>;

static const struct Row {
    const char *name;
    void (*kernel)(const _Float16 *, const _Float16 *, float *);
    int tile;
    bool b_by_columns;
} table[] = {
#ifdef WMMA
    {"WMMA 16x16x16, tiles of 128", kernel<Small, 128, true>, 128, true},
#else
    {"MFMA 32x32x8, tiles of 128", kernel<Large, 128, true>, 128, true},
    {"MFMA 16x16x16, tiles of 128", kernel<Small, 128, true>, 128, true},
    {"MFMA 32x32x8, tiles of 64, B by rows", kernel<Large, 64, false>, 64, false},
    {"MFMA 16x16x16, tiles of 64, B by rows", kernel<Small, 64, false>, 64, false},
#endif
};

static _Float16 *halves; // A and then B
static float *sums;
static std::vector<float> floats, wanted;

static void call(const void *job, bool is_other)
{
    const Row *row = static_cast<const Row *>(job);
    static auto *sgemm = (void (*)(const char *, ...))find("libopenblas.so.0", "s", "gemm_");
    const float one = 1, zero = 0;
    if (is_other)
        sgemm(row->b_by_columns ? "T" : "N", "N", &n, &n, &n, &one, &floats[size_t{n} * n], &n,
              floats.data(), &n, &zero, wanted.data(), &n);
    else
        row->kernel<<<dim3(n / row->tile, n / row->tile), threads>>>(halves, halves + n * n, sums);
}

int main(int argc, char **argv)
{
    constexpr size_t count = size_t{n} * n;
    MUST(hipMallocManaged(&halves, 2 * count * sizeof *halves));
    MUST(hipMallocManaged(&sums, count * sizeof *sums));
    wanted.resize(count);
    for (size_t i = 0; i < 2 * count; i++) {
        floats.push_back(float(i * i % 13) - 6);
        halves[i] = _Float16(floats[i]);
    }
    print_heading();
    for (const Row &row : table) {
        if (argc > 1 && !strstr(row.name, argv[1]))
            continue;
        call(&row, false);
        MUST(hipDeviceSynchronize());
        call(&row, true);
        require(std::equal(wanted.begin(), wanted.end(), sums), row.name);
        contest(row.name, "OpenBLAS's sgemm", call, &row);
    }
}
