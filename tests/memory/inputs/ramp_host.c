/* The program of module_textures.sh. */
#include "check.h"
#include <hip/hip_runtime_api.h>

static float look_up(hipModule_t module, float at)
{
    hipFunction_t kernel;
    float *cell;
    CHECK_HIP(hipHostMalloc((void **)&cell, sizeof at, 0));
    *cell = at;
    CHECK_HIP(hipModuleGetFunction(&kernel, module, "look_up"));
    CHECK_HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&cell}, NULL));
    CHECK_HIP(hipDeviceSynchronize());
    at = *cell;
    CHECK_HIP(hipHostFree(cell));
    return at;
}

int main(void)
{
    hipModule_t module;
    hipArray_t array, bound;
    textureReference *ramp, *again;
    CHECK_HIP(hipModuleLoad(&module, "module.co"));
    CHECK_ERROR(hipModuleGetTexRef(&ramp, module, "plain"), hipErrorNotFound);
    CHECK_HIP(hipModuleGetTexRef(&ramp, module, "ramp"));
    CHECK_HIP(hipModuleGetTexRef(&again, module, "ramp"));
    CHECK_EQ(again, ramp);
    CHECK_HIP(hipArrayCreate(&array, &(HIP_ARRAY_DESCRIPTOR){2, 0, HIP_AD_FORMAT_FLOAT, 1}));
    CHECK_HIP(hipMemcpyHtoA(array, 0, (float[]){10, 20}, 2 * sizeof(float)));

    CHECK_HIP(hipTexRefSetAddressMode(ramp, 0, hipAddressModeBorder));
    CHECK_HIP(hipTexRefSetArray(ramp, array, HIP_TRSA_OVERRIDE_FORMAT));
    CHECK_HIP(hipTexRefGetArray(&bound, ramp));
    CHECK_EQ(bound, array);
    CHECK(look_up(module, 1) == 20 && look_up(module, 2) == 0);
    CHECK_HIP(hipTexRefSetFilterMode(ramp, hipFilterModeLinear));
    CHECK_HIP(hipTexRefSetFlags(ramp, HIP_TRSF_NORMALIZED_COORDINATES));
    CHECK(look_up(module, 0.5F) == 15);

    hipTextureObject_t object = ramp->textureObject;
    CHECK_HIP(hipModuleUnload(module));
    CHECK_ERROR(hipDestroyTextureObject(object), hipErrorInvalidValue);
    return check_status();
}
