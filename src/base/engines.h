/* The engines: other people's libraries that do the arithmetic of ours, and where to get them. */
#ifndef ROSEHIP_BASE_ENGINES_H
#define ROSEHIP_BASE_ENGINES_H

#include "base/text.h"

enum engine_id {
    ENGINE_OPENBLAS,
    ENGINE_LAPACKE,
    ENGINE_FFTW_FLOATS,
    ENGINE_FFTW_DOUBLES,
    ENGINE_UCX,
    FIRST_NVIDIA_ENGINE,
    ENGINE_DRIVER = FIRST_NVIDIA_ENGINE,
    ENGINE_CUBLAS,
    ENGINE_CUBLASLT,
    ENGINE_CUFFT,
    ENGINE_CUSOLVER,
    ENGINE_CUSPARSE,
    ENGINE_NCCL,
    ENGINE_COUNT
};

enum { ENGINE_MOST_FILES = 2 };

struct known_engine {
    const char *name;
    const char *files[ENGINE_MOST_FILES]; /* the first that loads is taken */
    const char *users;                    /* what does not work without it */
    const char *source;
};

extern const struct known_engine known_engines[ENGINE_COUNT];

/* As dlopen, with the run path of the file that this code is in. */
void *engine_open_file(const char *path, int flags);

/* Calls `open` with each path that the engine may have, until that gives a handle. If none does,
 * `reason` has the loader's first complaint. */
void *engine_search(enum engine_id id, void *(*open)(const char *path, void *data), void *data,
                    struct text *reason);

#endif
