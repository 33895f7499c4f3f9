// c = a * b through shared tiles; n is a multiple of TILE.
#define TILE 16

__global__ void matmul_tiled(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, int n)
{
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int base = 0; base < n; base += TILE) {
        tile_a[ty][tx] = a[row * n + base + tx];
        tile_b[ty][tx] = b[(base + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            sum += tile_a[ty][k] * tile_b[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}
