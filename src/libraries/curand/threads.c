/* cuRAND's kernels, and their threads as a loop for the host. */
#include "libraries/curand/step.h"
#include "libraries/rand/submit.h"

INCLUDE_CODE_OBJECT("curand-kernels.co");

#define KERNEL_NAME(kind, kind_name, name) [kind] = ("curand_" name "_" #kind_name),
#define KERNEL_NAMES(name) {CURAND_KINDS(KERNEL_NAME, name)[SEEDING] = ("curand_" name "_seed")}
const char *const kernel_names[ALGORITHM_COUNT][SEEDING + 1] = {
    [XORWOW] = KERNEL_NAMES("xorwow"),
    [MRG32K3A] = KERNEL_NAMES("mrg32k3a"),
    [PHILOX] = KERNEL_NAMES("philox"),
    [SOBOL] = {CURAND_KINDS(KERNEL_NAME, "sobol")},
};

void run_here(const struct work *work)
{
    for (uint32_t thread = 0; thread < work->step.threads; thread++) {
        if (work->algorithm == SOBOL)
            sobol_thread(work->kind, &work->step, thread);
        else if (work->kind == SEEDING)
            start_thread(work->algorithm, &work->step, thread);
        else
            turn_thread(work->algorithm, work->kind, &work->step, thread);
    }
}
