#include "runtime/cpu/code.h"

#include "base/process.h"
#include "runtime/cpu/backend.h"
#include "runtime/cpu/tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Threads that race to load the same code each add one; dlopen counts them. One with no
 * code keeps the compiler from refusing it at every launch. */
struct loaded_code {
    struct native_code native;
    struct library library;
    struct loaded_code *next;
    char block[];
};

static char option[sizeof "--check=4294967295,debug"];
static enum tiers { TIERS_NONE, TIERS_LARGE, TIERS_USUAL, TIERS_LEAN } tiers;

/* The kernels that the process has waited for the compiler to make, and for how long. */
static atomic_uint compiled_count;
static _Atomic uint64_t compiled_ns;

/* Code for a debugger is slow, so -g alone does not bring it. */
static bool wants_debugging(void)
{
    const char *setting = getenv("ROSEHIP_DEBUG");
    if (setting && *setting)
        return strcmp(setting, "0") != 0;
    return process_is_traced();
}

static enum tiers wanted_tiers(void)
{
    const char *setting = getenv("ROSEHIP_TIERS") ?: "";
    /* Breakpoints would have to follow the code. */
    if (!strcmp(setting, "0") || wants_debugging())
        return TIERS_NONE;
    if (!strcmp(setting, "large"))
        return TIERS_LARGE;
    return strcmp(setting, "lean") ? TIERS_USUAL : TIERS_LEAN;
}

/* A program that has needed so many kernels is likely to need many more, and to run most briefly.
 */
static bool is_hurried(void)
{
    bool has_many = compiled_count >= HURRY_KERNELS && compiled_ns >= HURRY_NS;
    return tiers == TIERS_LEAN || (tiers == TIERS_USUAL && has_many);
}

static void choose_option(void)
{
    if (cpu_checker && cpu_checker->compiled_checks)
        snprintf(option, sizeof option, "--check=%u%s", cpu_checker->compiled_checks,
                 wants_debugging() ? ",debug" : "");
    else if (wants_debugging())
        snprintf(option, sizeof option, "--debug");
    tiers = wanted_tiers();
}

/* The same for every kernel of the process; NULL for the usual code. */
static const char *compiler_option(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_option);
    return *option ? option : NULL;
}

static bool get_entry(const struct function *function, const char *block, enum cache_mode mode,
                      struct cache_entry *out_entry, struct text *errors)
{
    struct cpu_request request = {.image = function->module->image,
                                  .kernel = function->kernel->name,
                                  .block = block,
                                  .option = compiler_option()};
    request.may_be_quick = tiers != TIERS_NONE;
    request.may_be_lean = is_hurried();
    uint64_t start_ns = now_ns();
    if (cache_get_cpu_kernel(&request, mode, out_entry, errors)) {
        compiled_count += out_entry->is_new;
        compiled_ns += out_entry->is_new ? now_ns() - start_ns : 0;
        return true;
    }
    /* A program that runs from a filled cache, with no compiler, still runs under a debugger. */
    if (!request.option || cpu_checker || mode != CACHE_COMPILE)
        return false;
    request.option = NULL;
    return cache_get_cpu_kernel(&request, mode, out_entry, errors);
}

static const struct native_code *native_of(const struct loaded_code *loaded)
{
    return loaded->native.code ? &loaded->native : NULL;
}

const struct native_code *code_load(struct code_list *list, const struct function *function,
                                    const char *block, enum cache_mode mode, struct text *errors)
{
    struct loaded_code *loaded;
    for (loaded = list->first; loaded; loaded = loaded->next)
        if (!strcmp(loaded->block, block))
            return native_of(loaded);

    size_t name_size = strlen(block) + 1;
    loaded = calloc(1, sizeof *loaded + name_size);
    struct cache_entry entry = {0};
    if (loaded && get_entry(function, block, mode, &entry, errors)) {
        library_open(&loaded->library, &entry, wants_debugging(), errors);
        int64_t patience_ns = entry.is_new && is_hurried() ? UPGRADE_PATIENCE_NS : 0;
        if (loaded->library.code)
            loaded->native =
                (struct native_code){loaded->library.code, upgrade_open(&entry, patience_ns)};
        cache_entry_free(&entry);
    }
    if (!loaded || (!loaded->native.code && !entry.refused)) {
        free(loaded);
        return NULL;
    }
    memcpy(loaded->block, block, name_size);
    loaded->next = list->first;
    while (!atomic_compare_exchange_weak(&list->first, &loaded->next, loaded))
        continue;
    return native_of(loaded);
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
        upgrade_close(loaded->native.upgrade);
        library_close(&loaded->library);
        free(loaded);
    }
}
