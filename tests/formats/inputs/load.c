/* load CODE_OBJECT, or load UNLINKED UNLINKED...: runs `compute` with 2000 added to `base`, and
 * prints its result. */
#include "check.h"

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

static void *link_files(char **paths)
{
    hiprtcLinkState link;
    void *code;
    size_t size;
    CHECK_HIP(hiprtcLinkCreate(0, NULL, NULL, &link));
    for (; *paths; paths++)
        CHECK_HIP(
            hiprtcLinkAddFile(link, HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE, *paths, 0, NULL, NULL));
    CHECK_HIP(hiprtcLinkComplete(link, &code, &size));
    return code;
}

int main(int argc, char **argv)
{
    hipModule_t module;
    CHECK_HIP(argc == 2 ? hipModuleLoad(&module, argv[1])
                        : hipModuleLoadData(&module, link_files(argv + 1)));
    hipDeviceptr_t variable;
    int base;
    CHECK_HIP(hipModuleGetGlobal(&variable, NULL, module, "base"));
    CHECK_HIP(hipMemcpyDtoH(&base, variable, sizeof base));
    base += 2000;
    CHECK_HIP(hipMemcpyHtoD(variable, &base, sizeof base));

    hipFunction_t compute;
    void *out;
    CHECK_HIP(hipHostMalloc(&out, sizeof(int), 0));
    CHECK_HIP(hipModuleGetFunction(&compute, module, "compute"));
    CHECK_HIP(hipModuleLaunchKernel(compute, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&out}, NULL));
    CHECK_HIP(hipDeviceSynchronize());
    printf("%d\n", *(int *)out);
    return 0;
}
