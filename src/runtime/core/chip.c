#include "runtime/core/chip.h"

#include "runtime/core/backend.h"
#include "runtime/core/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(const struct arch *) chip;
static atomic_bool is_settled;
static bool is_chosen; /* by the program or its user, and not by default */
static bool wants_xnack;
static bool has_hip_code; /* that has been loaded for the AMD chip */

__attribute__((constructor)) static void guard_lock(void)
{
    hold_across_fork(&lock, RANK_HANDLE);
}

void chip_start(const struct arch *arch, bool is_named)
{
    chip = arch;
    is_chosen = is_named;
    is_settled = is_named || arch->is_cuda || !backend->runs_any_wave_size;
    const char *xnack = getenv("HSA_XNACK");
    wants_xnack = xnack && !strcmp(xnack, "1") && backend->shares_host_memory;
}

const struct arch *chip_current(void)
{
    return chip;
}

int chip_version_to_show(int card)
{
    int own = (int)arch_version(chip);
    return is_chosen && own < card ? own : card;
}

bool chip_reaches_pageable_memory(void)
{
    return wants_xnack && chip->has_xnack;
}

/* What NVIDIA's chips have in common, where it differs from AMD's. */
static void describe_cuda(hipDeviceProp_t *properties, const struct arch *arch)
{
    enum { KIB = 1024, USUAL_SHARED = 48 * KIB, CONSTANTS = 64 * KIB, REGISTERS = 64 * KIB };
    enum { BLOCK_DEPTH = 64, PITCH_ALIGNMENT = 32, WINDOW = 128 * KIB * KIB };
    enum { WIDTH = 128 * KIB, HEIGHT = 64 * KIB, EDGE = 32 * KIB, DEPTH = 16 * KIB };
    enum { CUBE_LAYERS = 2046, FIRST_WITH_RESERVED_SHARED = 8 };
    hipDeviceProp_t *p = properties;
    p->sharedMemPerBlock = USUAL_SHARED;
    p->reservedSharedMemPerBlock = arch->major >= FIRST_WITH_RESERVED_SHARED ? KIB : 0;
    p->sharedMemPerMultiprocessor += p->reservedSharedMemPerBlock;
    p->regsPerBlock = p->regsPerMultiprocessor = REGISTERS;
    p->totalConstMem = CONSTANTS;
    p->maxThreadsDim[2] = BLOCK_DEPTH;
    p->maxGridSize[1] = p->maxGridSize[2] = UINT16_MAX;
    p->accessPolicyMaxWindowSize = WINDOW;
    p->computePreemptionSupported = p->hostRegisterReadOnlySupported = 1;
    p->singleToDoublePrecisionPerfRatio = 2;

    p->texturePitchAlignment = PITCH_ALIGNMENT;
    p->maxTexture1D = p->maxTexture2D[0] = p->maxTexture2DLinear[0] = p->maxSurface2D[0] = WIDTH;
    p->maxTexture2D[1] = p->maxTexture2DLinear[1] = p->maxSurface2D[1] = HEIGHT;
    p->maxTexture3D[2] = p->maxSurface3D[2] = DEPTH;
    p->maxTexture1DMipmap = p->maxSurface1D = p->maxTextureCubemap = p->maxSurfaceCubemap = EDGE;
    p->maxTexture1DLayered[0] = p->maxSurface1DLayered[0] = EDGE;
    p->maxTextureCubemapLayered[0] = p->maxSurfaceCubemapLayered[0] = EDGE;
    p->maxTextureCubemapLayered[1] = p->maxSurfaceCubemapLayered[1] = CUBE_LAYERS;
    for (int axis = 0; axis < 2; axis++) {
        p->maxTexture2DMipmap[axis] = p->maxTexture2DGather[axis] = EDGE;
        p->maxTexture2DLayered[axis] = p->maxSurface2DLayered[axis] = EDGE;
    }
}

