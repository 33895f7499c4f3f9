#include "runtime/cpu/variant.h"

#include "base/cache.h"
#include "base/file.h"
#include "runtime/cpu/backend.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_NAME_SIZE = 24 };

/* Threads that race to load the same code each add one; dlopen counts them. One with no
 * code keeps a failure from being tried and reported at every launch. */
struct loaded_code {
    char block[BLOCK_NAME_SIZE];
    void *library;
    const struct cpu_kernel *code;
    struct loaded_code *next;
};

struct search {
    struct function *function;
    struct variants *variants;
    struct text errors;
};

static char option[sizeof "--check=4294967295"];

/* Code for a debugger is slow, so -g alone does not bring it. */
static bool wants_debugging(void)
{
    const char *setting = getenv("ROSEHIP_DEBUG");
    if (setting && *setting)
        return strcmp(setting, "0") != 0;
    struct text status = {0};
    bool traced = !file_read("/proc/self/status", FILE_NO_LIMIT, &status) &&
                  strstr(text_string(&status), "\nTracerPid:") &&
                  !strstr(text_string(&status), "\nTracerPid:\t0\n");
    text_free(&status);
    return traced;
}

static void choose_option(void)
{
    if (cpu_checker && cpu_checker->compiled_checks)
        snprintf(option, sizeof option, "--check=%u", cpu_checker->compiled_checks);
    else if (wants_debugging())
        snprintf(option, sizeof option, "--debug");
}

/* The same for every kernel of the process; NULL for the usual code. */
static const char *compiler_option(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_option);
    return *option ? option : NULL;
}

static void open_file(struct loaded_code *loaded, const char *path, struct text *errors)
{
    /* The checker may report a kernel's access after its module has gone. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | (cpu_checker ? RTLD_NODELETE : 0));
    loaded->code = library ? dlsym(library, CPU_KERNEL_SYMBOL) : NULL;
    if (loaded->code) {
        loaded->library = library;
        return;
    }
    text_printf(errors, "%s\n", dlerror());
    if (library)
        dlclose(library);
}

static void open_entry(struct loaded_code *loaded, const struct cache_entry *entry,
                       struct text *errors)
{
    if (entry->path)
        open_file(loaded, entry->path, errors);
    if (loaded->code)
        return;
    /* There is no cache, the entry has just been evicted, or its file system runs no code. */
    char *folder = NULL;
    int error = folder_create_temporary(&folder);
    char *path = error ? NULL : string_format("%s/kernel.so", folder);
    if (path && !(error = file_write(path, entry->bytes.data, entry->bytes.size)))
        open_file(loaded, path, errors);
    if (error)
        text_printf(errors, "cannot write a temporary file: %s\n", strerror(error));
    if (folder)
        folder_remove(folder);
    free(path);
    free(folder);
}

static bool get_entry(struct search *search, const char *block, enum cache_mode mode,
                      struct cache_entry *out_entry)
{
    const struct bundle_image *image = search->function->module->image;
    const char *name = search->function->kernel->name, *wanted = compiler_option();
    /* A program that runs from a filled cache, with no compiler, still runs under a debugger. */
    return cache_get_cpu_kernel(image, name, block, wanted, mode, out_entry, &search->errors) ||
           (wanted && !cpu_checker && mode == CACHE_COMPILE &&
            cache_get_cpu_kernel(image, name, block, NULL, mode, out_entry, &search->errors));
}

/* Looks in memory, then in the cache, and then, if allowed, compiles. */
static const struct cpu_kernel *load(struct search *search, const char *block, enum cache_mode mode)
{
    struct loaded_code *loaded;
    for (loaded = search->variants->loaded; loaded; loaded = loaded->next)
        if (!strcmp(loaded->block, block))
            return loaded->code;

    loaded = calloc(1, sizeof *loaded);
    struct cache_entry entry;
    if (loaded && get_entry(search, block, mode, &entry)) {
        open_entry(loaded, &entry, &search->errors);
        cache_entry_free(&entry);
    } else if (!loaded || mode == CACHE_LOOK_UP) {
        free(loaded);
        return NULL;
    }
    snprintf(loaded->block, sizeof loaded->block, "%s", block);
    loaded->next = search->variants->loaded;
    while (!atomic_compare_exchange_weak(&search->variants->loaded, &loaded->next, loaded))
        continue;
    return loaded->code;
}

