/* The encoded form of a bundle. Numbers are little-endian and nothing is aligned.
 *
 * The header is followed by sections: a u32 tag, a u64 size and that many bytes. SECTION_IMAGE
 * starts an image, and the sections after it describe that image. A reader skips unknown tags, and
 * bytes that follow the fields it knows, so either can be added without raising the version. */
#ifndef ROSEHIP_BASE_BUNDLE_FORMAT_H
#define ROSEHIP_BASE_BUNDLE_FORMAT_H

#include "base/hash.h"

#define BUNDLE_MAGIC "\177ROSEHIP"
#define BUNDLE_VERSION 1
#define BUNDLE_MAX_SIZE (UINT64_C(1) << 31)
#define BUNDLE_MAX_DATA_SIZE (UINT64_C(1) << 40)
#define BUNDLE_MAX_ALIGN (UINT64_C(1) << 30)

struct bundle_header {
    char magic[8];
    uint64_t version;
    uint64_t size;        /* with the header */
    struct hash checksum; /* of all that follows the header */
};

/* Strings end with a NUL. A blob is a u64 size and the bytes. An image ends with the u32 major
 * version of the LLVM that made it, and a kernel with u32 flags. Release 0.1.0 wrote neither. */
enum bundle_section {
    SECTION_IMAGE = 1,  /* arch, u32 wave_size, hash, blob bitcode, u64 data size, align, blob */
    SECTION_KERNEL,     /* name, u32 args size, align, shared, threads, count x (offset, size) */
    SECTION_VARIABLE,   /* name, u64 offset, u64 size, u32 flags */
    SECTION_RELOCATION, /* u64 offset, u64 target */
    SECTION_PTX,        /* arch, text */
};

#endif
