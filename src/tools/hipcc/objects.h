/* Finds what -fgpu-rdc leaves in host objects, and mends those of CUDA source. */
#ifndef ROSEHIP_TOOLS_OBJECTS_H
#define ROSEHIP_TOOLS_OBJECTS_H

#include "base/bundle.h"
#include "tools/common/tool.h"

/* An object's host code refers to both of these, each followed by the object's id. */
#define FATBIN_SYMBOL "__hip_fatbin_"
#define HANDLE_SYMBOL "__hip_gpubin_handle_"

/* That of a CUDA object calls this one instead, and defines the other. */
#define REGISTER_SYMBOL "__cudaRegisterLinkedBinary__nv_"
#define WRAPPER_SYMBOL "__fatbinwrap__nv_"

struct device_object {
    const char *file;
    ARRAY(struct bundle *) bundles; /* of unlinked bitcode; several after `ld -r` */
    struct strings wanted_ids;
    bool is_cuda;
};

struct device_objects {
    ARRAY(struct device_object) found;
    struct strings linked_ids; /* whose symbols an earlier device link has defined */
    bool call_llvm_openmp;
};

/* Adds an object, or each member of an archive. Whatever else `path` is, or if it cannot be read,
 * that is left for the linker to judge. */
void objects_scan(struct device_objects *objects, const char *path);

/* Mends two things in an object of Clang's CUDA mode. Its id comes from its source's name alone,
 * which other objects may share, and becomes the start of `id`, in hexadecimal. And its device code
 * is registered after its C++ constructors have run, where nvcc's constructors may use it. */
void objects_finish_cuda(const char *path, const char *id);

#endif
