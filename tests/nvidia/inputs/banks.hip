// One half of a program for -fgpu-rdc, and with -DSECOND_FILE the other. It prints where its
// __constant__ variable lives. Given an argument, it also tries modules from hiprtc.
#include "check.h"

#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>
#include <vector>

#ifdef SECOND_FILE
__constant__ int factors[2] = {2, 3};
#else
extern __constant__ int factors[2];

__global__ void multiply(int *result, int at)
{
    *result *= factors[at];
#ifdef USES_HEAP
    if (at < 0)
        free(malloc(*result));
#endif
}

#ifdef CROWDED
template <int N> __global__ void filler() {}
template <int... N> std::vector<void (*)()> fillers(std::integer_sequence<int, N...>)
{
    return {filler<N>...};
}
auto crowd = fillers(std::make_integer_sequence<int, 64>());
#endif

static const char source[] = R"(
    __constant__ int factors[2] = {2, 3};
    extern "C" __global__ void multiply(int *result, int at) { *result *= factors[at]; })";

static std::vector<char> compile()
{
    hiprtcProgram program;
    size_t size;
    REQUIRE(!hiprtcCreateProgram(&program, source, "banks.hip", 0, nullptr, nullptr));
    REQUIRE(!hiprtcCompileProgram(program, 0, nullptr) && !hiprtcGetCodeSize(program, &size));
    std::vector<char> code(size);
    REQUIRE(!hiprtcGetCode(program, code.data()) && !hiprtcDestroyProgram(&program));
    return code;
}

// Each module of one code object has its own variables, for as long as it is loaded.
static void test_modules(int *result)
{
    const std::vector<char> code = compile();
    hipModule_t modules[2];
    hipDeviceptr_t address;
    for (hipModule_t &module : modules)
        CHECK_HIP(hipModuleLoadData(&module, code.data()));
    CHECK_HIP(hipModuleGetGlobal(&address, nullptr, modules[0], "factors"));
    CHECK_HIP(hipMemsetD32(address, 7, 2));
    *result = 1;
    int at = 1;
    void *arguments[] = {&result, &at};
    for (hipModule_t module : modules) {
        hipFunction_t kernel;
        CHECK_HIP(hipModuleGetFunction(&kernel, module, "multiply"));
        CHECK_HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
        CHECK_HIP(hipModuleUnload(module));
    }
    CHECK_EQ(*result, 7 * 3);
    CHECK(hipMemGetAddressRange(nullptr, nullptr, address) != hipSuccess);
}

__device__ int neighbour;

int main(int argc, char **)
{
    const int five = 5;
    int *result;
    void *variables[2], *starts[2];
    CHECK_HIP(hipMemcpyToSymbol(factors, &five, sizeof five));
    CHECK_HIP(hipHostMalloc(&result, sizeof *result));
    *result = 1;
    multiply<<<1, 1>>>(result, 0);
    multiply<<<1, 1>>>(result, 1);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*result, 5 * 3);
    CHECK_HIP(hipGetSymbolAddress(&variables[0], factors));
    CHECK_HIP(hipGetSymbolAddress(&variables[1], neighbour));
    for (int i = 0; i < 2; i++)
        CHECK_HIP(hipMemGetAddressRange(&starts[i], nullptr, variables[i]));
    puts(starts[0] == starts[1] ? "segment" : "bank");
    if (argc > 1)
        test_modules(result);
    return check_status();
}
#endif
