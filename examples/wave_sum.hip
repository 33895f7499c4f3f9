// Sums an array with shuffles, in a way that is right for both wave sizes. Try it as each:
//
//   hipcc --offload-arch=gfx1030 wave_sum.hip -o wave32 && ./wave32
//   hipcc --offload-arch=gfx90a wave_sum.hip -o wave64 && ./wave64
#include "example.h"

__global__ void sum(const int *values, int count, int *total, int *wave_size)
{
    int mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        mine += values[i];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        mine += __shfl_down(mine, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, mine);
    *wave_size = warpSize;
}

__managed__ int total, wave_size;

int main()
{
    constexpr int count = 10000;
    int *values;
    CHECK(hipMallocManaged(&values, count * sizeof(int)));
    for (int i = 0; i < count; i++)
        values[i] = i + 1;
    sum<<<8, 256>>>(values, count, &total, &wave_size);
    CHECK(hipGetLastError());
    CHECK(hipDeviceSynchronize());
    CHECK(hipFree(values));
    printf("Waves of %d lanes made the sum %d.\n", wave_size, total);
    return verdict(total == count * (count + 1) / 2);
}
