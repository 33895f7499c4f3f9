// Integer c = a * b, one thread per element, straight from global memory.
__global__ void matmul_naive(GLOBAL int *c, GLOBAL const int *a, GLOBAL const int *b, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) {
        int sum = 0;
        for (int k = 0; k < n; ++k)
            sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
    }
}
