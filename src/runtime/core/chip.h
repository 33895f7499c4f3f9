/* The chip that all devices behave as: AMD's, or NVIDIA's in a CUDA program. Code never runs with
 * another wave size than the one that they report. If nothing names a chip, as in a host program
 * that only loads code objects, the default gives way to the first code loaded, unless the program
 * has been told of it by then. */
#ifndef ROSEHIP_RUNTIME_CORE_CHIP_H
#define ROSEHIP_RUNTIME_CORE_CHIP_H

#include "base/arch.h"
#include "base/bundle.h"
#include "runtime/core/runtime.h"

/* While the runtime starts, before the devices are opened. */
void chip_start(const struct arch *arch, bool is_named);

const struct arch *chip_current(void);

/* The compute capability that a CUDA program sees on a card, such as 80. It is no later than the
 * chip's, or the host might choose a kernel that __CUDA_ARCH__ has left empty. */
int chip_version_to_show(int card);

/* Whether HSA_XNACK lets kernels use memory that HIP knows nothing of. */
bool chip_reaches_pageable_memory(void);

/* Fills in the properties that differ between chips. */
void chip_describe(hipDeviceProp_t *properties);

/* Call it before the program is shown the chip's name, version or wave size. */
void chip_settle(void);

/* The same for CUDA's API. An AMD chip gives way, unless HIP code has been loaded for it. */
void chip_settle_for_cuda(void);

/* The image for the chip, else for its family, else the first with its wave size. If there is none,
 * says so of `origin` and gives hipErrorNoBinaryForGpu; that is then final. */
hipError_t chip_choose_image(const struct bundle *bundle, const char *origin,
                             const struct bundle_image **out_image);

#endif
