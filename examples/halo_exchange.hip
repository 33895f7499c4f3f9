// Heat flows round a ring that is split among MPI ranks. The cells are in pinned host memory,
// which both kernels and any MPI can reach, on the CPU and on a GPU.
//
//   hipcc halo_exchange.hip $(pkg-config --cflags --libs ompi-c) -o halo && mpirun -n 2 ./halo
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#include "example.h"

#include <vector>

constexpr int cells = 4096, steps = 200; // A rank holds cells 1 to `cells`, and a halo at each end.
const double pi = acos(-1.0);

__global__ void diffuse(const double *now, double *next)
{
    int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
    next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
}

void shift(double *edge, int to, double *halo, int from)
{
    MPI_Sendrecv(edge, 1, MPI_DOUBLE, to, 0, halo, 1, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;

    // A sine wave keeps its shape and fades by a known factor each step.
    double angle = 2 * pi * 50 / (double(cells) * ranks), fade = pow((1 + cos(angle)) / 2, steps);
    std::vector<double> start(cells + 2), end(cells + 2);
    for (int i = 1; i <= cells; i++)
        start[i] = sin(angle * (rank * cells + i));

    double *now, *next;
    size_t bytes = start.size() * sizeof(double);
    CHECK(hipHostMalloc(&now, bytes));
    CHECK(hipHostMalloc(&next, bytes));
    CHECK(hipMemcpy(now, start.data(), bytes, hipMemcpyDefault));
    for (int step = 0; step < steps; step++) {
        shift(now + cells, right, now, left);
        shift(now + 1, left, now + cells + 1, right);
        diffuse<<<cells / 256, 256>>>(now, next);
        CHECK(hipGetLastError());
        CHECK(hipDeviceSynchronize());
        std::swap(now, next);
    }
    CHECK(hipMemcpy(end.data(), now, bytes, hipMemcpyDefault));
    CHECK(hipHostFree(now));
    CHECK(hipHostFree(next));

    double error = 0;
    for (int i = 1; i <= cells; i++)
        error += fabs(end[i] - fade * start[i]);
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank != 0)
        return 0;
    printf("%d ranks, %d steps: the errors add up to %.1e.\n", ranks, steps, error);
    return verdict(error < 1e-8);
}
