#include "runtime/core/chip.h"

#include "runtime/core/backend.h"
#include "runtime/core/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(const struct arch *) chip;
static atomic_bool is_settled;
static bool wants_xnack;

__attribute__((constructor)) static void guard_lock(void)
{
    hold_across_fork(&lock, RANK_HANDLE);
}

void chip_start(const struct arch *arch, bool is_named)
{
    chip = arch;
    is_settled = is_named || !backend->runs_any_wave_size;
    const char *xnack = getenv("HSA_XNACK");
    wants_xnack = xnack && !strcmp(xnack, "1") && backend->shares_host_memory;
}

const struct arch *chip_current(void)
{
    return chip;
}

bool chip_reaches_pageable_memory(void)
{
    return wants_xnack && chip->has_xnack;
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
}

static void become(const struct arch *arch)
{
    chip = arch;
    for (int i = 0; i < device_count; i++)
        chip_describe(&devices[i].properties);
}

void chip_settle(void)
{
    if (is_settled)
        return;
    pthread_mutex_lock(&lock);
    is_settled = true;
    pthread_mutex_unlock(&lock);
}

/* Variables alone have no wave size. */
static const struct bundle_image *suitable_image(const struct bundle *bundle)
{
    const struct bundle_image *best = NULL;
    for (const struct bundle_image *image = bundle->images;
         image < bundle->images + bundle->image_count; image++)
        if (image->wave_size == chip->wave_size &&
            (!best || arch_fit(image->arch, chip) > arch_fit(best->arch, chip)))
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
    if (!is_settled && own && !suitable_image(bundle))
        become(own);
    *out_image = suitable_image(bundle);
    if (!*out_image || (*out_image)->kernel_count)
        is_settled = true;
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
