// Kernels that the differential tester once caught the compiler on, reduced to their point.
#include <check.h>
#include <hip/hip_runtime.h>

constexpr int threads = 256;

// Waves that return early must finish their last statements before the others pass a barrier.
__global__ void return_before_barrier(int *out)
{
    __shared__ int cells[threads];
    cells[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x >= 64) {
        out[threadIdx.x] = cells[0];
        return;
    }
    __syncthreads();
    cells[threadIdx.x] = 2;
    __syncthreads();
    out[threadIdx.x] = __builtin_amdgcn_readfirstlane(cells[1]);
}

int main()
{
    int *out;
    CHECK_HIP(hipMallocManaged(&out, threads * sizeof *out));
    return_before_barrier<<<1, threads>>>(out);
    CHECK_HIP(hipDeviceSynchronize());
    for (int t = 0; t < threads; t++)
        CHECK_EQ(out[t], t < 64 ? 2 : 1);
    return check_status();
}
