/* Decoding takes two walks: the first checks and counts the records, the second stores them in
 * one allocation. Whatever the runtime will use as an offset or a size is checked here. */
#include "base/bundle.h"

#include "base/bundle_format.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reading past the end sets `bad` and gives zeros. */
struct reader {
    const char *next;
    size_t left;
    bool bad;
};

/* The lists are NULL during the first walk. */
struct records {
    struct bundle_image *images;
    struct bundle_kernel *kernels;
    struct bundle_variable *variables;
    struct bundle_relocation *relocations;
    struct bundle_ptx *ptx;
    struct bundle_arg *args;
    size_t image_count, kernel_count, variable_count, relocation_count, ptx_count, arg_count;
    struct bundle_image image; /* the one being read */
    uint32_t newest_llvm;
};

static _Thread_local uint32_t refused_llvm;

static const void *take(struct reader *reader, uint64_t size)
{
    if (size > reader->left) {
        *reader = (struct reader){.next = "", .bad = true};
        return NULL;
    }
    reader->next += size;
    reader->left -= size;
    return reader->next - size;
}

static void take_into(struct reader *reader, void *out, size_t size)
{
    const void *bytes = take(reader, size);
    if (bytes)
        memcpy(out, bytes, size);
}

static uint32_t take_u32(struct reader *reader)
{
    uint32_t value = 0;
    take_into(reader, &value, sizeof value);
    return value;
}

static uint64_t take_u64(struct reader *reader)
{
    uint64_t value = 0;
    take_into(reader, &value, sizeof value);
    return value;
}

static const char *take_string(struct reader *reader)
{
    return take(reader, strnlen(reader->next, reader->left) + 1);
}

static bool fits(uint64_t offset, uint64_t size, uint64_t total)
{
    return offset <= total && size <= total - offset;
}

static bool is_alignment(uint64_t value)
{
    return value && !(value & (value - 1)) && value <= BUNDLE_MAX_ALIGN;
}

static bool read_image(struct reader *reader, struct records *records)
{
    struct bundle_image *image = &records->image;
    *image = (struct bundle_image){.arch = take_string(reader)};
    image->wave_size = take_u32(reader);
    take_into(reader, image->bitcode_hash, sizeof image->bitcode_hash);
    image->bitcode_size = take_u64(reader);
    image->bitcode = take(reader, image->bitcode_size);
    image->data_size = take_u64(reader);
    image->data_align = take_u64(reader);
    image->data_initialized = take_u64(reader);
    image->data = take(reader, image->data_initialized);
    if (reader->left >= sizeof image->llvm_version)
        image->llvm_version = take_u32(reader);
    if (image->llvm_version > records->newest_llvm)
        records->newest_llvm = image->llvm_version;
    if (records->images) {
        image->kernels = records->kernels + records->kernel_count;
        image->variables = records->variables + records->variable_count;
        image->relocations = records->relocations + records->relocation_count;
        image->ptx = records->ptx + records->ptx_count;
    }
    records->image_count++;
    return (image->wave_size == 32 || image->wave_size == 64) && is_alignment(image->data_align) &&
           image->data_initialized <= image->data_size && image->data_size <= BUNDLE_MAX_DATA_SIZE;
}

static bool read_kernel(struct reader *reader, struct records *records)
{
    struct bundle_kernel kernel = {.name = take_string(reader)};
    kernel.args_size = take_u32(reader);
    kernel.args_align = take_u32(reader);
    kernel.static_shared = take_u32(reader);
    kernel.max_threads = take_u32(reader);
    kernel.arg_count = take_u32(reader);
    for (uint32_t i = 0; i < kernel.arg_count; i++) {
        struct bundle_arg arg = {.offset = take_u32(reader)};
        arg.size = take_u32(reader);
        if (reader->bad || !fits(arg.offset, arg.size, kernel.args_size))
            return false;
        if (records->args)
            records->args[records->arg_count + i] = arg;
    }
    if (reader->left >= sizeof kernel.flags)
        kernel.flags = take_u32(reader);
    if (records->kernels) {
        kernel.args = records->args + records->arg_count;
        records->kernels[records->kernel_count] = kernel;
    }
    records->arg_count += kernel.arg_count;
    records->kernel_count++;
    records->image.kernel_count++;
    return is_alignment(kernel.args_align);
}

