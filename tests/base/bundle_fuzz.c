/* The bundle parser on sound, damaged and resealed random input, under the sanitizers. */
// flags: -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
#include "base/bundle.c" // NOLINT(bugprone-suspicious-include): built with the flags above

#include "check.h"
#include "random.h"

static const struct bundle_arg args[] = {{0, 8}, {8, 4}};
static const struct bundle_image images[] = {
    {.arch = "gfx90a",
     .wave_size = 64,
     .bitcode = "code",
     .bitcode_size = 4,
     .llvm_version = BUNDLE_LLVM_VERSION,
     .kernels = (struct bundle_kernel[]){{"a", args, 2, 12, 8, 64, 256, 1},
                                         {"b", NULL, 0, 0, 1, 0, 1024, 0}},
     .variables = &(struct bundle_variable){"v", 8, 24, BUNDLE_VARIABLE_CONSTANT},
     .relocations = &(struct bundle_relocation){0, 8},
     .ptx = &(struct bundle_ptx){"sm_90", "text"},
     .kernel_count = 2,
     .variable_count = 1,
     .relocation_count = 1,
     .ptx_count = 1,
     .data_size = 32,
     .data_align = 16,
     .data = "0123456789",
     .data_initialized = 10},
    {.arch = "gfx1030", .wave_size = 32, .data_align = 1},
};

static void seal(char *bytes, size_t size)
{
    struct bundle_header header;
    memcpy(&header, bytes, sizeof header);
    header.size = size;
    header.checksum = hash_of(bytes + sizeof header, size - sizeof header);
    memcpy(bytes, &header, sizeof header);
}

/* Parses a copy of the exact size, and touches all that the result points to. */
static enum bundle_status status_of(const char *bytes, size_t size)
{
    char *copy = memcpy(malloc(size + !size), bytes, size);
    struct bundle *bundle;
    enum bundle_status status = bundle_parse(copy, size, &bundle);
    CHECK_EQ(bundle != NULL, status == BUNDLE_OK);
    if (bundle) {
        size_t encoded_size;
        free(bundle_encode(bundle, &encoded_size));
        /* A kernel of release 0.1.0 has no flags, and gains them. */
        size_t added = 0;
        for (uint32_t i = 0; i < bundle->image_count; i++)
            added += bundle->images[i].kernel_count * sizeof(uint32_t);
        CHECK(encoded_size <= size + added);
    }
    bundle_free(bundle);
    free(copy);
    return status;
}

static void decodes_what_was_encoded(const char *bytes, size_t size)
{
    struct bundle *bundle;
    REQUIRE(bundle_parse(bytes, BUNDLE_SIZE_UNKNOWN, &bundle) == BUNDLE_OK);
    CHECK_EQ(bundle->size, size);
    CHECK_STR(bundle->images[1].arch, "gfx1030");
    CHECK_EQ(bundle->images[0].kernels[0].args[1].offset, 8);
    CHECK_STR(bundle->images[0].ptx[0].text, "text");
    CHECK_EQ(bundle->images[0].llvm_version, BUNDLE_LLVM_VERSION);
    CHECK_EQ(bundle->images[1].llvm_version, 0);
    size_t again_size;
    char *again = bundle_encode(bundle, &again_size);
    CHECK(again_size == size && memcmp(again, bytes, size) == 0);
    free(again);
    bundle_free(bundle);
}

static void names_each_fault(const char *bytes, size_t size)
{
    char changed[1024] = {0};
    for (size_t cut = 0; cut < size; cut++)
        CHECK_EQ(status_of(bytes, cut), BUNDLE_TRUNCATED);
    for (size_t bit = 0; bit < size * 8; bit++) {
        memcpy(changed, bytes, size);
        changed[bit / 8] ^= (char)(1 << bit % 8);
        CHECK(status_of(changed, size) != BUNDLE_OK);
    }
    memcpy(changed, bytes, size);
    changed[size] = 99; /* a section of a later release */
    seal(changed, size + 12);
    CHECK_EQ(status_of(changed, size + 12), BUNDLE_OK);
    changed[offsetof(struct bundle_header, size) + 4] = 1;
    CHECK_EQ(status_of(changed, size), BUNDLE_TOO_LARGE);
    changed[offsetof(struct bundle_header, version)]++;
    CHECK_EQ(status_of(changed, size), BUNDLE_TOO_NEW);

    Elf64_Ehdr elf = {.e_ident = ELFMAG, .e_machine = EM_AMDGPU};
    CHECK_EQ(status_of((char *)&elf, sizeof elf), BUNDLE_AMD_MACHINE_CODE);
    CHECK_EQ(status_of("__CLANG_OFFLOAD_BUNDLE__", 24), BUNDLE_AMD_MACHINE_CODE);
    CHECK_EQ(status_of(".version 8.0", 12), BUNDLE_FOREIGN);
}

static enum bundle_status status_with_llvm(uint32_t version)
{
    struct bundle_image mixed[] = {images[1], images[0]};
    mixed[0].llvm_version = version;
    size_t size;
    char *bytes = bundle_encode(&(struct bundle){mixed, 2, 0}, &size);
    enum bundle_status status = status_of(bytes, size);
    free(bytes);
    return status;
}

static void refuses_only_a_newer_llvm(void)
{
    CHECK_EQ(status_with_llvm(BUNDLE_LLVM_VERSION - 1), BUNDLE_OK);
    CHECK_EQ(status_with_llvm(BUNDLE_LLVM_VERSION + 1), BUNDLE_NEWER_LLVM);
    CHECK_EQ(status_with_llvm(UINT32_MAX), BUNDLE_NEWER_LLVM);
    CHECK_CONTAINS(bundle_status_text(BUNDLE_NEWER_LLVM), "made with LLVM 4294967295,");
    CHECK_CONTAINS(bundle_status_text(BUNDLE_NEWER_LLVM), "or update Rosehip");
}

static void survives_resealed_changes(const char *bytes, size_t size)
{
    uint64_t seed = 7, body = size - sizeof(struct bundle_header);
    int accepted = 0, rounds = 200000;
    for (int round = 0; round < rounds; round++) {
        char changed[1024];
        memcpy(changed, bytes, size);
        for (uint64_t changes = 1 + random_below(&seed, 4); changes; changes--)
            changed[size - 1 - random_below(&seed, body)] = (char)random_next(&seed);
        size_t kept = random_below(&seed, 4) ? size : size - random_below(&seed, body);
        seal(changed, kept);
        accepted += status_of(changed, kept) == BUNDLE_OK;
    }
    CHECK(accepted > rounds / 100 && accepted < rounds);
}

int main(void)
{
    size_t size;
    char *bytes = bundle_encode(&(struct bundle){images, 2, 0}, &size);
    decodes_what_was_encoded(bytes, size);
    names_each_fault(bytes, size);
    refuses_only_a_newer_llvm();
    survives_resealed_changes(bytes, size);
    free(bytes);
    return check_status();
}
