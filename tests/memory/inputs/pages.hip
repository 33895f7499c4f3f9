/* Uses each kind of memory whose pages the runtime or the checker handles itself. */
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

constexpr size_t kLarge = (300 << 20) + 4100, kVariable = (2 << 20) + 1; // no whole pages

__device__ char zeros[kVariable];

__global__ void add(const char *from, size_t last, int *sum)
{
    if (from[last] + zeros[kVariable - 1] > 0)
        *sum += from[last] + 1000;
}

static void add_last(void *memory, size_t size, char value, int *sum)
{
    if (value)
        (void)hipMemset((char *)memory + size - 1, value, 1);
    add<<<1, 1>>>((char *)memory, size - 1, sum);
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    int *sum;
    char *small, *large, *pinned, *pooled;
    if (hipMallocManaged(&sum, sizeof *sum) || hipMalloc(&small, 100) ||
        hipMalloc(&large, kLarge) || hipHostMalloc(&pinned, 5000) ||
        hipMallocAsync(&pooled, 70000, nullptr))
        return 1;
    *sum = 0;
    if (!strcmp(mode, "distance")) { // as the checker keeps them, where addresses allow
        puts(labs(large - small) > 100 << 20 ? "far apart" : "near");
        return 1;
    }
    add_last(small, 100, 1, sum);
    add_last(large, kLarge, strcmp(mode, "unwritten") ? 1 : 0, sum);
    add_last(pinned, 5000, 2, sum);
    add_last(pooled, 70000, 2, sum);
    if (hipFreeAsync(pooled, nullptr) || hipFree(large) || hipFree(small) || hipHostFree(pinned))
        return 1;
    printf("pages of %d KiB, sum %d\n", getpagesize() >> 10, *sum);
    return hipFree(sum);
}
