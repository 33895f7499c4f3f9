// The code object of launches.c.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

__device__ int counter = 40;
__managed__ int shared_with_host = 7;

// Adds 1 to the cell of each work-item; `width` and `height` are the grid's in work-items, and
// `block` the size of its whole blocks.
extern "C" __global__ void visit(int *cells, unsigned width, unsigned height, dim3 block)
{
    unsigned x = blockIdx.x * block.x + threadIdx.x, y = blockIdx.y * block.y + threadIdx.y;
    cells[((blockIdx.z * block.z + threadIdx.z) * height + y) * width + x] += 1;
}

extern "C" __global__ void __launch_bounds__(64) use_variables(float *quotient, float a, float b)
{
    counter += shared_with_host++;
    *quotient = a / b;
}

// Ends when `wanted` blocks, of any launches, have started.
extern "C" __global__ void meet(int *arrived, int wanted)
{
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (*(volatile int *)arrived < wanted) {
        }
    }
    __syncthreads();
}

extern "C" __global__ void rotate(int *cells, int rounds)
{
    auto grids = cooperative_groups::this_multi_grid();
    unsigned rank = grids.thread_rank();
    for (int i = 0; i < rounds; i++) {
        int next = cells[(rank + 1) % grids.size()];
        grids.sync();
        cells[rank] = next;
        grids.sync();
    }
}

struct Large {
    int values[500];
};

extern "C" __global__ void use_much_stack(Large large, int *out)
{
    volatile int own[4000];
    for (int i = 0; i < 4000; i++)
        own[i] = large.values[i % 500];
    out[threadIdx.x] = own[threadIdx.x * 61];
}

extern "C" __global__ void use_services(int *out, const char *none)
{
    int *cell = (int *)malloc(sizeof *cell);
    *cell = printf("%hhd|%5.2f|%-4s|%*d|%.*s|%#lx|%c%%|%s|%u\n", 255, 3.14159, "ab", -3, 7, 2,
                   "xyz", 1UL << 40, 'q', none, -1);
    *out = *cell;
}
