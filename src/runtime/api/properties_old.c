/* The device properties in the layout from before HIP 6.0. */
#include "runtime/api/api.h"
#include "runtime/core/device.h"
#include "runtime/core/chip.h"

#include <hip/hip_deprecated.h>
#include <stdlib.h>
#include <string.h>

#define SHARED(field)                                                                              \
    {offsetof(hipDeviceProp_tR0000, field), offsetof(hipDeviceProp_t, field),                      \
     sizeof((hipDeviceProp_t *)NULL)->field}

/* Each has the same type in both layouts. */
static const struct shared_field {
    uint16_t old_offset, offset, size;
} fields[] = {
    SHARED(name),
    SHARED(totalGlobalMem),
    SHARED(sharedMemPerBlock),
    SHARED(regsPerBlock),
    SHARED(warpSize),
    SHARED(maxThreadsPerBlock),
    SHARED(maxThreadsDim),
    SHARED(maxGridSize),
    SHARED(clockRate),
    SHARED(memoryClockRate),
    SHARED(memoryBusWidth),
    SHARED(totalConstMem),
    SHARED(major),
    SHARED(minor),
    SHARED(multiProcessorCount),
    SHARED(l2CacheSize),
    SHARED(maxThreadsPerMultiProcessor),
    SHARED(computeMode),
    SHARED(clockInstructionRate),
    SHARED(arch),
    SHARED(concurrentKernels),
    SHARED(pciDomainID),
    SHARED(pciBusID),
    SHARED(pciDeviceID),
    SHARED(maxSharedMemoryPerMultiProcessor),
    SHARED(isMultiGpuBoard),
    SHARED(canMapHostMemory),
    SHARED(gcnArchName),
    SHARED(integrated),
    SHARED(cooperativeLaunch),
    SHARED(cooperativeMultiDeviceLaunch),
    SHARED(maxTexture1DLinear),
    SHARED(maxTexture1D),
    SHARED(maxTexture2D),
    SHARED(maxTexture3D),
    SHARED(memPitch),
    SHARED(textureAlignment),
    SHARED(texturePitchAlignment),
    SHARED(kernelExecTimeoutEnabled),
    SHARED(ECCEnabled),
    SHARED(tccDriver),
    SHARED(cooperativeMultiDeviceUnmatchedFunc),
    SHARED(cooperativeMultiDeviceUnmatchedGridDim),
    SHARED(cooperativeMultiDeviceUnmatchedBlockDim),
    SHARED(cooperativeMultiDeviceUnmatchedSharedMem),
    SHARED(isLargeBar),
    SHARED(asicRevision),
    SHARED(managedMemory),
    SHARED(directManagedMemAccessFromHost),
    SHARED(concurrentManagedAccess),
    SHARED(pageableMemoryAccess),
    SHARED(pageableMemoryAccessUsesHostPageTables),
};

static hipError_t get_properties(hipDeviceProp_tR0000 *out, int ordinal)
{
    if (!out)
        return hipErrorInvalidValue;
    if (!device_find(ordinal))
        return hipErrorInvalidDevice;
    chip_settle();
    const hipDeviceProp_t *properties = &devices[ordinal].properties;
    const char *stepping = strchrnul(properties->gcnArchName, ':') - 1;
    *out = (hipDeviceProp_tR0000){.gcnArch = 100 * properties->major + 10 * properties->minor +
                                             (int)strtol(stepping, NULL, 16)};
    for (const struct shared_field *field = fields; field < fields + COUNT_OF(fields); field++)
        memcpy((char *)out + field->old_offset, (const char *)properties + field->offset,
               field->size);
    return hipSuccess;
}

hipError_t hipGetDevicePropertiesR0000(hipDeviceProp_tR0000 *properties, int device)
{
    return API(get_properties(properties, device), properties, device);
}

hipError_t hipChooseDeviceR0000(int *device, const hipDeviceProp_tR0000 *wanted)
{
    hipDeviceProp_t converted = {0};
    for (const struct shared_field *field = fields; wanted && field < fields + COUNT_OF(fields);
         field++)
        memcpy((char *)&converted + field->offset, (const char *)wanted + field->old_offset,
               field->size);
    return hipChooseDevice(device, wanted ? &converted : NULL);
}

#undef hipGetDeviceProperties
#undef hipChooseDevice
#define EXPORT_ALIAS(name)                                                                         \
    extern __typeof__(name##R0000) name __attribute__((alias(#name "R0000"), visibility("defaul"   \
                                                                                        "t")))

EXPORT_ALIAS(hipGetDeviceProperties);
EXPORT_ALIAS(hipChooseDevice);
