// What cuBLAS's face adds to the core that tests/blas checks: its values for modes and statuses,
// its own routines and its rules for arguments. NVIDIA's nvcc and cuBLAS pass this too.

// flags: -lcublas
#include "cuda_check.h"

#include <cublas_v2.h>

#include <initializer_list>

constexpr int N = 8, AREA = N * N;
constexpr auto AS_IS = CUBLAS_OP_N, TURNED = CUBLAS_OP_T;
static const float one = 1, zero = 0;
static cublasHandle_t blas;

/* Small integers, which every type holds and sums exactly. */
template <class T> static T *numbers(int seed, int count = AREA)
{
    T *array = managed_array<T>(count);
    for (int i = 0; i < count; i++)
        array[i] = T(float((i * i + seed * i) % 7 - 3));
    return array;
}

/* Of A's transpose and B. */
template <class T> static float product_at(const T *a, const T *b, int row, int column)
{
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += float(a[row * N + k]) * float(b[column * N + k]);
    return sum;
}

template <class In, class Out> static bool is_product(const In *a, const In *b, Out *c)
{
    CHECK_KERNELS();
    int wrong = 0;
    for (int i = 0; i < AREA; i++)
        wrong += float(c[i]) != product_at(a, b, i % N, i / N);
    memset((void *)c, 0, AREA * sizeof *c);
    return wrong == 0;
}

template <class T> static T **pointers(T *first, T *second)
{
    T **array = managed_array<T *>(2);
    array[0] = first, array[1] = second;
    return array;
}

