// Transposes through a padded shared tile, so that reads and writes are both coalesced.
#define TILE 16

__global__ void transpose(GLOBAL float *out, GLOBAL const float *in, int width, int height)
{
    __shared__ float tile[TILE][TILE + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        tile[ty][tx] = in[y * width + x];
    __syncthreads();
    x = blockIdx.y * TILE + tx;
    y = blockIdx.x * TILE + ty;
    if (x < height && y < width)
        out[y * height + x] = tile[tx][ty];
}
