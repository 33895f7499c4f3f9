// A block for each row: strided loops with two block-wide reductions between them.
__global__ void softmax(GLOBAL float *out, GLOBAL const float *in, int columns)
{
    __shared__ float partial[128];
    int t = threadIdx.x, first = blockIdx.x * columns;
    float largest = -1e30f;
    for (int i = t; i < columns; i += blockDim.x)
        largest = fmaxf(largest, in[first + i]);
    partial[t] = largest;
    __syncthreads();
    for (int reach = blockDim.x / 2; reach > 0; reach /= 2) {
        if (t < reach)
            partial[t] = fmaxf(partial[t], partial[t + reach]);
        __syncthreads();
    }
    largest = partial[0];
    __syncthreads();

    float sum = 0.0f;
    for (int i = t; i < columns; i += blockDim.x)
        sum += expf(in[first + i] - largest);
    partial[t] = sum;
    __syncthreads();
    for (int reach = blockDim.x / 2; reach > 0; reach /= 2) {
        if (t < reach)
            partial[t] += partial[t + reach];
        __syncthreads();
    }
    float scale = 1.0f / partial[0];
    for (int i = t; i < columns; i += blockDim.x)
        out[first + i] = expf(in[first + i] - largest) * scale;
}
