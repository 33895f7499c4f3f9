/* The device link of -fgpu-rdc. As in ROCm, it takes the device code of every member of a static
 * library, whether or not the host link needs that member. */
#include "tools/hipcc/hipcc.h"

#include "base/file.h"
#include "base/hash.h"
#include "tools/common/scratch.h"
#include "tools/hipcc/objects.h"

static const char *find_static_library(const struct options *options, const char *name)
{
    for (size_t i = 0; i < options->library_folders.count; i++) {
        const char *folder = options->library_folders.items[i];
        const char *path = name[0] == ':' ? formatted("%s/%s", folder, name + 1)
                                          : formatted("%s/lib%s.a", folder, name);
        if (file_exists(formatted("%s/lib%s.so", folder, name)))
            return NULL;
        if (file_exists(path))
            return path;
    }
    return NULL;
}

/* Leaves out the objects that a library made with --emit-static-lib has linked already. */
static struct device_objects find_objects(const struct options *options)
{
    struct device_objects objects = {0};
    for (size_t i = 0; i < options->inputs.count; i++)
        objects_scan(&objects, options->link_line.items[options->inputs.items[i].link_slot]);
    for (size_t i = 0; i < options->libraries.count; i++) {
        const char *path = find_static_library(options, options->libraries.items[i]);
        if (path)
            objects_scan(&objects, path);
    }
    size_t kept = 0;
    for (size_t i = 0; i < objects.found.count; i++) {
        const struct strings *ids = &objects.found.items[i].wanted_ids;
        if (!ids->count || !strings_contain(&objects.linked_ids, ids->items[0]))
            objects.found.items[kept++] = objects.found.items[i];
    }
    objects.found.count = kept;
    return objects;
}

static const struct bundle_image *image_for(const struct bundle *bundle, const char *arch)
{
    for (uint32_t i = 0; i < bundle->image_count; i++)
        if (equal(bundle->images[i].arch, arch))
            return &bundle->images[i];
    return NULL;
}

/* A library may be named more than once, but its code is linked once. */
static void add_bitcode(struct strings *command, const struct device_objects *objects,
                        const char *arch)
{
    struct strings seen = {0};
    strings_add(command, formatted("--arch=%s", arch));
    for (size_t i = 0; i < objects->found.count; i++) {
        const struct device_object *object = &objects->found.items[i];
        for (size_t j = 0; j < object->bundles.count; j++) {
            const struct bundle_image *image = image_for(object->bundles.items[j], arch);
            if (!image)
                die("%s was not compiled for %s", object->file, arch);
            char hex[HASH_HEX_SIZE];
            hash_hex(hash_of(image->bitcode, image->bitcode_size), hex);
            if (strings_contain(&seen, hex))
                continue;
            strings_add(&seen, formatted("%s", hex));
            const char *path = scratch_path(formatted("%.200s.bc", path_name(object->file)));
            write_or_die(path, image->bitcode, image->bitcode_size);
            strings_add(command, path);
        }
    }
}

static void define_symbols(struct text *assembly, const char *prefix, const struct strings *ids)
{
    for (size_t i = 0; i < ids->count; i++) {
        const char *name = formatted("\"%s%s\"", prefix, ids->items[i]);
        text_printf(assembly, ".globl %s\n.hidden %s\n%s:\n", name, name, name);
    }
}

/* All the objects share one bundle and one handle, so the first constructor registers for all. */
static void write_assembly(struct text *assembly, const struct strings *ids, const char *bundle)
{
    text_add(assembly, ".bss\n.p2align 3\n");
    define_symbols(assembly, HANDLE_SYMBOL, ids);
    text_add(assembly, ".zero 8\n.section .hip_fatbin,\"a\",%progbits\n.p2align 12\n");
    define_symbols(assembly, FATBIN_SYMBOL, ids);
    text_add(assembly, ".incbin \"");
    for (const char *c = bundle; *c; c++)
        text_printf(assembly, "\\%03o", (unsigned char)*c);
    text_add(assembly, "\"\n");
}

void link_device_code(const struct options *options, struct text *assembly)
{
    struct device_objects objects = find_objects(options);
    struct strings ids = {0};
    for (size_t i = 0; i < objects.found.count; i++) {
        const struct strings *wanted = &objects.found.items[i].wanted_ids;
        for (size_t j = 0; j < wanted->count; j++)
            if (!strings_contain(&ids, wanted->items[j]))
                strings_add(&ids, wanted->items[j]);
    }
    if (!ids.count)
        return;

    struct strings archs = options->archs;
    const struct bundle *first = objects.found.items[0].bundles.items[0];
    for (uint32_t i = 0; !options->archs.count && i < first->image_count; i++)
        strings_add(&archs, first->images[i].arch);

    const char *bundle = scratch_path("linked.hipfb");
    struct strings command = pack_command(options, bundle);
    for (size_t i = 0; i < archs.count; i++)
        add_bitcode(&command, &objects, archs.items[i]);
    run_step(options, &command, (struct process){0});
    write_assembly(assembly, &ids, bundle);
}