static void name_exact_block(const struct kernel_command *kernel, char name[BLOCK_NAME_SIZE])
{
    snprintf(name, BLOCK_NAME_SIZE, "%u,%u,%u", kernel->block[0], kernel->block[1],
             kernel->block[2]);
}

/* Sets *out_final unless better code could be had later. */
static const struct cpu_kernel *choose_code(struct search *search,
                                            const struct kernel_command *kernel, bool *out_final)
{
    bool is_line = kernel->block[1] == 1 && kernel->block[2] == 1;
    bool has_shape = shape_of(kernel) != 0;
    bool deserves_exact =
        has_shape && atomic_fetch_add(&search->variants->exact_count, 1) < EXACT_SHAPES;
    const struct cpu_kernel *code = NULL;
    if (has_shape) {
        char exact[BLOCK_NAME_SIZE];
        name_exact_block(kernel, exact);
        code = load(search, exact, deserves_exact ? CACHE_COMPILE : CACHE_LOOK_UP);
    }
    *out_final = code || !has_shape || deserves_exact;
    /* If the exact shape did not compile, the compiler is missing or cannot take the kernel. */
    if (!code)
        code =
            load(search, is_line ? "line" : "any", deserves_exact ? CACHE_LOOK_UP : CACHE_COMPILE);
    if (!code && is_line)
        code = load(search, "any", CACHE_LOOK_UP);
    return code;
}

static hipError_t add_variant(struct search *search, const struct kernel_command *kernel,
                              struct variant **out_variant)
{
    bool final;
    const struct cpu_kernel *code = choose_code(search, kernel, &final);
    if (!code) {
        while (search->errors.size && search->errors.data[search->errors.size - 1] == '\n')
            search->errors.data[--search->errors.size] = '\0';
        if (search->errors.size)
            report("cannot compile kernel %s for the CPU:\n%s", search->function->kernel->name,
                   text_string(&search->errors));
        return hipErrorNoBinaryForGpu;
    }
    struct variant *variant = malloc(sizeof *variant);
    if (!variant)
        return hipErrorOutOfMemory;
    *variant = (struct variant){
        .shape = shape_of(kernel), .code = code, .promotion_ns = PROMOTION_NS, .final = final};
    _Atomic(struct variant *) *bucket = &search->variants->buckets[bucket_of(variant->shape)];
    variant->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &variant->next, variant))
        continue;
    *out_variant = variant;
    return hipSuccess;
}

static void promote(struct search *search, const struct kernel_command *kernel,
                    struct variant *variant)
{
    if (atomic_exchange(&variant->final, true))
        return;
    char exact[BLOCK_NAME_SIZE];
    name_exact_block(kernel, exact);
    const struct cpu_kernel *code = load(search, exact, CACHE_COMPILE);
    if (code)
        variant->code = code;
}

hipError_t variant_prepare(const struct kernel_command *kernel, struct variant **out_variant)
{
    struct function *function = kernel->function;
    if (!function->native) {
        void *none = NULL, *fresh = calloc(1, sizeof(struct variants));
        if (!fresh)
            return hipErrorOutOfMemory;
        if (!atomic_compare_exchange_strong(&function->native, &none, fresh))
            free(fresh);
    }
    struct search search = {function, function->native, {0}};
    hipError_t result = hipSuccess;
    *out_variant = variant_find(function, shape_of(kernel));
    if (*out_variant)
        promote(&search, kernel, *out_variant);
    else
        result = add_variant(&search, kernel, out_variant);
    text_free(&search.errors);
    return result;
}

void variants_free(struct function *function)
{
    struct variants *variants = function->native;
    if (!variants)
        return;
    for (size_t i = 0; i < VARIANT_BUCKETS; i++) {
        for (struct variant *variant = variants->buckets[i], *next; variant; variant = next) {
            next = variant->next;
            free(variant);
        }
    }
    for (struct loaded_code *loaded = variants->loaded, *next; loaded; loaded = next) {
        next = loaded->next;
        if (loaded->library)
            dlclose(loaded->library);
        free(loaded);
    }
    free(variants);
}
