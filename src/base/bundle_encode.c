#include "base/bundle.h"

#include "base/bundle_format.h"
#include "base/text.h"

#include <string.h>

static void put_u32(struct text *out, uint32_t value)
{
    text_append(out, &value, sizeof value);
}

static void put_u64(struct text *out, uint64_t value)
{
    text_append(out, &value, sizeof value);
}

static void put_string(struct text *out, const char *string)
{
    text_append(out, string, strlen(string) + 1);
}

static void put_blob(struct text *out, const void *bytes, size_t size)
{
    put_u64(out, size);
    text_append(out, bytes, size);
}

/* Returns where the contents start, for end_section. */
static size_t begin_section(struct text *out, enum bundle_section tag)
{
    put_u32(out, tag);
    put_u64(out, 0);
    return out->size;
}

static void end_section(struct text *out, size_t start)
{
    uint64_t size = out->size - start;
    if (!out->failed)
        memcpy(out->data + start - sizeof size, &size, sizeof size);
}

static void put_kernel(struct text *out, const struct bundle_kernel *kernel)
{
    size_t start = begin_section(out, SECTION_KERNEL);
    put_string(out, kernel->name);
    put_u32(out, kernel->args_size);
    put_u32(out, kernel->args_align);
    put_u32(out, kernel->static_shared);
    put_u32(out, kernel->max_threads);
    put_u32(out, kernel->arg_count);
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        put_u32(out, kernel->args[i].offset);
        put_u32(out, kernel->args[i].size);
    }
    put_u32(out, kernel->flags);
    end_section(out, start);
}

static void put_image(struct text *out, const struct bundle_image *image)
{
    size_t start = begin_section(out, SECTION_IMAGE);
    put_string(out, image->arch);
    put_u32(out, image->wave_size);
    text_append(out, image->bitcode_hash, sizeof image->bitcode_hash);
    put_blob(out, image->bitcode, image->bitcode_size);
    put_u64(out, image->data_size);
    put_u64(out, image->data_align ? image->data_align : 1);
    put_blob(out, image->data, image->data_initialized);
    if (image->llvm_version)
        put_u32(out, image->llvm_version);
    end_section(out, start);

    for (uint32_t i = 0; i < image->kernel_count; i++)
        put_kernel(out, &image->kernels[i]);
    for (uint32_t i = 0; i < image->variable_count; i++) {
        start = begin_section(out, SECTION_VARIABLE);
        put_string(out, image->variables[i].name);
        put_u64(out, image->variables[i].offset);
        put_u64(out, image->variables[i].size);
        put_u32(out, image->variables[i].flags);
        end_section(out, start);
    }
    for (uint32_t i = 0; i < image->relocation_count; i++) {
        start = begin_section(out, SECTION_RELOCATION);
        put_u64(out, image->relocations[i].offset);
        put_u64(out, image->relocations[i].target);
        end_section(out, start);
    }
    for (uint32_t i = 0; i < image->ptx_count; i++) {
        start = begin_section(out, SECTION_PTX);
        put_string(out, image->ptx[i].arch);
        put_string(out, image->ptx[i].text);
        end_section(out, start);
    }
}

void *bundle_encode(const struct bundle *bundle, size_t *out_size)
{
    struct text out = {0};
    struct bundle_header header = {.version = BUNDLE_VERSION};
    text_append(&out, &header, sizeof header);
    for (uint32_t i = 0; i < bundle->image_count; i++)
        put_image(&out, &bundle->images[i]);
    if (out.failed) {
        text_free(&out);
    } else {
        memcpy(header.magic, BUNDLE_MAGIC, sizeof header.magic);
        header.size = out.size;
        header.checksum = hash_of(out.data + sizeof header, out.size - sizeof header);
        memcpy(out.data, &header, sizeof header);
    }
    *out_size = out.size;
    return out.data;
}
