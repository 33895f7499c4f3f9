#include "compiler/pack/pack.h"

#include "abi/nvidia_kernel.h"
#include "base/arch.h"
#include "base/bundle_format.h"
#include "base/file.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/pass.h"
#include "compiler/nvptx/nvptx.h"

#include <llvm-c/BitWriter.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

_Static_assert(LLVM_VERSION_MAJOR == BUNDLE_LLVM_VERSION, "bundles must name the LLVM in use");

/* The image points into the unit, which is kept until the process ends. */
static struct bundle_image pack_image(const char *arch_name, char *const *paths, size_t count,
                                      bool warns)
{
    const struct arch *arch = arch_find(arch_name);
    if (!arch)
        fail_at(NULL, "unknown arch '%s'", arch_name);
    if (!count)
        fail_at(NULL, "no bitcode is given for %s", arch_name);

    struct unit unit;
    struct bundle_image image = {.arch = arch->name, .llvm_version = BUNDLE_LLVM_VERSION};
    pack_link(&unit, paths, count);
    pack_printf_results(&unit);
    pack_inline_kernel_builtins(&unit);
    pack_shared_constants(&unit);
    pack_data(&unit, &image);
    pack_kernels(&unit, &image);
    pack_answer_kernel_builtins(&unit, &image);
    finish_pass(&unit, "pack");

    /* The code has the last word, as hiprtc links bitcode of any chip for its device. */
    image.wave_size = image.kernel_count ? unit.wave_size : arch->wave_size;
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(unit.module);
    image.bitcode = LLVMGetBufferStart(bitcode);
    image.bitcode_size = LLVMGetBufferSize(bitcode);
    struct hash hash = hash_of(image.bitcode, image.bitcode_size);
    memcpy(image.bitcode_hash, &hash, sizeof image.bitcode_hash);
    if (warns) {
        pack_warn_of_sizes(&image, arch);
        pack_warn(&unit);
    }
    return image;
}

static const char *make_ptx(const struct bundle_image *image, const char *arch, bool overlap)
{
    struct unit unit;
    unit_load_bytes(&unit, image->bitcode, image->bitcode_size);
    return nvptx_compile(&unit, (struct nvptx_request){.arch = arch, .arguments_overlap = overlap});
}

static void add_ptx(struct bundle_image *image, const char *const *archs, size_t count)
{
    ARRAY(struct bundle_ptx) texts = {0};
    for (size_t i = 0; image->kernel_count && i < count; i++) {
        const char *ptx = make_ptx(image, archs[i], false);
        PUSH(&texts, (struct bundle_ptx){archs[i], ptx});
        if (!strstr(ptx, NVIDIA_APART_MARK))
            continue;
        char *name = string_format("%s" NVIDIA_OVERLAP_SUFFIX, archs[i]);
        require_memory(name != NULL);
        PUSH(&texts, (struct bundle_ptx){name, make_ptx(image, archs[i], true)});
    }
    image->ptx = texts.items;
    image->ptx_count = (uint32_t)texts.count;
}

static void write_bundle(const struct bundle *bundle, const char *path)
{
    size_t size;
    void *bytes = bundle_encode(bundle, &size);
    require_memory(bytes);
    if (size > BUNDLE_MAX_SIZE)
        fail_at(NULL, "%s", bundle_status_text(BUNDLE_TOO_LARGE));
    int error = file_write(path, bytes, size);
    if (error)
        fail_at(NULL, "cannot write %s: %s", path, strerror(error));
    free(bytes);
}

int pack_command(int argc, char **argv)
{
    ARRAY(struct bundle_image) images = {0};
    ARRAY(const char *) ptx_archs = {0};
    const char *output = NULL, *value;
    bool warns = true;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "-o") == 0) {
            output = argv[++i];
        } else if (strcmp(argv[i], "-w") == 0) {
            warns = false;
        } else if ((value = string_after(argv[i], "--ptx="))) {
            require_memory(array_push(&ptx_archs, value));
        } else if ((value = string_after(argv[i], "--arch="))) {
            int first = i + 1;
            while (i + 1 < argc && argv[i + 1][0] != '-')
                i++;
            require_memory(
                array_push(&images, pack_image(value, argv + first, i + 1 - first, warns)));
        } else {
            fail_at(NULL, "pack: unknown argument '%s'", argv[i]);
        }
    }
    if (!output || !images.count)
        fail_at(NULL, "pack needs -o and --arch");
    for (size_t i = 0; ptx_archs.count && i < images.count; i++)
        add_ptx(&images.items[i], ptx_archs.items, ptx_archs.count);
    write_bundle(&(struct bundle){images.items, (uint32_t)images.count, 0}, output);
    array_free(&images);
    array_free(&ptx_archs);
    return 0;
}
