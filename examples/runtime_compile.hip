// Makes a kernel from text while the program runs, with hiprtc.
//
//   hipcc runtime_compile.hip -lhiprtc -o runtime_compile && ./runtime_compile
#include "example.h"

#include <hip/hiprtc.h>

#include <string>
#include <vector>

constexpr const char *source = R"(
template <int Power> __global__ void powers(int *out)
{
    int result = 1;
    for (int i = 0; i < Power; i++)
        result *= threadIdx.x;
    out[threadIdx.x] = result;
})";

// Stops with the compiler's log if `result` is a failure.
void check_rtc(hiprtcResult result, hiprtcProgram program)
{
    if (result == HIPRTC_SUCCESS)
        return;
    size_t size = 0;
    hiprtcGetProgramLogSize(program, &size);
    std::string log(size, '\0');
    hiprtcGetProgramLog(program, log.data());
    fprintf(stderr, "%s\n%s", hiprtcGetErrorString(result), log.c_str());
    exit(1);
}

int main()
{
    hiprtcProgram program = nullptr;
    const char *mangled;
    size_t size;
    check_rtc(hiprtcCreateProgram(&program, source, "powers.hip", 0, nullptr, nullptr), nullptr);
    check_rtc(hiprtcAddNameExpression(program, "powers<3>"), program);
    check_rtc(hiprtcCompileProgram(program, 0, nullptr), program);
    check_rtc(hiprtcGetLoweredName(program, "powers<3>", &mangled), program);
    check_rtc(hiprtcGetCodeSize(program, &size), program);
    std::vector<char> code(size);
    check_rtc(hiprtcGetCode(program, code.data()), program);

    hipModule_t module;
    hipFunction_t kernel;
    int *cubes;
    void *arguments[] = {&cubes};
    CHECK(hipModuleLoadData(&module, code.data()));
    CHECK(hipModuleGetFunction(&kernel, module, mangled));
    CHECK(hipMallocManaged(&cubes, 10 * sizeof(int)));
    CHECK(hipModuleLaunchKernel(kernel, 1, 1, 1, 10, 1, 1, 0, nullptr, arguments, nullptr));
    CHECK(hipDeviceSynchronize());
    printf("%s says that 9 cubed is %d.\n", mangled, cubes[9]);
    bool right = cubes[9] == 729;

    CHECK(hipFree(cubes));
    CHECK(hipModuleUnload(module));
    check_rtc(hiprtcDestroyProgram(&program), nullptr);
    return verdict(right);
}
