// Under -ffast-math the quicker forms are close to the true values, and keep the signs of powers.
// flags: -ffast-math
// waves: 32
#include <check.h>
#include <hip/hip_runtime.h>

constexpr int points = 256, functions = 8;

template <class T> __host__ __device__ void evaluate(T x, T *out)
{
    const T values[functions] = {std::exp(x), std::exp2(-x), std::log(x),    std::log2(x),
                                 std::sin(x), std::cos(x),   std::pow(x, x), std::pow(-x, T(3))};
    for (int i = 0; i < functions; i++)
        out[i] = values[i];
}

__host__ __device__ float point(unsigned i)
{
    return (i + 1) * 0x1p-6F;
}

__global__ void evaluate_all(float *out)
{
    evaluate(point(threadIdx.x), out + threadIdx.x * functions);
}

int main()
{
    float *got;
    CHECK_HIP(hipMallocManaged(&got, sizeof(float) * points * functions));
    evaluate_all<<<1, points>>>(got);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < points; i++) {
        double wanted[functions];
        evaluate<double>(point(i), wanted);
        for (int f = 0; f < functions; f++)
            CHECK_NEAR(got[i * functions + f], wanted[f],
                       2e-6 * std::max(std::abs(wanted[f]), on_nvidia() ? 0.5 : 0.25));
    }
    return check_status();
}
