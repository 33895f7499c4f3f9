// What cuBLASLt's face adds to the core that tests/blas checks. NVIDIA's nvcc and cuBLASLt pass
// this too.

// flags: -lcublasLt -lcublas
#include "cuda_check.h"

#include <cublasLt.h>

constexpr int N = 32, AREA = N * N, MASK_STEP = 128;
constexpr size_t WORKSPACE = 1 << 22;
static const float one = 1, zero = 0;
static cublasLtHandle_t lt;
static void *workspace;

template <class T> static T *numbers(int seed, int count = AREA)
{
    T *array = managed_array<T>(count);
    for (int i = 0; i < count; i++)
        array[i] = T(float((i * i + seed * i) % 5 - 2));
    return array;
}

/* Of A's transpose and B. */
template <class T> static float product_at(const T *a, const T *b, int i)
{
    float sum = 0;
    const int row = i % N, column = i / N;
    for (int k = 0; k < N; k++)
        sum += float(a[row * N + k]) * float(b[column * N + k]);
    return sum;
}

/* Square matrices of one type, with the descriptors in the program's own memory. */
struct product {
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatrixLayoutOpaque_t layout;

    product(cudaDataType type, cublasComputeType_t compute, cudaDataType scale)
    {
        CHECK_CUDA(cublasLtMatmulDescInit(&operation, compute, scale));
        CHECK_CUDA(cublasLtMatrixLayoutInit(&layout, type, N, N, N));
        set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    }
    template <class T> void set(cublasLtMatmulDescAttributes_t attribute, T value)
    {
        CHECK_CUDA(cublasLtMatmulDescSetAttribute(&operation, attribute, &value, sizeof value));
    }
    cublasStatus_t run(const void *alpha, const void *a, const void *b, const void *beta, void *d,
                       const cublasLtMatmulAlgo_t *algorithm = nullptr)
    {
        cublasStatus_t status =
            cublasLtMatmul(lt, &operation, alpha, a, &layout, b, &layout, beta, nullptr, &layout, d,
                           &layout, algorithm, workspace, WORKSPACE, nullptr);
        CHECK_KERNELS();
        return status;
    }
};

static void test_types()
{
    half *a = numbers<half>(1), *b = numbers<half>(2), *d = numbers<half>(3);
    const half half_one = 1.0f, half_zero = 0.0f;
    CHECK_CUDA(
        product(CUDA_R_16F, CUBLAS_COMPUTE_16F, CUDA_R_16F).run(&half_one, a, b, &half_zero, d));
    for (int i = 0; i < AREA; i++)
        CHECK_EQ(float(d[i]), product_at(a, b, i));

    int8_t *ya = numbers<int8_t>(1), *yb = numbers<int8_t>(2), *yd = numbers<int8_t>(3);
    const float third = 1.0f / 3;
    CHECK_CUDA(product(CUDA_R_8I, CUBLAS_COMPUTE_32I, CUDA_R_32F).run(&third, ya, yb, &zero, yd));
    for (int i = 0; i < AREA; i++)
        CHECK_EQ(yd[i], lrintf(product_at(ya, yb, i) / 3));

    cuComplex *z = managed_array<cuComplex>(2 * AREA);
    const cuComplex unit = {1, 0}, none = {0, 0};
    product complex(CUDA_C_32F, CUBLAS_COMPUTE_32F, CUDA_C_32F);
    complex.set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_C);
    z[0] = {3, 4};
    CHECK_CUDA(complex.run(&unit, z, z, &none, z + AREA));
    CHECK(z[AREA].x == 25 && z[AREA].y == 0);
}

static void test_batch_of_biases()
{
    float *a = numbers<float>(1, 2 * AREA), *d = numbers<float>(2, 2 * AREA),
          *bias = numbers<float>(3, 2 * N);
    product batch(CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F);
    const int32_t count = 2;
    const int64_t stride = AREA;
    CHECK_CUDA(cublasLtMatrixLayoutSetAttribute(&batch.layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
                                                &count, sizeof count));
    CHECK_CUDA(cublasLtMatrixLayoutSetAttribute(
        &batch.layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride));
    batch.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
    batch.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
    batch.set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, int64_t(N));

    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t result;
    cublasLtMatrixLayout_t layout = &batch.layout;
    int found = 0, splits = 0;
    CHECK_CUDA(cublasLtMatmulPreferenceCreate(&preference));
    CHECK_CUDA(cublasLtMatmulPreferenceSetAttribute(
        preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &WORKSPACE, sizeof WORKSPACE));
    CHECK_CUDA(cublasLtMatmulAlgoGetHeuristic(lt, &batch.operation, layout, layout, layout, layout,
                                              preference, 1, &result, &found));
    CHECK_CUDA(cublasLtMatmulPreferenceDestroy(preference));
    CHECK_CUDA(cublasLtMatmulAlgoConfigGetAttribute(&result.algo, CUBLASLT_ALGO_CONFIG_SPLITK_NUM,
                                                    &splits, sizeof splits, nullptr));
    CHECK(found == 1 && splits >= 1);
    CHECK_CUDA(batch.run(&one, a, a, &zero, d, &result.algo));
    for (int i = 0; i < AREA; i++)
        CHECK_EQ(d[AREA + i], product_at(a + AREA, a + AREA, i) + bias[N + i % N]);
}

