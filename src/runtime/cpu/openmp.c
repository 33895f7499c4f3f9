#include "runtime/cpu/openmp.h"

#include "base/array.h"
#include "base/file.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

struct places {
    int (*count)(void);
    int (*size)(int place);
    void (*list)(int place, int *out_cpus);
    int (*cpus_at_start)(void);
};

/* Asking a runtime may start it, so it is left alone unless it binds. */
static bool binding_is_asked_for(void)
{
    static const char *const variables[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY",
                                            "KMP_AFFINITY"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (getenv(variables[i]))
            return true;
    return false;
}

/* Python's modules load theirs privately, and under a longer name. */
static int note_runtime(struct dl_phdr_info *object, size_t size, void *out_path)
{
    (void)size;
    static const char *const stems[] = {"libgomp", "libomp", "libiomp5"};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        const char *rest = string_after(path_name(object->dlpi_name), stems[i]);
        if (rest && (*rest == '.' || *rest == '-')) {
            *(const char **)out_path = object->dlpi_name;
            return 1;
        }
    }
    return 0;
}

static struct cpu_mask mask_of_place(const struct places *places, int place)
{
    struct cpu_mask mask = {0};
    int size = places->size(place), *cpus = calloc((size_t)size + 1, sizeof *cpus);
    if (cpus)
        places->list(place, cpus);
    for (int i = 0; cpus && i < size; i++)
        CPU_SET_S(cpus[i], sizeof mask, mask.sets);
    free(cpus);
    return mask;
}

static void widen(const struct places *places, struct cpu_mask *mask)
{
    struct cpu_mask all = {0};
    bool is_a_place = false;
    for (int i = 0, count = places->count(); i < count; i++) {
        struct cpu_mask place = mask_of_place(places, i);
        is_a_place |= CPU_EQUAL_S(sizeof place, place.sets, mask->sets);
        CPU_OR_S(sizeof all, all.sets, all.sets, place.sets);
    }
    if (!is_a_place)
        return;
    /* OMP_PLACES may list fewer. Which the others are is known only if there was no binding. */
    long machine = sysconf(_SC_NPROCESSORS_CONF);
    for (long cpu = 0; places->cpus_at_start() == machine && cpu < machine; cpu++)
        CPU_SET_S(cpu, sizeof all, all.sets);
    *mask = all;
}

void openmp_widen_mask(struct cpu_mask *mask)
{
    const char *path = NULL;
    if (!binding_is_asked_for() ||
        CPU_COUNT_S(sizeof *mask, mask->sets) >= sysconf(_SC_NPROCESSORS_ONLN))
        return;
    dl_iterate_phdr(note_runtime, (void *)&path);
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return;
    struct places places = {
        .count = (int (*)(void))dlsym(library, "omp_get_num_places"),
        .size = (int (*)(int))dlsym(library, "omp_get_place_num_procs"),
        .list = (void (*)(int, int *))dlsym(library, "omp_get_place_proc_ids"),
        .cpus_at_start = (int (*)(void))dlsym(library, "omp_get_num_procs"),
    };
    if (places.count && places.size && places.list && places.cpus_at_start)
        widen(&places, mask);
    dlclose(library);
}
