void openmp(double *out, const double *in, int nx, int ny, int nz)
{
#pragma omp parallel for collapse(2)
    for (int z = 0; z < nz; z++) {
        for (int y = 0; y < ny; y++) {
            const double *row = in + (z * ny + y) * nx;
            const double *south = in + (z * ny + (y + ny - 1) % ny) * nx;
            const double *north = in + (z * ny + (y + 1) % ny) * nx;
            const double *below = in + ((z + nz - 1) % nz * ny + y) * nx;
            const double *above = in + ((z + 1) % nz * ny + y) * nx;
            double *restrict next = out + (z * ny + y) * nx;
            for (int x = 0; x < nx; x++)
                next[x] = 0.4 * row[x] + 0.1 * (south[x] + north[x] + below[x] + above[x]);
            next[0] += 0.1 * (row[nx - 1] + row[1]);
            for (int x = 1; x < nx - 1; x++)
                next[x] += 0.1 * (row[x - 1] + row[x + 1]);
            next[nx - 1] += 0.1 * (row[nx - 2] + row[0]);
        }
    }
}
