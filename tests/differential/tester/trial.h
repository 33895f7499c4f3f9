/* Builds programs, runs them on the device and compares them with the oracle. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_TRIAL_H
#define ROSEHIP_TESTS_DIFFERENTIAL_TRIAL_H

#include "print.h"

enum outcome { AGREED, WRONG, REFUSED, CRASHED, TIMED_OUT, UNDEFINED };

struct verdict {
    enum outcome outcome;
    struct mismatch mismatch;
};

struct trial {
    const char *arch;
    const char *flags;  /* more for hipcc, separated by spaces */
    const char *folder; /* for code objects, which are named after all that they are made from */
    bool prebuilt;      /* they must be there already */
    bool quiet;
    bool only_runs;      /* the programs have faults, so no result is the right one */
    unsigned time_limit; /* seconds for one kernel, its compilation included */
};

/* Returns the path of the programs' code object, which the caller frees. Exits if hipcc fails. */
char *trial_build(const struct trial *trial, const struct program *programs, unsigned count);

/* Gives each program its verdict. Kernels run in child processes, so any fault is survived. */
void trial_run(const struct trial *trial, const struct program *programs, unsigned count,
               struct verdict *verdicts);

/* Whether the oracle can run every launch of the program. */
bool trial_is_defined(const struct trial *trial, const struct program *program);

#endif
