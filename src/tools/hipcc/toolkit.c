/* Builds CUDA source against PREFIX/cuda, and keeps an installed toolkit of NVIDIA's out of it. */
#include "tools/hipcc/nvcc.h"

#include "base/file.h"
#include "base/prefix.h"
#include "tools/common/version.h"

/* The starts of the names of NVIDIA's libraries. They need NVIDIA's runtime. */
static const char nvidia_libraries[] =
    "cublas cudnn cufft cufile cupti curand cusolver cusparse cutensor nccl npp nvblas nvfatbin "
    "nvidia-ml nvJitLink nvjpeg nvptxcompiler nvrtc nvshmem nvToolsExt nvvm";

/* Each stands for librosehip, or for nothing. */
static const char *const runtime_flags[] = {"-lcudart", "-lcudart_static", "-lcudadevrt", "-lcuda"};

void nvcc_add_source_flags(const struct options *options, const char *arch, struct strings *command)
{
    STRINGS_ADD(command, formatted("--cuda-gpu-arch=%s", arch), "--cuda-feature=+ptx84",
                "-nogpuinc", "-Xclang", ("-target-sdk-version=" CUDA_RELEASE_TEXT), "-D__CUDACC__",
                "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
                /* Or Clang keeps no line tables in optimised code. */
                "--cuda-noopt-device-debug");
    if (options->relocatable)
        strings_add(command, "-D__CUDACC_RDC__");
}

void nvcc_add_macros(struct strings *command)
{
    STRINGS_ADD(
        command, "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=" CUDA_MAJOR_TEXT,
        "-D__CUDACC_VER_MINOR__=" CUDA_MINOR_TEXT, "-D__CUDACC_VER_BUILD__=" CUDA_BUILD_TEXT,
        "-D__CUDA_API_VER_MAJOR__=" CUDA_MAJOR_TEXT, "-D__CUDA_API_VER_MINOR__=" CUDA_MINOR_TEXT);
}

bool toolkit_is_foreign(const char *folder)
{
    return file_exists(formatted("%s/cuda_runtime.h", folder)) &&
           !file_exists(formatted("%s/rosehip", folder));
}

void toolkit_clean_environment(void)
{
    const char *folders = getenv("CPATH");
    if (!folders)
        return;
    struct text kept = {0};
    for (char *rest = formatted("%s", folders), *folder; (folder = strsep(&rest, ":"));)
        if (!toolkit_is_foreign(folder))
            text_printf(&kept, ":%s", folder);
    need(!kept.failed && setenv("CPATH", kept.size ? kept.data + 1 : "", true) == 0);
}

static void require_library(const char *name)
{
    const char *start = formatted("%s/lib64/lib%s", installed(PREFIX_TOOLKIT), name);
    if (starts_with_any(name, nvidia_libraries) && !file_exists(formatted("%s.so", start)) &&
        !file_exists(formatted("%s.a", start)))
        die("-l%s is not supported: Rosehip has no such library", name);
}

const char *toolkit_library_flag(void)
{
    return formatted("-L%s/lib64", installed(PREFIX_TOOLKIT));
}

static bool is_runtime_flag(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(runtime_flags); i++)
        if (equal(word, runtime_flags[i]))
            return true;
    return false;
}

/* The toolkit's own names give a program the library's whole path. With the run path that it gets
 * here, the file's name is enough, and the program can be moved. NULL for any other word. */
static const char *library_flag_for(const char *word)
{
    static const char *const libraries[] = {"cublas", "cufft", "curand"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (string_after(word, formatted("-l%s", libraries[i])))
            return formatted("-lrosehip_%s", libraries[i]);
    return NULL;
}

/* The toolkit's names are linker scripts, through which a program would hold a library's whole
 * path. With the library's own name it follows the run path, and so can be moved. */
static const char *by_own_name(const char *word)
{
    enum { MOST_SCRIPT_SIZE = 256 };
    const char *name = string_after(word, "-l"), *own = NULL;
    if (!name)
        return word;
    int length = (int)(strlen(name) - (string_ends_with(name, "_static") ? strlen("_static") : 0));
    const char *path = formatted("%s/lib64/lib%.*s.so", installed(PREFIX_TOOLKIT), length, name);
    struct text script = {0};
    if (file_read(path, MOST_SCRIPT_SIZE, &script) == 0)
        own = string_after(text_string(&script), "INPUT(../../lib/lib");
    word = own ? formatted("-l%.*s", (int)strcspn(own, "."), own) : word;
    text_free(&script);
    return word;
}

/* Our Clang adds the run path and the host's builtins. CMake links with the first word of this
 * command, and learns from the last ones which runtime is the default. */
struct strings toolkit_link_command(const struct options *options, const char *glue)
{
    struct strings command = {0};
    STRINGS_ADD(&command, installed(PREFIX_CLANG), toolkit_library_flag(), "-o",
                options_program(options));
    if (options->nvcc.names_compiler)
        strings_add_all(&command, &options->gcc_flags);
    for (size_t i = 0; i < options->libraries.count; i++)
        require_library(options->libraries.items[i]);
    bool wants_runtime = !options->nvcc.no_runtime;
    for (size_t i = 0; i < options->link_line.count; i++) {
        const char *word = options->link_line.items[i];
        if (is_runtime_flag(word))
            wants_runtime = true;
        else if (library_flag_for(word))
            strings_add(&command, library_flag_for(word));
        else if (!host_compiler_keeps_to_itself(word))
            strings_add(&command, by_own_name(word));
    }
    if (glue)
        strings_add(&command, glue);
    STRINGS_ADD(&command, USUAL_LIBRARIES);
    if (wants_runtime && !options->no_runtime)
        STRINGS_ADD(&command, installed("lib/librosehip.so"), "-Wl,--as-needed", "-lcudadevrt",
                    "-lcudart_static", "-Wl,--no-as-needed");
    return command;
}
