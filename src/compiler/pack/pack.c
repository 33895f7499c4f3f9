#include "compiler/pack/pack.h"

#include "base/arch.h"
#include "base/array.h"
#include "base/bundle_format.h"
#include "base/file.h"

#include <llvm-c/BitWriter.h>
#include <string.h>

/* The image points into the unit, which is kept until the process ends. */
static struct bundle_image pack_image(const char *arch_name, char *const *paths, size_t count)
{
    const struct arch *arch = arch_find(arch_name);
    if (!arch)
        fail_at(NULL, "unknown arch '%s'", arch_name);
    if (!count)
        fail_at(NULL, "no bitcode is given for %s", arch_name);

    struct unit unit;
    struct bundle_image image = {.arch = arch->name};
    pack_link(&unit, paths, count);
    pack_data(&unit, &image);
    pack_kernels(&unit, &image);
    unit_finish_stage(&unit, "pack");

    /* The code has the last word, as -mwavefrontsize64 overrides the chip's default. */
    image.wave_size = image.kernel_count ? unit.wave_size : arch->wave_size;
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(unit.module);
    image.bitcode = LLVMGetBufferStart(bitcode);
    image.bitcode_size = LLVMGetBufferSize(bitcode);
    struct hash hash = hash_of(image.bitcode, image.bitcode_size);
    memcpy(image.bitcode_hash, &hash, sizeof image.bitcode_hash);
    return image;
}

static void add_ptx(struct bundle_image *image, const char *const *archs, size_t count)
{
    (void)image;
    if (count)
        fail_at(NULL, "--offload-arch=%s is not supported", archs[0]);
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
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "-o") == 0) {
            output = argv[++i];
        } else if ((value = string_after(argv[i], "--ptx="))) {
            require_memory(array_push(&ptx_archs, value));
        } else if ((value = string_after(argv[i], "--arch="))) {
            int first = i + 1;
            while (i + 1 < argc && argv[i + 1][0] != '-')
                i++;
            require_memory(array_push(&images, pack_image(value, argv + first, i + 1 - first)));
        } else {
            fail_at(NULL, "pack: unknown argument '%s'", argv[i]);
        }
    }
    if (!output || !images.count)
        fail_at(NULL, "pack needs -o and --arch");
    for (size_t i = 0; i < images.count; i++)
        add_ptx(&images.items[i], ptx_archs.items, ptx_archs.count);
    write_bundle(&(struct bundle){images.items, (uint32_t)images.count, 0}, output);
    array_free(&images);
    array_free(&ptx_archs);
    return 0;
}
