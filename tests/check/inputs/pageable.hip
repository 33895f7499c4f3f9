// pageable [wild|overrun]: a kernel uses the program's heap, stack and variables.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstring>
#include <vector>

enum { COUNT = 3000 };

__global__ void add(int *sums, const int *a, const int *b)
{
    for (unsigned i = threadIdx.x; i < COUNT; i += blockDim.x)
        sums[i] = a[i] + b[i];
}

static int variable[COUNT];

int main(int argc, char **argv)
{
    std::vector<int> heap(COUNT, 1);
    int stack[COUNT] = {}, *sums = stack;
    variable[COUNT - 1] = 2;
    hipDeviceProp_t device;
    if (hipGetDeviceProperties(&device, 0) != hipSuccess)
        return 1;
    if (argc > 1 && !strcmp(argv[1], "wild"))
        sums = nullptr;
    else if (argc > 1 && hipMalloc(&sums, sizeof stack - sizeof(int)) != hipSuccess)
        return 1;
    const bool hints =
        hipMemPrefetchAsync(stack, sizeof stack, 0) == hipSuccess &&
        hipMemAdvise(stack, sizeof stack, hipMemAdviseSetReadMostly, 0) == hipSuccess;
    (void)hipGetLastError();
    add<<<1, 64>>>(sums, heap.data(), variable);
    if (hipDeviceSynchronize() != hipSuccess)
        return 1;
    printf("%s access %d hints %d sum %d\n", device.gcnArchName, device.pageableMemoryAccess, hints,
           stack[COUNT - 1]);
}
