// All-pairs accelerations through shared tiles; w is a body's mass, n a multiple of TILE.
#define TILE 256

__global__ void nbody(GLOBAL float4 *out, GLOBAL const float4 *bodies, float softening, int n)
{
    __shared__ float4 tile[TILE];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 self = bodies[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int base = 0; base < n; base += TILE) {
        tile[t] = bodies[base + t];
        __syncthreads();
        for (int j = 0; j < TILE; ++j) {
            float dx = tile[j].x - self.x, dy = tile[j].y - self.y, dz = tile[j].z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            float pull = tile[j].w * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        __syncthreads();
    }
    out[i] = make_float4(ax, ay, az, 0.0f);
}
