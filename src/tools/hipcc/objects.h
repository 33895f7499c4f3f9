/* Finds what -fgpu-rdc leaves in host objects. */
#ifndef ROSEHIP_TOOLS_OBJECTS_H
#define ROSEHIP_TOOLS_OBJECTS_H

#include "base/bundle.h"
#include "tools/common/tool.h"

/* An object's host code refers to both of these, each followed by the object's id. */
#define FATBIN_SYMBOL "__hip_fatbin_"
#define HANDLE_SYMBOL "__hip_gpubin_handle_"

struct device_object {
    const char *file;
    ARRAY(struct bundle *) bundles; /* of unlinked bitcode; several after `ld -r` */
    struct strings wanted_ids;
};

struct device_objects {
    ARRAY(struct device_object) found;
    struct strings linked_ids; /* whose symbols an earlier device link has defined */
};

/* Adds an object, or each member of an archive. Whatever else `path` is, or if it cannot be read,
 * that is left for the linker to judge. */
void objects_scan(struct device_objects *objects, const char *path);

#endif