static void test_products()
{
    float *a = numbers<float>(1, 2 * AREA), *b = numbers<float>(2),
          *c = numbers<float>(3, 2 * AREA);
    CHECK_CUDA(cublasSgemm_64(blas, TURNED, AS_IS, N, N, N, &one, a, N, b, N, &zero, c, N));
    CHECK(is_product(a, b, c));
    CHECK_CUDA(cublasSgemmStridedBatched(blas, TURNED, AS_IS, N, N, N, &one, a, N, AREA, b, N, 0,
                                         &zero, c, N, AREA, 2));
    CHECK(is_product(a, b, c) && is_product(a + AREA, b, c + AREA));

    const cublasOperation_t turns[] = {TURNED, TURNED}, others[] = {AS_IS, AS_IS};
    const int sizes[] = {N, N}, counts[] = {1, 1};
    const float ones[] = {1, 1}, zeros[] = {0, 0};
    CHECK_CUDA(cublasSgemmGroupedBatched(blas, turns, others, sizes, sizes, sizes, ones,
                                         pointers(a, b), sizes, pointers(b, a), sizes, zeros,
                                         pointers(c, c + AREA), sizes, 2, counts));
    CHECK(is_product(a, b, c) && is_product(b, a, c + AREA));

    half *ha = numbers<half>(1), *hb = numbers<half>(2), *hc = numbers<half>(3);
    const half half_one = 1.0f, half_zero = 0.0f;
    CHECK_CUDA(
        cublasHgemm(blas, TURNED, AS_IS, N, N, N, &half_one, ha, N, hb, N, &half_zero, hc, N));
    CHECK(is_product(ha, hb, hc));
    CHECK_CUDA(cublasSgemmEx(blas, TURNED, AS_IS, N, N, N, &one, ha, CUDA_R_16F, N, hb, CUDA_R_16F,
                             N, &zero, c, CUDA_R_32F, N));
    CHECK(is_product(ha, hb, c));
    CHECK_CUDA(cublasGemmEx(blas, TURNED, AS_IS, N, N, N, &one, ha, CUDA_R_16F, N, hb, CUDA_R_16F,
                            N, &zero, hc, CUDA_R_16F, N, CUDA_R_32F,
                            CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    CHECK(is_product(ha, hb, hc));
    int8_t *ya = numbers<int8_t>(1), *yb = numbers<int8_t>(2);
    CHECK_CUDA(cublasGemmEx(blas, TURNED, AS_IS, N, N, N, &one, ya, CUDA_R_8I, N, yb, CUDA_R_8I, N,
                            &zero, c, CUDA_R_32F, N, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    CHECK(is_product(ya, yb, c));
    for (cublasComputeType_t type : {CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_32F_FAST_TF32}) {
        CHECK_CUDA(cublasGemmBatchedEx(blas, TURNED, AS_IS, N, N, N, &one, (void **)pointers(a, b),
                                       CUDA_R_32F, N, (void **)pointers(b, a), CUDA_R_32F, N, &zero,
                                       (void **)pointers(c, c + AREA), CUDA_R_32F, N, 2, type,
                                       CUBLAS_GEMM_DEFAULT));
        CHECK(is_product(a, b, c) && is_product(b, a, c + AREA));
    }

    cuComplex *z = managed_array<cuComplex>(2);
    const cuComplex unit = {1, 0}, none = {0, 0};
    z[0] = {3, 4};
    CHECK_CUDA(
        cublasCgemm3m(blas, CUBLAS_OP_C, AS_IS, 1, 1, 1, &unit, z, 1, z, 1, &none, z + 1, 1));
    CHECK_KERNELS();
    CHECK(z[1].x == 25 && z[1].y == 0);
    CHECK_CUDA(
        cublasCsyrk(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_C, 1, 1, &unit, z, 1, &none, z + 1, 1));
    CHECK_KERNELS();
    CHECK(z[1].x == -7 && z[1].y == 24);
    CHECK_CUDA(
        cublasCherk(blas, CUBLAS_FILL_MODE_LOWER, TURNED, 1, 1, &one, z, 1, &zero, z + 1, 1));
    CHECK_KERNELS();
    CHECK(z[1].x == 25 && z[1].y == 0);
}

static void test_triangles()
{
    float *a = numbers<float>(1), *b = numbers<float>(2), *c = numbers<float>(3);
    for (int modes = 0; modes < 8; modes++) {
        bool is_right = modes & 1, is_upper = modes & 2, is_unit = modes & 4;
        auto triangle = [&](int row, int column) {
            if (row == column)
                return is_unit ? 1 : a[row * N + row];
            return (row < column) == is_upper ? a[column * N + row] : 0;
        };
        CHECK_CUDA(cublasStrmm(blas, is_right ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT,
                               is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER, AS_IS,
                               is_unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, N, N, &one, a, N,
                               b, N, c, N));
        CHECK_KERNELS();
        for (int i = 0; i < AREA; i++) {
            float sum = 0;
            for (int k = 0, row = i % N, column = i / N; k < N; k++)
                sum += is_right ? b[k * N + row] * triangle(k, column)
                                : triangle(row, k) * b[column * N + k];
            CHECK_EQ(c[i], sum);
        }
    }
}

static void test_vectors()
{
    const float host[] = {1, 0, -5, 0, 3, 0};
    float *x = managed_array<float>(4), back[3], result = 0;
    int index = 0;
    CHECK_CUDA(cublasSetVector(3, sizeof(float), host, 2, x, 1));
    CHECK_CUDA(cublasIsamax(blas, 3, x, 1, &index));
    CHECK_EQ(index, 2);
    CHECK_CUDA(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    CHECK_CUDA(cublasSdot(blas, 3, x, 1, x, 1, x + 3));
    CHECK_CUDA(cublasSscal(blas, 3, x + 3, x, 1));
    CHECK_CUDA(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
    CHECK_CUDA(cublasGetMatrix(1, 3, sizeof(float), x, 1, back, 1));
    CHECK(back[0] == 35 && back[1] == -175 && back[2] == 105);

    half *h = managed_array<half>(3), *other = managed_array<half>(3);
    h[0] = 1.0f, h[1] = -5.0f, h[2] = 0.5f;
    CHECK_CUDA(cublasSwapEx(blas, 3, h, CUDA_R_16F, 1, other, CUDA_R_16F, -1));
    CHECK_CUDA(cublasCopyEx(blas, 3, other, CUDA_R_16F, 1, h, CUDA_R_16F, 1));
    CHECK_CUDA(cublasIaminEx(blas, 3, h, CUDA_R_16F, 1, &index));
    CHECK_CUDA(cublasAsumEx(blas, 3, h, CUDA_R_16F, 1, &result, CUDA_R_32F, CUDA_R_32F));
    CHECK(index == 1 && result == 6.5f);
    CHECK_CUDA(cublasNrm2Ex(blas, 1, x, CUDA_R_32F, 1, &result, CUDA_R_32F, CUDA_R_32F));
    CHECK_EQ(result, 35);
}

static void test_factorisations()
{
    float *a = numbers<float>(1), *kept = numbers<float>(1), *inverse = numbers<float>(2);
    int *infos = managed_array<int>(1), blame = 1;
    for (int i = 0; i < N; i++)
        kept[i * N + i] = a[i * N + i] = 30;
    float **as = pointers(a, a), **inverses = pointers(inverse, inverse);
    CHECK_CUDA(cublasSmatinvBatched(blas, N, as, N, inverses, N, infos, 1));
    CHECK_KERNELS();
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no bit may change
    CHECK(infos[0] == 0 && memcmp(a, kept, AREA * sizeof *a) == 0);
    for (int i = 0; i < AREA; i++) {
        float sum = 0;
        for (int k = 0; k < N; k++)
            sum += a[k * N + i % N] * inverse[i / N * N + k];
        CHECK_NEAR(sum, i % N == i / N, 1e-5);
    }

    /* Without pivots, the transpose's solutions for the identity are the inverse's transpose. */
    float *solutions = managed_array<float>(AREA);
    for (int i = 0; i < N; i++)
        solutions[i * N + i] = 1;
    CHECK_CUDA(cublasSgetrfBatched(blas, N, as, N, nullptr, infos, 1));
    CHECK_CUDA(cublasSgetrsBatched(blas, TURNED, N, N, as, N, nullptr, pointers(solutions, a), N,
                                   &blame, 1));
    CHECK_KERNELS();
    CHECK_EQ(blame, 0);
    for (int i = 0; i < AREA; i++)
        CHECK_NEAR(solutions[i], inverse[i % N * N + i / N], 1e-6);
}

static void test_settings_and_misuse()
{
    cublasAtomicsMode_t atomics;
    cublasMath_t math;
    cudaStream_t stream, given;
    int version = 0, major = 0;
    CHECK_CUDA(cublasGetAtomicsMode(blas, &atomics));
    CHECK_EQ(atomics, CUBLAS_ATOMICS_NOT_ALLOWED);
    CHECK_CUDA(cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH));
    CHECK_CUDA(cublasGetMathMode(blas, &math));
    CHECK_EQ(math, CUBLAS_TF32_TENSOR_OP_MATH);
    CHECK_CUDA(cudaStreamCreate(&stream));
    CHECK_CUDA(cublasSetStream(blas, stream));
    CHECK_CUDA(cublasGetStream(blas, &given));
    CHECK(given == stream);
    CHECK_CUDA(cublasGetVersion(blas, &version));
    CHECK_CUDA(cublasGetProperty(MAJOR_VERSION, &major));
    CHECK(version == CUBLAS_VERSION && major == CUBLAS_VER_MAJOR);
    CHECK_STR(cublasGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED), "CUBLAS_STATUS_NOT_SUPPORTED");

    float *a = numbers<float>(1), host[N];
    const auto invalid = CUBLAS_STATUS_INVALID_VALUE;
    CHECK_EQ(cublasSetPointerMode(blas, cublasPointerMode_t(2)), invalid);
    CHECK_EQ(cublasSetVector(N, sizeof *a, host, 0, a, 1), invalid);
    CHECK_EQ(cublasSgemm(nullptr, AS_IS, AS_IS, N, N, N, &one, a, N, a, N, &zero, a, N),
             CUBLAS_STATUS_NOT_INITIALIZED);
    CHECK_EQ(cublasSgemm(blas, AS_IS, AS_IS, N, N, N, &one, a, N - 1, a, N, &zero, a, N), invalid);
    CHECK_EQ(cublasSgemm(blas, AS_IS, AS_IS, -1, N, N, &one, a, N, a, N, &zero, a, N), invalid);
    CHECK_EQ(cublasSger(blas, N, N, &one, a, 0, a, 1, a, N), invalid);
    CHECK_EQ(cublasSsyr(blas, CUBLAS_FILL_MODE_FULL, N, &one, a, 1, a, N), invalid);
    CHECK_EQ(cublasGemmEx(blas, AS_IS, AS_IS, N, N, N, &one, a, CUDA_R_32F, N, a, CUDA_R_32F, N,
                          &zero, a, CUDA_R_16F, N, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
             CUBLAS_STATUS_NOT_SUPPORTED);
}

int main()
{
    CHECK_CUDA(cublasCreate(&blas));
    test_products();
    test_triangles();
    test_vectors();
    test_factorisations();
    test_settings_and_misuse();
    CHECK_CUDA(cublasDestroy(blas));
    return check_status();
}
