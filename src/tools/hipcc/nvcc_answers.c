/* What nvcc says of itself. CMake and other builds read these lines, so their form is NVIDIA's. */
#include "tools/hipcc/nvcc.h"

#include "base/kit.h"
#include "base/prefix.h"
#include "tools/common/version.h"

#include <stdio.h>

static const char help[] =
    "Usage: nvcc [options] FILE...\n"
    "Compiles and links CUDA programs for Rosehip. Sources ending in .cu are CUDA, other\n"
    "sources go to the host's compiler, and objects and libraries are linked.\n"
    "\n"
    "  -o FILE                    Write the result to FILE\n"
    "  -c, -E, -M, -MM            Stop at an object, after preprocessing, or at a make rule\n"
    "  -x cu                      Read every source as CUDA\n"
    "  -arch=sm_NN, -gencode ...  The NVIDIA chip to behave as (sm_80)\n"
    "  --offload-arch=sm_NN       Also embed PTX for that GPU\n"
    "  -dc, -rdc=true             Let device code use functions and variables of other files\n"
    "  -dlink                     Link such device code into an object for the host's linker\n"
    "  -lib, -shared              Make a static or a shared library\n"
    "  -O LEVEL, -g               Optimise or debug host code\n"
    "  -G                         Debug device code, which is otherwise optimised\n"
    "  -use_fast_math, -ftz=, -prec-div=, -prec-sqrt=, -fmad=\n"
    "                             Choose the device's arithmetic\n"
    "  --default-stream KIND      legacy or per-thread\n"
    "  -Xcompiler LIST            Options for the host's compiler\n"
    "  -Xlinker LIST              Options for the linker\n"
    "  -ccbin COMPILER            The host's compiler\n"
    "  -run                       Run the program once it is built\n"
    "  --options-file FILE        Read more arguments from FILE\n"
    "  -v, --dryrun               Show the commands, and run them or not\n"
    "  --list-gpu-arch, --list-gpu-code, --version\n"
    "\n"
    "It takes the other options of NVIDIA's nvcc too. See `man nvcc`.\n";

static const char version[] =
    "nvcc: NVIDIA (R) Cuda compiler driver, as implemented by Rosehip " ROSEHIP_VERSION "\n"
    "Rosehip is not NVIDIA's product, and holds none of its code\n"
    "Built with " SYSTEM_CLANG "\n"
    "Cuda compilation tools, release " CUDA_RELEASE_TEXT ", V" CUDA_VERSION_TEXT "\n"
    "Build cuda_" CUDA_RELEASE_TEXT ".r" CUDA_RELEASE_TEXT "/rosehip\n";

bool nvcc_answer(const struct options *options)
{
    const struct nvcc_options *nvcc = &options->nvcc;
    if (options->wants_help)
        fputs(help, stdout);
    else if (options->wants_version)
        fputs(version, stdout);
    else if (nvcc->lists_virtual_archs)
        nvcc_archs_list("compute_");
    else if (nvcc->lists_real_archs)
        nvcc_archs_list("sm_");
    else
        return false;
    return true;
}

static void show_word(const char *name, const char *word)
{
    struct text quoted = {0};
    text_add_quoted(&quoted, word);
    fprintf(stderr, NVCC_LINE_START "%s=%s\n", name, text_string(&quoted));
    text_free(&quoted);
}

void nvcc_show_settings(const struct options *options)
{
    const char *top = installed(PREFIX_TOOLKIT), *path = getenv("PATH");
    fprintf(stderr, NVCC_LINE_START "_HERE_=%s/bin\n", top);
    fprintf(stderr, NVCC_LINE_START "TOP=%s\n", top);
    fprintf(stderr, NVCC_LINE_START "NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n", top);
    fprintf(stderr, NVCC_LINE_START "PATH=%s/bin:%s\n", top, path ? path : "");
    show_word("INCLUDES", formatted("-I%s/include", top));
    show_word("LIBRARIES", toolkit_library_flag());
    fprintf(stderr, NVCC_LINE_START "DEVICE_FLAGS=-arch compute_%s\n",
            string_after(options_archs(options).items[0], "sm_"));
}
