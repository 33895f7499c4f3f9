/* What hangs a card does not hang the CPU. */
// devices: cpu
#include "cuda_check.h"

enum { THREADS = 64, WARP = 32, MOST = 40 };
constexpr unsigned ALL = 0xffffffff;

/* The first lanes name the others, which wait at a vote of another kind. */
__global__ void names_too_many(unsigned *out, unsigned count)
{
    unsigned sum = 0;
    for (unsigned i = threadIdx.x % WARP; i < count; i += WARP)
        sum += __reduce_add_sync(ALL, 1);
    sum += 100 * __popc(__ballot_sync(ALL, true));
    out[threadIdx.x] = sum + 10000 * __reduce_add_sync(ALL, 1);
}

__global__ void waits_apart()
{
    __barrier_sync_count(1 + threadIdx.x / WARP, THREADS);
}

int main()
{
    unsigned *out = managed_array<unsigned>(THREADS);
    names_too_many<<<1, THREADS>>>(out, MOST);
    CHECK_KERNELS();
    for (unsigned t = 0; t < THREADS; t++)
        CHECK_EQ(out[t], 323232 + (t % WARP < MOST - WARP ? MOST - WARP : 0));
    waits_apart<<<1, THREADS>>>();
    CHECK_EQ(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
    return check_status();
}
