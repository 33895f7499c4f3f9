// A seven-point step in doubles on a flat grid, with the coordinates found by division.
__global__ void jacobi3d(GLOBAL double *out, GLOBAL const double *in, int nx, int ny, int nz)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= nx * ny * nz)
        return;
    int x = i % nx, y = i / nx % ny, z = i / (nx * ny);
    int west = (x + nx - 1) % nx, east = (x + 1) % nx;
    int south = (y + ny - 1) % ny, north = (y + 1) % ny;
    int below = (z + nz - 1) % nz, above = (z + 1) % nz;
    double around = in[(z * ny + y) * nx + west] + in[(z * ny + y) * nx + east] +
                    in[(z * ny + south) * nx + x] + in[(z * ny + north) * nx + x] +
                    in[(below * ny + y) * nx + x] + in[(above * ny + y) * nx + x];
    out[i] = 0.4 * in[i] + 0.1 * around;
}