static bool read_variable(struct reader *reader, struct records *records)
{
    struct bundle_variable variable = {.name = take_string(reader)};
    variable.offset = take_u64(reader);
    variable.size = take_u64(reader);
    variable.flags = take_u32(reader);
    if (records->variables)
        records->variables[records->variable_count] = variable;
    records->variable_count++;
    records->image.variable_count++;
    return fits(variable.offset, variable.size, records->image.data_size);
}

static bool read_relocation(struct reader *reader, struct records *records)
{
    struct bundle_relocation relocation = {.offset = take_u64(reader)};
    relocation.target = take_u64(reader);
    if (records->relocations)
        records->relocations[records->relocation_count] = relocation;
    records->relocation_count++;
    records->image.relocation_count++;
    return fits(relocation.offset, sizeof(uint64_t), records->image.data_size);
}

static bool read_ptx(struct reader *reader, struct records *records)
{
    struct bundle_ptx ptx = {.arch = take_string(reader)};
    ptx.text = take_string(reader);
    if (records->ptx)
        records->ptx[records->ptx_count] = ptx;
    records->ptx_count++;
    records->image.ptx_count++;
    return true;
}

static bool read_section(uint32_t tag, struct reader *reader, struct records *records)
{
    bool in_image = records->image_count > 0;
    switch (tag) {
    case SECTION_IMAGE: return read_image(reader, records);
    case SECTION_KERNEL: return in_image && read_kernel(reader, records);
    case SECTION_VARIABLE: return in_image && read_variable(reader, records);
    case SECTION_RELOCATION: return in_image && read_relocation(reader, records);
    case SECTION_PTX: return in_image && read_ptx(reader, records);
    default: return true;
    }
}

static bool read_sections(struct reader body, struct records *records)
{
    while (body.left) {
        uint32_t tag = take_u32(&body);
        struct reader section = {.left = take_u64(&body)};
        section.next = take(&body, section.left);
        if (body.bad || !read_section(tag, &section, records) || section.bad)
            return false;
        if (records->images && records->image_count)
            records->images[records->image_count - 1] = records->image;
    }
    return records->image_count > 0;
}

/* Compares bytewise, as an input of unknown size may end at the first difference. */
static bool starts_with(const char *bytes, size_t size, const char *magic)
{
    size_t length = strlen(magic);
    return size >= length && strncmp(bytes, magic, length) == 0;
}

static enum bundle_status identify(const char *bytes, size_t size)
{
    if (starts_with(bytes, size, BUNDLE_MAGIC))
        return size < sizeof(struct bundle_header) ? BUNDLE_TRUNCATED : BUNDLE_OK;
    if (size < strlen(BUNDLE_MAGIC) && strncmp(bytes, BUNDLE_MAGIC, size) == 0)
        return BUNDLE_TRUNCATED;
    if (starts_with(bytes, size, "__CLANG_OFFLOAD_BUNDLE__") || starts_with(bytes, size, "CCOB"))
        return BUNDLE_AMD_MACHINE_CODE;
    Elf64_Half machine = EM_NONE;
    size_t machine_at = offsetof(Elf64_Ehdr, e_machine);
    if (starts_with(bytes, size, ELFMAG) && fits(machine_at, sizeof machine, size))
        memcpy(&machine, bytes + machine_at, sizeof machine);
    return machine == EM_AMDGPU ? BUNDLE_AMD_MACHINE_CODE : BUNDLE_FOREIGN;
}

