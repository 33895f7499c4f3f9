// Where C++ leaves a result undefined, it is that of NVIDIA's chips. -ftz flushes floats alone.
// flags: -ftz=true
#include "cuda_check.h"

#include <cfloat>
#include <climits>

struct Data {
    unsigned count, left, right;
    int signed_right;
    unsigned long long long_left;
    float huge, not_a_float;
    double not_a_double;
    int from_huge, from_float, from_double;
    long long long_from_huge, long_from_float;
    unsigned from_negative, low_byte;
    int from_constant, before_no_return;
    float least, halved, sum, beside_double;
    double least_double, halved_double;
};

#pragma clang diagnostic ignored "-Wreturn-type"
__device__ int forgets_to_return(int *out)
{
    *out = 7;
}

__global__ void shift_and_convert(Data *d)
{
    d->left = 5U << d->count;
    d->right = ~0U >> d->count;
    d->signed_right = -5 >> d->count;
    d->long_left = 5ULL << 2 * d->count;
    d->from_huge = int(d->huge);
    d->long_from_huge = (long long)d->huge;
    d->from_negative = unsigned(-d->huge);
    d->low_byte = (unsigned char)(float(d->count) * 10);
    d->from_constant = int(FLT_MAX);
    forgets_to_return(&d->before_no_return);
    d->from_float = int(d->not_a_float);
    d->long_from_float = (long long)d->not_a_float;
    d->from_double = int(d->not_a_double);
}

__global__ void with_floats(Data *d)
{
    d->halved = d->least * 0.5F;
    d->sum += d->sum;
}

__global__ void with_doubles(Data *d)
{
    d->beside_double = d->least * 0.5F;
    d->halved_double = d->least_double * 0.5;
}

int main()
{
    Data *d;
    CHECK_CUDA(cudaMallocManaged(&d, sizeof *d));
    *d = Data{};
    d->count = 32;
    d->huge = 1e30F;
    d->not_a_double = d->not_a_float = NAN;
    d->least = FLT_MIN;
    d->sum = FLT_MIN * 0.75F;
    d->least_double = DBL_MIN;
    shift_and_convert<<<1, 1>>>(d);
    with_floats<<<1, 1>>>(d);
    with_doubles<<<1, 1>>>(d);
    CHECK_CUDA(cudaDeviceSynchronize());

    CHECK_EQ(d->left, 0);
    CHECK_EQ(d->right, 0);
    CHECK_EQ(d->signed_right, -1);
    CHECK_EQ(d->long_left, 0);
    CHECK_EQ(d->from_huge, INT_MAX);
    CHECK_EQ(d->long_from_huge, LLONG_MAX);
    CHECK_EQ(d->from_negative, 0);
    CHECK_EQ(d->low_byte, 320 % 256);
    CHECK_EQ(d->from_constant, INT_MAX);
    CHECK_EQ(d->before_no_return, 7);
    CHECK_EQ(d->from_float, 0);
    CHECK_EQ(d->long_from_float, LLONG_MIN);
    CHECK_EQ(d->from_double, INT_MIN);
    CHECK(d->halved == 0 && d->sum == 0 && d->beside_double == 0);
    CHECK(d->halved_double == DBL_MIN / 2 && d->halved_double != 0);
    CHECK(d->least * 0.5F != 0); // the host's own mode is as it was
    return check_status();
}
