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
    /* A CUDA object has one image, and its code suits any of NVIDIA's chips. */
    if (bundle->image_count == 1 && string_after(arch, "sm_") &&
        string_after(bundle->images[0].arch, "sm_"))
        return &bundle->images[0];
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

static void include_file(struct text *assembly, const char *path)
{
    text_add(assembly, ".incbin \"");
    for (const char *c = path; *c; c++)
        text_printf(assembly, "\\%03o", (unsigned char)*c);
    text_add(assembly, "\"\n");
}

/* All the objects share one bundle and one handle, so the first constructor registers for all. */
static void write_hip_glue(struct glue *glue, const struct strings *ids, const char *bundle)
{
    struct text *assembly = &glue->assembly;
    text_add(assembly, ".bss\n.p2align 3\n");
    define_symbols(assembly, HANDLE_SYMBOL, ids);
    text_add(assembly, ".zero 8\n.section .hip_fatbin,\"a\",%progbits\n.p2align 12\n");
    define_symbols(assembly, FATBIN_SYMBOL, ids);
    include_file(assembly, bundle);
}

/* Each object's constructor hands over a function that registers its kernels and variables. The
 * wrapper is the one that Clang writes for a whole CUDA source. */
static const char cuda_glue[] =
    "void **__cudaRegisterFatBinary(const void *wrapper);\n"
    "void __cudaRegisterFatBinaryEnd(void **binary);\n"
    "void __cudaUnregisterFatBinary(void **binary);\n"
    "int atexit(void (*function)(void));\n"
    "extern const char linked_bundle[] __attribute__((visibility(\"hidden\")));\n"
    "static const struct { int magic, version; const void *bundle, *unused; } wrapper\n"
    "    __attribute__((section(\".nvFatBinSegment\"))) = {0x466243b1, 1, linked_bundle};\n"
    "static void **binary;\n"
    "static void unregister(void) { __cudaUnregisterFatBinary(binary); }\n"
    "static void register_object(void (*register_symbols)(void **)) {\n"
    "    if (!binary) {\n"
    "        binary = __cudaRegisterFatBinary(&wrapper);\n"
    "        atexit(unregister);\n"
    "    }\n"
    "    register_symbols(binary);\n"
    "    __cudaRegisterFatBinaryEnd(binary);\n"
    "}\n";

static void write_cuda_glue(struct glue *glue, const struct strings *ids, const char *bundle)
{
    text_add(&glue->assembly, ".section .nv_fatbin,\"a\",%progbits\n.p2align 3\nlinked_bundle:\n");
    include_file(&glue->assembly, bundle);
    text_add(&glue->code, cuda_glue);
    for (size_t i = 0; i < ids->count; i++) {
        if (ids->items[i][strspn(ids->items[i], "0123456789abcdef")])
            die("the symbol " REGISTER_SYMBOL "%s is none that nvcc made", ids->items[i]);
        text_printf(&glue->code,
                    "void " REGISTER_SYMBOL "%s(void (*f)(void **)) { register_object(f); }\n",
                    ids->items[i]);
    }
}

/* The objects that are CUDA's, or those that are HIP's. */
static struct device_objects of_language(const struct device_objects *all, bool is_cuda)
{
    struct device_objects some = {0};
    for (size_t i = 0; i < all->found.count; i++)
        if (all->found.items[i].is_cuda == is_cuda)
            need(array_push(&some.found, all->found.items[i]));
    return some;
}

static void link_language(const struct options *options, const struct device_objects *all,
                          bool is_cuda, struct glue *glue)
{
    struct device_objects objects = of_language(all, is_cuda);
    struct strings ids = {0};
    for (size_t i = 0; i < objects.found.count; i++) {
        const struct strings *wanted = &objects.found.items[i].wanted_ids;
        for (size_t j = 0; j < wanted->count; j++)
            if (!strings_contain(&ids, wanted->items[j]))
                strings_add(&ids, wanted->items[j]);
    }
    if (!ids.count)
        return;

    /* CUDA source has seen its arch as __CUDA_ARCH__, and may never have been given the link's. */
    bool takes_given = options->archs.count && !is_cuda && !options->as_nvcc;
    struct strings archs = takes_given ? options->archs : (struct strings){0};
    const struct bundle *first = objects.found.items[0].bundles.items[0];
    for (uint32_t i = 0; !takes_given && i < first->image_count; i++)
        strings_add(&archs, first->images[i].arch);

    const char *bundle = scratch_path("linked.hipfb");
    struct strings command = pack_command(options, bundle);
    for (size_t i = 0; i < archs.count; i++)
        add_bitcode(&command, &objects, archs.items[i]);
    run_step(options, &command, (struct process){0});
    (is_cuda ? write_cuda_glue : write_hip_glue)(glue, &ids, bundle);
}

void link_device_code(const struct options *options, struct glue *glue)
{
    struct device_objects objects = find_objects(options);
    glue->needs_llvm_openmp = objects.call_llvm_openmp;
    link_language(options, &objects, false, glue);
    /* nvcc runs this program as Clang for the host link, once it has linked what it should. */
    if (!options->as_clang)
        link_language(options, &objects, true, glue);
}
