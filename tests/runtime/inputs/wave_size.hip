// Built as a library, a code object and a program. Each argument is a step that prints a word.
#include <hip/hip_runtime.h>

#include <dlfcn.h>

#include "check.h"

static int *lanes()
{
    int *out;
    CHECK_HIP(hipMallocManaged(&out, sizeof *out));
    return out;
}

static void show(const int *out)
{
    hipError_t result = hipDeviceSynchronize();
    if (result == hipSuccess)
        printf("%d ", *out);
    else
        printf("%s ", hipGetErrorName(result));
}

#ifdef KERNEL
extern "C" __global__ void KERNEL(int *out)
{
    *out = int(__popcll(__ballot(1)));
}

extern "C" void LAUNCHER()
{
    int *out = lanes();
    KERNEL<<<1, 64>>>(out);
    show(out);
}
#endif

#ifdef PROGRAM
static void load(const char *path)
{
    hipModule_t module;
    hipFunction_t function;
    int *out = lanes();
    void *arguments[] = {static_cast<void *>(&out)};
    if (hipError_t result = hipModuleLoad(&module, path)) {
        printf("%s ", hipGetErrorName(result));
        return;
    }
    CHECK_HIP(hipModuleGetFunction(&function, module, "vote"));
    CHECK_HIP(hipModuleLaunchKernel(function, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
    show(out);
}

int main(int argc, char **argv)
{
    int size;
    CHECK_HIP(hipInit(0));
    for (char **step = argv + 1; step < argv + argc; step++) {
        if (strstr(*step, ".co"))
            load(*step);
        else if (strstr(*step, ".so"))
            reinterpret_cast<void (*)()>(dlsym(dlopen(*step, RTLD_NOW), "launch"))();
        else if (hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, 0) == hipSuccess)
            printf("device:%d ", size);
    }
    return check_status();
}
#endif
