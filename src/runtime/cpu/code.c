#include "runtime/cpu/code.h"

#include "base/descriptor.h"
#include "base/file.h"
#include "runtime/cpu/backend.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Threads that race to load the same code each add one; dlopen counts them. One with no
 * code keeps the compiler from refusing it at every launch. */
struct loaded_code {
    void *library;
    int kept_file; /* for a debugger, which opens it again and again; 0 if there is none */
    const struct cpu_kernel *code;
    struct loaded_code *next;
    char block[];
};

static char option[sizeof "--check=4294967295"];

/* Code for a debugger is slow, so -g alone does not bring it. */
static bool wants_debugging(void)
{
    const char *setting = getenv("ROSEHIP_DEBUG");
    if (setting && *setting)
        return strcmp(setting, "0") != 0;
    struct text status = {0};
    bool traced = !file_read("/proc/thread-self/status", FILE_NO_LIMIT, &status) &&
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
    unsigned plugs = descriptors_plug();
    /* The checker may report a kernel's access after its module has gone. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | (cpu_checker ? RTLD_NODELETE : 0));
    descriptors_unplug(plugs);
    loaded->code = library ? dlsym(library, CPU_KERNEL_SYMBOL) : NULL;
    if (loaded->code) {
        loaded->library = library;
        return;
    }
    text_printf(errors, "%s\n", dlerror());
    if (library)
        dlclose(library);
}

/* A path to the descriptor that a debugger can open too. The loader takes a path that it knows for
 * the same library, and descriptors are reused, so the bits of a counter vary the spelling. */
static void name_descriptor(int descriptor, struct text *path)
{
    static _Atomic uint64_t count;
    char own[sizeof "/proc/self/fd/2147483647"];
    snprintf(own, sizeof own, "/proc/self/fd/%d", descriptor);
    /* The process's own folder is empty once its first thread has left. */
    const char *link = file_exists(own) ? "/proc/self/fd" : "/proc/thread-self/fd";
    char *folder = realpath(link, NULL);
    text_add(path, folder ? folder : link);
    for (uint64_t bits = ++count; bits; bits >>= 1)
        text_add(path, bits & 1 ? "/." : "/");
    text_printf(path, "/%d", descriptor);
    free(folder);
}

static void open_bytes(struct loaded_code *loaded, const struct text *bytes, struct text *errors)
{
    struct text path = {0};
    int file = DESCRIPTOR(memfd_create("rosehip-kernel", MFD_CLOEXEC));
    int error = file < 0 ? errno : file_write_descriptor(file, bytes->data, bytes->size);
    name_descriptor(file, &path);
    if (error || path.failed)
        text_printf(errors, "cannot load its code: %s\n", strerror(error ? error : ENOMEM));
    else
        open_file(loaded, path.data, errors);
    if (loaded->code && wants_debugging())
        loaded->kept_file = file;
    else if (file >= 0)
        close(file);
    text_free(&path);
}

/* The cache's file comes first, since perf can find that after the program has ended. */
static void open_entry(struct loaded_code *loaded, const struct cache_entry *entry,
                       struct text *errors)
{
    if (entry->path)
        open_file(loaded, entry->path, errors);
    /* There is no cache, the entry has just been evicted, or its file system runs no code. */
    if (!loaded->code)
        open_bytes(loaded, &entry->bytes, errors);
}

static bool get_entry(const struct function *function, const char *block, enum cache_mode mode,
                      struct cache_entry *out_entry, struct text *errors)
{
    const struct bundle_image *image = function->module->image;
    const char *name = function->kernel->name, *wanted = compiler_option();
    /* A program that runs from a filled cache, with no compiler, still runs under a debugger. */
    return cache_get_cpu_kernel(image, name, block, wanted, mode, out_entry, errors) ||
           (wanted && !cpu_checker && mode == CACHE_COMPILE &&
            cache_get_cpu_kernel(image, name, block, NULL, mode, out_entry, errors));
}

const struct cpu_kernel *code_load(struct code_list *list, const struct function *function,
                                   const char *block, enum cache_mode mode, struct text *errors)
{
    struct loaded_code *loaded;
    for (loaded = list->first; loaded; loaded = loaded->next)
        if (!strcmp(loaded->block, block))
            return loaded->code;

    size_t name_size = strlen(block) + 1;
    loaded = calloc(1, sizeof *loaded + name_size);
    struct cache_entry entry = {0};
    if (loaded && get_entry(function, block, mode, &entry, errors)) {
        open_entry(loaded, &entry, errors);
        cache_entry_free(&entry);
    }
    if (!loaded || (!loaded->code && !entry.refused)) {
        free(loaded);
        return NULL;
    }
    memcpy(loaded->block, block, name_size);
    loaded->next = list->first;
    while (!atomic_compare_exchange_weak(&list->first, &loaded->next, loaded))
        continue;
    return loaded->code;
}

void code_report(struct code_list *list, const struct function *function, struct text *errors)
{
    while (errors->size && errors->data[errors->size - 1] == '\n')
        errors->data[--errors->size] = '\0';
    if (errors->size && !atomic_exchange(&list->has_reported, true))
        report("cannot compile kernel %s for the CPU:\n%s", function->kernel->name,
               text_string(errors));
}

void code_unload(struct code_list *list)
{
    for (struct loaded_code *loaded = list->first, *next; loaded; loaded = next) {
        next = loaded->next;
        if (loaded->library)
            dlclose(loaded->library);
        if (loaded->kept_file)
            close(loaded->kept_file);
        free(loaded);
    }
}
