// A missing barrier, which a chip would punish only now and then. The checker names both lines:
//
//   hipcc find_a_race.hip -o race
//   ROSEHIP_CHECK=all ./race forget-the-barrier
//   ROSEHIP_CHECK=all ./race
#include "example.h"

constexpr int count = 256;

__global__ void reverse(int *values, bool wait)
{
    __shared__ int staged[count];
    staged[threadIdx.x] = values[threadIdx.x];
    if (wait)
        __syncthreads();
    values[threadIdx.x] = staged[count - 1 - threadIdx.x];
}

int main(int argc, char **)
{
    int *values;
    CHECK(hipMallocManaged(&values, count * sizeof(int)));
    for (int i = 0; i < count; i++)
        values[i] = i;
    reverse<<<1, count>>>(values, argc < 2);
    CHECK(hipGetLastError());
    CHECK(hipDeviceSynchronize());
    bool right = true;
    for (int i = 0; i < count; i++)
        right &= values[i] == count - 1 - i;
    CHECK(hipFree(values));
    return verdict(right);
}
