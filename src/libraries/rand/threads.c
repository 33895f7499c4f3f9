/* rocRAND's kernels, and their threads as a loop for the host. */
#include "libraries/rand/submit.h"

INCLUDE_CODE_OBJECT("rand-kernels.co");

#define KERNEL_NAME(kind, kind_name, name) "rocrand_" name "_" #kind_name,
const char *const kernel_names[ALGORITHM_COUNT][SEEDING + 1] = {
    [XORWOW] = {KINDS(KERNEL_NAME, "xorwow") "rocrand_xorwow_seed"},
    [MRG32K3A] = {KINDS(KERNEL_NAME, "mrg32k3a") "rocrand_mrg32k3a_seed"},
    [PHILOX] = {KINDS(KERNEL_NAME, "philox")},
};

void run_here(const struct work *work)
{
    for (uint32_t thread = 0; thread < work->step.threads; thread++) {
        if (work->kind == SEEDING)
            seed_thread(work->algorithm, &work->step, thread);
        else
            fill_thread(work->algorithm, work->kind, &work->step, thread);
    }
}
