/* One text of PTX, for a whole module or one kernel of it, and what the driver makes of it. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_PROGRAM_H
#define ROSEHIP_RUNTIME_NVIDIA_PROGRAM_H

#include "base/cache.h"
#include "runtime/nvidia/gpu.h"

/* An AMD chip can launch any kernel with 1,024 threads. Here a kernel first gets all the registers
 * that it wants, and is compiled again with fewer only for a block that would not fit. */
enum { TIER_COUNT = 3 };
size_t lean_tier_for(uint32_t threads);

struct program {
    const char *ptx;
    struct cache_entry compiled; /* holds the PTX, unless the image does */
    void *modules[TIER_COUNT];   /* the driver's */
    hipError_t refusal;          /* of our compiler or the driver's, who would only repeat it */
};

/* Which of a kernel's entries a launch needs. */
struct choice {
    size_t tier;
    bool ragged;  /* its block ends in part of a wave */
    bool overlap; /* its arguments are not as far apart as the usual code needs */
};

/* Where a module's banked variables are. */
struct bank_home {
    atomic_bool is_placed; /* for good: in the first program that was loaded, or not at all */
    struct allocation allocation; /* has a size if they have left the data segment */
};

/* The image's best for the chip, or NULL. PTX for one chip runs on every later one. */
const char *embedded_ptx(const struct bundle_image *image, int chip, bool overlap);
/* Compiles `kernel`, or with NULL the whole module. */
hipError_t program_compile(const struct module *module, const char *kernel, struct choice choice,
                           struct program *program, struct text *errors);
/* The context is current. */
hipError_t program_load(struct module *module, struct bank_home *bank, struct program *program,
                        size_t tier, struct text *errors);
void program_free(struct device *device, struct program *program);

#endif
