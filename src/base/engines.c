#include "base/engines.h"

#include "base/array.h"

#include <dlfcn.h>
#include <stdlib.h>

#define PACKAGES(debian, conda) "the Debian package " debian ", or conda-forge's " conda
#define TOOLKIT(conda) "NVIDIA's CUDA toolkit, 12 or 13, or conda-forge's " conda

const struct known_engine known_engines[ENGINE_COUNT] = {
    [ENGINE_OPENBLAS] = {"OpenBLAS",
                         {"libopenblas.so.0"},
                         "BLAS",
                         PACKAGES("libopenblas0", "libopenblas")},
    [ENGINE_LAPACKE] = {"LAPACKE",
                        {"liblapacke.so.3"},
                        "hipSOLVER",
                        PACKAGES("liblapacke", "liblapacke")},
    [ENGINE_FFTW_FLOATS] = {"FFTW",
                            {"libfftw3f_threads.so.3", "libfftw3f.so.3"},
                            "FFTs of floats",
                            PACKAGES("libfftw3-single3", "fftw")},
    [ENGINE_FFTW_DOUBLES] = {"FFTW",
                             {"libfftw3_threads.so.3", "libfftw3.so.3"},
                             "FFTs of doubles",
                             PACKAGES("libfftw3-double3", "fftw")},
    [ENGINE_UCX] = {"UCX", {"libucp.so.0"}, "RCCL between machines", PACKAGES("libucx0", "ucx")},
    [ENGINE_DRIVER] = {"NVIDIA's driver",
                       {"libcuda.so.1"},
                       "the GPU",
                       "the Debian package nvidia-driver, for CUDA 12 or later"},
    [ENGINE_CUBLAS] = {"cuBLAS",
                       {"libcublas.so.13", "libcublas.so.12"},
                       "BLAS",
                       TOOLKIT("libcublas")},
    [ENGINE_CUBLASLT] = {"cuBLASLt",
                         {"libcublasLt.so.13", "libcublasLt.so.12"},
                         "hipBLASLt",
                         TOOLKIT("libcublas")},
    [ENGINE_CUFFT] = {"cuFFT", {"libcufft.so.12", "libcufft.so.11"}, "FFTs", TOOLKIT("libcufft")},
    [ENGINE_CUSOLVER] = {"cuSOLVER",
                         {"libcusolver.so.12", "libcusolver.so.11"},
                         "hipSOLVER",
                         TOOLKIT("libcusolver")},
    [ENGINE_CUSPARSE] = {"cuSPARSE",
                         {"libcusparse.so.12"}, /* in CUDA 12 and 13 alike */
                         "hipSPARSE",
                         TOOLKIT("libcusparse")},
    [ENGINE_NCCL] = {"NCCL", {"libnccl.so.2"}, "RCCL", "NVIDIA's package libnccl2"},
};

/* A sanitizer stands in for dlopen, and the loader then takes its run path for the caller's. */
void *engine_open_file(const char *path, int flags)
{
    return dlopen(path, flags) ?: dlmopen(LM_ID_BASE, path, flags);
}

void *engine_search(enum engine_id id, void *(*open)(const char *path, void *data), void *data,
                    struct text *reason)
{
    /* NVIDIA's installers do not always tell the loader of this folder. */
    static const char *const folders[] = {"", "/usr/local/cuda/lib64/"};
    const char *const *files = known_engines[id].files;
    for (size_t folder = 0; folder < COUNT_OF(folders); folder++) {
        for (size_t i = 0; i < ENGINE_MOST_FILES && files[i]; i++) {
            char *path = string_format("%s%s", folders[folder], files[i]);
            void *library = path ? open(path, data) : NULL;
            const char *error = path ? dlerror() : "out of memory";
            free(path);
            if (library)
                return library;
            if (!reason->size && error)
                text_add(reason, error);
        }
    }
    return NULL;
}
