/* `rosehip info` asks the runtime, so it shows what a program would get in this environment. */
#include "tools/rosehip/commands.h"

#include "abi/device_choice.h"
#include "base/machine/machine.h"
#include "base/prefix.h"
#include "tools/common/tool.h"
#include "tools/common/version.h"

#include <hip/hip_runtime_api.h>
#include <stdio.h>

static const char *vector_width(void)
{
    const char *cpu = getenv("ROSEHIP_CPU");
    if (cpu && *cpu && !equal(cpu, "native"))
        return formatted("that of %s (ROSEHIP_CPU)", cpu);
    return machine_vector_width();
}

static void print_device(int ordinal)
{
    hipDeviceProp_t device;
    hipError_t error = hipGetDeviceProperties(&device, ordinal);
    if (error != hipSuccess)
        die("cannot query device %d: %s", ordinal, hipGetErrorString(error));
    printf("\nDevice %d:     %s\n", ordinal, device.name);
    printf("Arch:         %s\n", device.gcnArchName);
    printf("Wave size:    %d\n", device.warpSize);
    bool is_cpu = string_after(device.name, "Rosehip CPU");
    if (is_cpu)
        printf("Vector width: %s\n", vector_width());
    printf("%-14s%d\n", is_cpu ? "Workers:" : "SMs:", device.multiProcessorCount);
    printf("Memory:       %.1f GiB\n", (double)device.totalGlobalMem / (1 << 30));
}

int info_command(int argc, char **argv)
{
    if (argc > 1) {
        puts("Usage: rosehip info\n"
             "Shows the devices, the cache and the tools that a program would get in this "
             "environment.\n"
             "It names what is missing or mismatched, and the cure.");
        return !asks_for_help(argv[1]);
    }
    printf("Rosehip:      " ROSEHIP_VERSION " (HIP " HIP_VERSION_TEXT ") in %s\n", installed(""));
    printf("Cache:        %s\n", cache_summary());
    int count;
    hipError_t error = hipGetDeviceCount(&count);
    if (error != hipSuccess)
        die("there is no usable device: %s", hipGetErrorString(error));
    printf("Back end:     %s\n", rosehip_device_choice());
    for (int i = 0; i < count; i++)
        print_device(i);
    putchar('\n');
    diagnose(string_after(rosehip_device_choice(), "nvidia"));
    return 0;
}