void chip_describe(hipDeviceProp_t *properties)
{
    enum { SIMDS = 4 }; /* of a compute unit, or of a pair of them from gfx10 on */
    const struct arch *arch = chip;
    properties->pageableMemoryAccess = chip_reaches_pageable_memory();
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s%s", arch->name,
             properties->pageableMemoryAccess ? ":xnack+" : "");
    properties->major = (int)arch->major;
    properties->minor = (int)arch->minor;
    properties->warpSize = (int)arch->wave_size;
    properties->sharedMemPerBlock = arch->shared_bytes;
    properties->sharedMemPerBlockOptin = arch->shared_bytes;
    properties->sharedMemPerMultiprocessor = arch->shared_bytes;
    properties->maxSharedMemoryPerMultiProcessor = arch->shared_bytes;
    properties->regsPerBlock = (int)(SIMDS * arch->wave_size * arch->lane_registers);
    properties->regsPerMultiprocessor = properties->regsPerBlock;
    if (arch->is_cuda)
        describe_cuda(properties, arch);
}

static void become(const struct arch *arch)
{
    chip = arch;
    for (int i = 0; i < device_count; i++) {
        chip_describe(&devices[i].properties);
        if (backend->device_describe)
            (void)backend->device_describe(&devices[i]);
    }
}

void chip_settle_for_cuda(void)
{
    if (chip->is_cuda)
        return;
    pthread_mutex_lock(&lock);
    if (!chip->is_cuda && !has_hip_code) {
        is_chosen = false;
        become(arch_find(ARCH_CUDA_DEFAULT));
    }
    is_settled = true;
    pthread_mutex_unlock(&lock);
}

void chip_settle(void)
{
    if (is_settled)
        return;
    pthread_mutex_lock(&lock);
    is_settled = true;
    pthread_mutex_unlock(&lock);
}

/* CUDA's code is best if it is the latest that is not for a later chip than the device. */
static int rank_of(const struct bundle_image *image)
{
    const struct arch *target = arch_find(image->arch);
    if (!target || !target->is_cuda || !chip->is_cuda)
        return (int)arch_fit(image->arch, chip);
    int version = (int)arch_version(target);
    return version <= 10 * devices->properties.major + devices->properties.minor ? version
                                                                                 : -version;
}

/* Variables alone have no wave size. */
static const struct bundle_image *suitable_image(const struct bundle *bundle)
{
    const struct bundle_image *best = NULL;
    for (const struct bundle_image *image = bundle->images;
         image < bundle->images + bundle->image_count; image++)
        if (image->wave_size == chip->wave_size && (!best || rank_of(image) > rank_of(best)))
            best = image;
    return best || bundle->images[0].kernel_count ? best : &bundle->images[0];
}

hipError_t chip_choose_image(const struct bundle *bundle, const char *origin,
                             const struct bundle_image **out_image)
{
    if (bundle->image_count == 0)
        return hipErrorNoBinaryForGpu;
    const struct bundle_image *first = &bundle->images[0];
    const struct arch *own = arch_find_chip(first->arch);
    pthread_mutex_lock(&lock);
    bool is_first_cuda = own && own->is_cuda && !chip->is_cuda && !has_hip_code;
    if (is_first_cuda || (!is_settled && own && !suitable_image(bundle))) {
        is_chosen = true;
        become(own);
    }
    *out_image = suitable_image(bundle);
    if (!*out_image || (*out_image)->kernel_count)
        is_settled = true;
    if (*out_image && own && !own->is_cuda)
        has_hip_code = true;
    pthread_mutex_unlock(&lock);
    if (*out_image)
        return hipSuccess;
    report("cannot load %s: it is built for %s, with waves of %u, and the device is a %s, with "
           "waves of %u. Add --offload-arch=%s to its build, or build all code for %s and set "
           "ROSEHIP_ARCH=%s%s",
           origin, first->arch, first->wave_size, chip->name, chip->wave_size, chip->name,
           first->arch, first->arch, backend->runs_any_wave_size ? "" : " and ROSEHIP_DEVICE=cpu");
    return hipErrorNoBinaryForGpu;
}
