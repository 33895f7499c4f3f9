// A long polynomial, whose coefficients all threads read in step from __constant__ memory.
constexpr int kTerms = 4096;
__constant__ float coefficients[kTerms];

__global__ void polynomial(float *out, const float *in)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i], sum = 0.0f;
    for (int term = 0; term < kTerms; term++)
        sum = sum * x + coefficients[term];
    out[i] = sum;
}
