// Prints what the process was given, or checks how much memory stays resident.
#include <hip/hip_runtime.h>

#include <sys/resource.h>

#include "check.h"

enum { MIB = 1 << 20, LARGE = 256 * MIB };

__device__ char on_device[LARGE];
__constant__ char constant[LARGE];
__managed__ char managed[LARGE];
__managed__ int seven = 7;

__global__ void touch()
{
    size_t at = size_t(threadIdx.x) * (LARGE / 64);
    on_device[at] += char(seven);
    managed[at] += char(on_device[at] + constant[at]);
}

static long peak_mib()
{
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >> 10;
}

static void use_variables()
{
    for (int device = 0; device < 2; device++) {
        CHECK_HIP(hipSetDevice(device));
        touch<<<1, 64>>>();
        CHECK_HIP(hipDeviceSynchronize());
    }
    CHECK_EQ(managed[LARGE / 64], 14);
    CHECK_EQ(managed[LARGE - 1], 0);
    CHECK(peak_mib() < 100);
}

// Under a limit of 512 MiB, of which `managed` counts for half but takes nothing.
static void allocate_and_free()
{
    for (size_t size = 20 * MIB; size < 100 * MIB; size += size / 4) {
        void *memory;
        CHECK_HIP(hipMalloc(&memory, size));
        CHECK_HIP(hipMemset(memory, 1, size));
        CHECK_HIP(hipFree(memory));
    }
    CHECK(peak_mib() < 200);
}

int main(int argc, char **argv)
{
    hipDeviceProp_t properties;
    int count;
    const char *wanted = argc > 1 ? argv[1] : "";
    if (hipGetDeviceCount(&count) != hipSuccess || !strcmp(wanted, "devices"))
        return printf("%d\n", count) < 0;
    CHECK_HIP(hipGetDeviceProperties(&properties, 0));
    if (!strcmp(wanted, "variables"))
        use_variables();
    else if (!strcmp(wanted, "free"))
        allocate_and_free();
    else if (!strcmp(wanted, "cores"))
        printf("%d\n", properties.multiProcessorCount);
    else
        printf("%d %zu\n", properties.multiProcessorCount, properties.totalGlobalMem / MIB);
    return check_status();
}
