// What cuFFT's face adds to the core that tests/fft checks. NVIDIA's nvcc and cuFFT pass this too.

// flags: -lcufft_static -lculibos -rdc=true
#include "cuda_check.h"

#include <cufftXt.h>

constexpr int N = 8, HALF = N / 2 + 1;

/* Of the rows x[i] = i + 8 row, whose transforms differ only in their sums. */
static void check_spectrum(const cufftComplex *row, int count, float sum, float sign)
{
    CHECK_KERNELS();
    CHECK_NEAR(row[0].x, sum, 1e-4);
    for (int k = 1; k < count; k++) {
        CHECK_NEAR(row[k].x, -4, 1e-4);
        CHECK_NEAR(row[k].y, sign * -4 / tan(M_PI * k / N), 1e-4);
    }
}

static void test_transforms(cufftComplex *in, cufftComplex *out)
{
    cufftHandle plan;
    int n = N;
    CHECK_CUDA(cufftPlanMany(&plan, 1, &n, nullptr, -1, -1, nullptr, 0, 0, CUFFT_C2C, 2));
    CHECK_CUDA(cufftExecC2C(plan, in, out, CUFFT_INVERSE));
    check_spectrum(out + N, N, 92, CUFFT_INVERSE);
    CHECK_CUDA(cufftDestroy(plan));
    CHECK_EQ(cufftDestroy(plan), CUFFT_INVALID_PLAN);

    /* The real parts of the same rows. */
    size_t size;
    long long length = N, twice = 2 * N, half = HALF;
    cudaStream_t stream;
    CHECK_CUDA(cudaStreamCreate(&stream));
    CHECK_CUDA(cufftCreate(&plan));
    CHECK_EQ(cufftExecR2C(plan, (float *)in, out), CUFFT_INVALID_PLAN);
    CHECK_CUDA(cufftXtMakePlanMany(plan, 1, &length, &twice, 2, twice, CUDA_R_32F, &half, 1, half,
                                   CUDA_C_32F, 2, &size, CUDA_C_32F));
    CHECK_EQ(cufftMakePlan1d(plan, N, CUFFT_C2C, 1, &size), CUFFT_INVALID_PLAN);
    CHECK_CUDA(cufftSetStream(plan, stream));
    CHECK_CUDA(cufftXtExec(plan, in, out, CUFFT_FORWARD));
    check_spectrum(out + HALF, HALF, 92, CUFFT_FORWARD);
    CHECK_CUDA(cufftDestroy(plan));

    cufftHandle back;
    double *real = managed_array<double>(3 * N);
    auto *spectrum = managed_array<cufftDoubleComplex>(3 * HALF);
    real[N + 2] = 1;
    CHECK_CUDA(cufftPlan2d(&plan, 3, N, CUFFT_D2Z));
    CHECK_CUDA(cufftPlan2d(&back, 3, N, CUFFT_Z2D));
    CHECK_CUDA(cufftExecD2Z(plan, real, spectrum));
    CHECK_CUDA(cufftExecZ2D(back, spectrum, real));
    CHECK_KERNELS();
    for (int i = 0; i < 3 * N; i++)
        CHECK_NEAR(real[i], i == N + 2 ? 3 * N : 0, 1e-12);
}

__device__ cufftComplex load_shifted(void *array, size_t index, void *shift, void *)
{
    return {((cufftComplex *)array)[index].x + *(float *)shift, 0};
}

__device__ cufftCallbackLoadC load_callback = load_shifted;

static void test_callback(cufftComplex *in, cufftComplex *out)
{
    cufftHandle plan;
    void *callback, *shift = managed_array<float>(1);
    *(float *)shift = 2;
    CHECK_CUDA(cudaMemcpyFromSymbol(&callback, load_callback, sizeof callback));
    CHECK_CUDA(cufftPlan1d(&plan, N, CUFFT_C2C, 1));
    CHECK_CUDA(cufftXtSetCallback(plan, &callback, CUFFT_CB_LD_COMPLEX, &shift));
    CHECK_CUDA(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    check_spectrum(out, N, 28 + 2 * N, CUFFT_FORWARD);
}

static void test_misuse(cufftComplex *in, cufftComplex *out)
{
    cufftHandle plan;
    int n = N, version = 0;
    size_t size;
    CHECK_EQ(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
    CHECK_EQ(cufftPlan1d(&plan, N, CUFFT_C2C, 0), CUFFT_INVALID_SIZE);
    CHECK_EQ(cufftPlan1d(&plan, N, cufftType(1), 1), CUFFT_INVALID_TYPE);
    CHECK_EQ(cufftPlanMany(&plan, 1, &n, &n, 1, 0, &n, 1, N, CUFFT_C2C, 2), CUFFT_INVALID_VALUE);
    CHECK_EQ(cufftGetSize1d(9999, N, CUFFT_C2C, 1, &size), CUFFT_INVALID_PLAN);
    CHECK_CUDA(cufftEstimate3d(N, N, N, CUFFT_Z2Z, &size));
    CHECK_CUDA(cufftPlan1d(&plan, N, CUFFT_C2C, 1));
    CHECK_EQ(cufftExecC2C(plan, in, out, 0), CUFFT_INVALID_VALUE);
    CHECK_CUDA(cufftGetVersion(&version));
    CHECK_EQ(version, CUFFT_VERSION);
}

int main()
{
    cufftComplex *in = managed_array<cufftComplex>(2 * N),
                 *out = managed_array<cufftComplex>(2 * N);
    for (int i = 0; i < 2 * N; i++)
        in[i].x = float(i);
    test_transforms(in, out);
    test_misuse(in, out);
    test_callback(in, out);
    return check_status();
}