static void test_masks()
{
    float *a = numbers<float>(1), *b = numbers<float>(2), *d = numbers<float>(3);
    uint8_t *mask = managed_array<uint8_t>(MASK_STEP / 8 * N);
    product relu(CUDA_R_32F, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    relu.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_AUX);
    relu.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, mask);
    CHECK_EQ(relu.run(&one, a, b, &zero, d), CUBLAS_STATUS_INVALID_VALUE);
    relu.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(MASK_STEP));
    CHECK_CUDA(relu.run(&one, a, b, &zero, d));
    int wrong[3] = {};
    for (int i = 0; i < AREA; i++) {
        wrong[0] += d[i] != fmaxf(product_at(a, b, i), 0);
        wrong[1] += (mask[(i / N * MASK_STEP + i % N) / 8] >> i % 8 & 1) != (d[i] > 0);
    }
    relu.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DRELU);
    CHECK_CUDA(relu.run(&one, b, b, &zero, d));
    for (int i = 0; i < AREA; i++)
        wrong[2] += d[i] != (product_at(a, b, i) > 0 ? product_at(b, b, i) : 0);
    CHECK_MSG(!wrong[0] && !wrong[1] && !wrong[2], "%d, %d and %d are wrong", wrong[0], wrong[1],
              wrong[2]);
}

static void test_transform_and_misuse()
{
    float *a = numbers<float>(1), *c = numbers<float>(2);
    const cublasLtOrder_t by_rows = CUBLASLT_ORDER_ROW;
    cublasLtMatrixLayout_t rows, narrow;
    cublasLtMatrixTransformDesc_t transform;
    product plain(CUDA_R_32F, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatrixLayout_t square = &plain.layout;
    CHECK_CUDA(cublasLtMatrixLayoutCreate(&rows, CUDA_R_32F, N, N, N));
    CHECK_CUDA(cublasLtMatrixLayoutSetAttribute(rows, CUBLASLT_MATRIX_LAYOUT_ORDER, &by_rows,
                                                sizeof by_rows));
    CHECK_CUDA(cublasLtMatrixTransformDescCreate(&transform, CUDA_R_32F));
    CHECK_CUDA(cublasLtMatrixTransform(lt, transform, &one, a, square, &zero, nullptr, nullptr, c,
                                       rows, nullptr));
    CHECK_KERNELS();
    for (int i = 0; i < AREA; i++)
        CHECK_EQ(c[i], a[i % N * N + i / N]);

    const auto invalid = CUBLAS_STATUS_INVALID_VALUE;
    int64_t wide = 0;
    size_t size = 0;
    CHECK_CUDA(
        cublasLtMatrixLayoutGetAttribute(rows, CUBLASLT_MATRIX_LAYOUT_LD, nullptr, 0, &size));
    CHECK_EQ(size, sizeof wide);
    CHECK_EQ(cublasLtMatmulDescSetAttribute(&plain.operation, CUBLASLT_MATMUL_DESC_TRANSB, &wide,
                                            sizeof wide),
             invalid);
    CHECK_CUDA(cublasLtMatrixLayoutCreate(&narrow, CUDA_R_32F, N / 2, N, N));
    CHECK_EQ(cublasLtMatmul(lt, &plain.operation, &one, a, square, a, narrow, &zero, c, square, c,
                            square, nullptr, nullptr, 0, nullptr),
             invalid);
    CHECK_EQ(product(CUDA_R_32F, CUBLAS_COMPUTE_32F, CUDA_R_16F).run(&one, a, a, &zero, c),
             invalid);
    CHECK_CUDA(cublasLtMatrixLayoutDestroy(narrow));
    CHECK_CUDA(cublasLtMatrixLayoutDestroy(rows));
    CHECK_CUDA(cublasLtMatrixTransformDescDestroy(transform));
}

int main()
{
    CHECK_CUDA(cudaMalloc(&workspace, WORKSPACE));
    CHECK_CUDA(cublasLtCreate(&lt));
    test_types();
    test_masks();
    test_transform_and_misuse();
    CHECK_CUDA(cublasLtDestroy(lt));
    CHECK_CUDA(cublasCreate_v2((cublasHandle_t *)&lt)); /* which serves too */
    test_batch_of_biases();
    return check_status();
}
