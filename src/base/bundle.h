/* A bundle is the device code of one program, object or code object: an image for each AMD arch.
 * An image holds amdgcn bitcode and all that the runtime must know of it without LLVM. */
#ifndef ROSEHIP_BASE_BUNDLE_H
#define ROSEHIP_BASE_BUNDLE_H

#include "base/llvm_version.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The major version of the LLVM that writes and reads our bitcode. LLVM reads the bitcode of
 * earlier versions, but not that of later ones. */
#define BUNDLE_LLVM_VERSION ROSEHIP_LLVM

/* An attribute of functions in unlinked bitcode that were built with -mprintf-kind=buffered. */
#define BUNDLE_BUFFERED_PRINTF "rosehip-buffered-printf"

/* Those of functions that nvcc built with -prec-div=false and -prec-sqrt=false. */
#define BUNDLE_APPROXIMATE_DIVISION "rosehip-approximate-division"
#define BUNDLE_APPROXIMATE_ROOT "rosehip-approximate-root"
/* That of functions that it built with -lineinfo, in which a debugger may stop. */
#define BUNDLE_LINE_INFO "rosehip-line-info"

/* A __managed__ variable NAME is a pointer in an image, and its first value has this suffix. */
#define BUNDLE_MANAGED_SUFFIX ".managed"

/* Clang's CUDA mode ignores __managed__, so host_defines.h marks it by this section. */
#define BUNDLE_MANAGED_SECTION ".rosehip.managed"

/* Where one argument lies in a kernel's argument buffer, which has amdgcn's kernarg layout. */
struct bundle_arg {
    uint32_t offset, size;
};

/* It reaches no local array that is too large for the chip's registers. */
enum { BUNDLE_KERNEL_SMALL_LOCALS = 1 };

struct bundle_kernel {
    const char *name; /* mangled */
    const struct bundle_arg *args;
    uint32_t arg_count;
    uint32_t args_size, args_align;
    uint32_t static_shared; /* bytes of __shared__ variables that the kernel can reach */
    uint32_t max_threads;   /* from __launch_bounds__, else 1024 */
    uint32_t flags;
};

/* Banked variables lie side by side, and no relocation leads to one. So a back end may move them
 * from the data segment to a constant bank. */
enum { BUNDLE_VARIABLE_CONSTANT = 1, BUNDLE_VARIABLE_BANKED = 2 };

/* Every global of the bitcode but the shared ones, strings and vtables included, has a place in
 * the image's data segment. The runtime keeps one copy of the segment for each module and device.
 */
struct bundle_variable {
    const char *name;
    uint64_t offset, size;
    uint32_t flags;
};

/* The 8 bytes at `offset` in the data segment start as the segment's address plus `target`. */
struct bundle_relocation {
    uint64_t offset, target;
};

struct bundle_ptx {
    const char *arch; /* "sm_90" */
    const char *text; /* every kernel of the image, NUL-terminated */
};

struct bundle_image {
    const char *arch; /* "gfx90a" */
    uint32_t wave_size;
    const void *bitcode;
    size_t bitcode_size;
    uint8_t bitcode_hash[16];
    uint32_t llvm_version; /* that wrote the bitcode; 0 if the bundle does not say */
    const struct bundle_kernel *kernels;
    const struct bundle_variable *variables;
    const struct bundle_relocation *relocations;
    const struct bundle_ptx *ptx;
    uint32_t kernel_count, variable_count, relocation_count, ptx_count;
    uint64_t data_size, data_align;
    const void *data; /* the first data_initialized bytes of the segment; the rest is zero */
    uint64_t data_initialized;
};

struct bundle {
    const struct bundle_image *images;
    uint32_t image_count;
    size_t size; /* of the encoded form */
};

enum bundle_status {
    BUNDLE_OK,
    BUNDLE_FOREIGN,
    BUNDLE_AMD_MACHINE_CODE,
    BUNDLE_TRUNCATED,
    BUNDLE_DAMAGED,
    BUNDLE_TOO_NEW,
    BUNDLE_NEWER_LLVM,
    BUNDLE_TOO_LARGE,
    BUNDLE_NO_MEMORY,
};

/* For callers that are handed a pointer alone: the bundle's own header gives the size. */
#define BUNDLE_SIZE_UNKNOWN SIZE_MAX

/* Checks and decodes `bytes`, which need no alignment and must outlive the result. */
enum bundle_status bundle_parse(const void *bytes, size_t size, struct bundle **out_bundle);
void bundle_free(struct bundle *bundle);

/* The text for BUNDLE_NEWER_LLVM names the version that this thread last had refused. */
const char *bundle_status_text(enum bundle_status status);

/* Returns the encoded form, which the caller frees, or NULL when out of memory. */
void *bundle_encode(const struct bundle *bundle, size_t *out_size);

#endif
