/* Builds programs, runs them on the device and compares them with the oracle. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_TRIAL_H
#define ROSEHIP_TESTS_DIFFERENTIAL_TRIAL_H

#include "print.h"

enum outcome { AGREED, WRONG, REFUSED, CRASHED, TIMED_OUT, UNDEFINED };

extern const char *const outcome_names[];

struct verdict {
    enum outcome outcome;
    struct mismatch mismatch;
    bool has_findings; /* its process ended with the checker's exit status */
};

struct trial {
    const char *arch;     /* one of NVIDIA's means CUDA source */
    const char *compiler; /* NULL for the prefix's own */
    const char *flags;    /* more for hipcc, separated by spaces */
    const char *folder;   /* for code objects, which are named after all that they are made from */
    bool prebuilt;        /* they must be there already */
    bool quiet;
    bool checked;        /* the checker is on, and has its say at exit */
    bool only_runs;      /* the programs have faults, so no result is the right one */
    unsigned time_limit; /* seconds for one kernel, its compilation included */
};

/* Returns the path of the programs' code object, which the caller frees. Exits if hipcc fails. */
char *trial_build(const struct trial *trial, const struct program *programs, unsigned count);

/* Gives each program its verdict. Kernels run in child processes, so any fault is survived. */
void trial_run(const struct trial *trial, const struct program *programs, unsigned count,
               struct verdict *verdicts);

/* The same, for some of the programs that `object` was built from. */
void trial_run_built(const struct trial *trial, const char *object, const struct program *programs,
                     unsigned count, struct verdict *verdicts);

bool trial_is_cuda(const struct trial *trial);
unsigned trial_wave_size(const struct trial *trial);

/* Bytes as they are before a launch. The caller frees them. */
uint8_t *initial_memory(size_t size);

/* Whether the oracle can run every launch of the program. */
bool trial_is_defined(const struct trial *trial, const struct program *program);

/* Writes a program that repeats the failed launch, and says where it is. For CUDA it has only the
 * kernel. */
void trial_write(const struct trial *trial, const struct program *program,
                 const struct verdict *verdict, const char *path);

/* For a command line. Exits if `text` is no number. */
uint64_t parse_number(const char *text);

#endif
