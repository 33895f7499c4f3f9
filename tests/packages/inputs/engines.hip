// Calls each engine once, and OpenMP.
#include "check.h"

#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#include <hipfft/hipfft.h>
#include <hipsolver/hipsolver.h>

constexpr int order = 2, threads = 3;
constexpr double tolerance = 1e-6;

__managed__ double factor[] = {2, 1, 0, 3}, product[order * order];
__managed__ hipfftComplex samples[] = {{1, 0}, {3, 0}};
__managed__ int failed_row = -1;

static void multiply()
{
    const double one = 1, zero = 0;
    hipblasHandle_t blas;
    CHECK_EQ(hipblasCreate(&blas), HIPBLAS_STATUS_SUCCESS);
    CHECK_EQ(hipblasDgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_T, order, order, order, &one, factor,
                          order, factor, order, &zero, product, order),
             HIPBLAS_STATUS_SUCCESS);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_NEAR(product[3], 10, tolerance);
    hipblasDestroy(blas);
}

static void factorize()
{
    hipsolverHandle_t solver;
    CHECK_EQ(hipsolverCreate(&solver), HIPSOLVER_STATUS_SUCCESS);
    CHECK_EQ(hipsolverDpotrf(solver, HIPSOLVER_FILL_MODE_LOWER, order, product, order, nullptr, 0,
                             &failed_row),
             HIPSOLVER_STATUS_SUCCESS);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(failed_row, 0);
    CHECK_NEAR(product[3], factor[3], tolerance);
    hipsolverDestroy(solver);
}

static void transform()
{
    hipfftHandle plan;
    CHECK_EQ(hipfftPlan1d(&plan, order, HIPFFT_C2C, 1), HIPFFT_SUCCESS);
    CHECK_EQ(hipfftExecC2C(plan, samples, samples, HIPFFT_FORWARD), HIPFFT_SUCCESS);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_NEAR(samples[1].x, -2, tolerance);
    hipfftDestroy(plan);
}

int main()
{
    multiply();
    factorize();
    transform();
    int team = 0;
#pragma omp parallel num_threads(threads) reduction(+ : team)
    team++;
    CHECK_EQ(team, threads);
    return check_status();
}