static enum bundle_status open_body(const char *bytes, size_t size, struct reader *out_body)
{
    enum bundle_status status = identify(bytes, size);
    if (status != BUNDLE_OK)
        return status;
    struct bundle_header header;
    memcpy(&header, bytes, sizeof header);
    if (header.version > BUNDLE_VERSION)
        return BUNDLE_TOO_NEW;
    if (header.size > BUNDLE_MAX_SIZE)
        return BUNDLE_TOO_LARGE;
    if (header.size > size)
        return BUNDLE_TRUNCATED;
    if (header.version == 0 || header.size < sizeof header)
        return BUNDLE_DAMAGED;
    *out_body = (struct reader){bytes + sizeof header, header.size - sizeof header, false};
    struct hash sum = hash_of(out_body->next, out_body->left);
    bool intact = sum.low == header.checksum.low && sum.high == header.checksum.high;
    return intact ? BUNDLE_OK : BUNDLE_DAMAGED;
}

enum bundle_status bundle_parse(const void *bytes, size_t size, struct bundle **out_bundle)
{
    *out_bundle = NULL;
    struct reader body;
    enum bundle_status status = open_body(size ? bytes : "", size, &body);
    if (status != BUNDLE_OK)
        return status;
    struct records found = {0}, stored = {0};
    if (!read_sections(body, &found))
        return BUNDLE_DAMAGED;
    if (found.newest_llvm > BUNDLE_LLVM_VERSION) {
        refused_llvm = found.newest_llvm;
        return BUNDLE_NEWER_LLVM;
    }

    struct bundle *bundle =
        malloc(sizeof *bundle + found.image_count * sizeof *found.images +
               found.kernel_count * sizeof *found.kernels +
               found.variable_count * sizeof *found.variables +
               found.relocation_count * sizeof *found.relocations +
               found.ptx_count * sizeof *found.ptx + found.arg_count * sizeof *found.args);
    if (!bundle)
        return BUNDLE_NO_MEMORY;
    stored.images = (void *)(bundle + 1);
    stored.kernels = (void *)(stored.images + found.image_count);
    stored.variables = (void *)(stored.kernels + found.kernel_count);
    stored.relocations = (void *)(stored.variables + found.variable_count);
    stored.ptx = (void *)(stored.relocations + found.relocation_count);
    stored.args = (void *)(stored.ptx + found.ptx_count);
    read_sections(body, &stored);
    *bundle = (struct bundle){stored.images, (uint32_t)stored.image_count,
                              sizeof(struct bundle_header) + body.left};
    *out_bundle = bundle;
    return BUNDLE_OK;
}

void bundle_free(struct bundle *bundle)
{
    free(bundle);
}

static const char *newer_llvm_text(void)
{
    static _Thread_local char text[128];
    snprintf(text, sizeof text,
             "the code object was made with LLVM %u, and this Rosehip has LLVM %d: "
             "rebuild it, or update Rosehip",
             refused_llvm, BUNDLE_LLVM_VERSION);
    return text;
}

const char *bundle_status_text(enum bundle_status status)
{
    static const char *const texts[] = {
        [BUNDLE_OK] = "the code object is sound",
        [BUNDLE_FOREIGN] = "this is not a Rosehip code object",
        [BUNDLE_AMD_MACHINE_CODE] =
            "the code object holds AMD machine code: rebuild it with Rosehip's hipcc",
        [BUNDLE_TRUNCATED] = "the code object is truncated",
        [BUNDLE_DAMAGED] = "the code object is damaged",
        [BUNDLE_TOO_NEW] = "the code object has a newer format than this Rosehip reads",
        [BUNDLE_TOO_LARGE] = "the code object is larger than the limit of 2 GiB",
        [BUNDLE_NO_MEMORY] = "there is not enough memory to load the code object",
    };
    return status == BUNDLE_NEWER_LLVM ? newer_llvm_text() : texts[status];
}
