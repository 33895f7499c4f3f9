/* Finds a kernel's entry in one of the driver's modules, and what its PTX says of it. */
#include "runtime/nvidia/gpu.h"

#include <stdlib.h>
#include <string.h>

struct found {
    void *function;
    char *name;
    bool is_paired;
};

static hipError_t try_entry(void *module, const char *kernel, bool paired, bool ragged,
                            struct found *found)
{
    free(found->name);
    found->name = string_format("%s%s%s", kernel, paired ? NVIDIA_PAIRED_SUFFIX : "",
                                ragged ? NVIDIA_RAGGED_SUFFIX : "");
    if (!found->name)
        return hipErrorOutOfMemory;
    nvidia_make_entry_name(found->name);
    found->is_paired = paired;
    return DRIVER(cuModuleGetFunction, &found->function, module, found->name);
}

/* The caller frees the name, whatever the result. */
static hipError_t seek_entry(const struct function *function, void *module, bool ragged,
                             struct found *found)
{
    const char *kernel = function->kernel->name;
    bool paired = function->module->image->wave_size > NVIDIA_WARP_SIZE;
    hipError_t result = try_entry(module, kernel, paired, ragged, found);
    if (result == hipErrorNotFound && (paired || ragged))
        result = try_entry(module, kernel, false, false, found);
    return result;
}

/* Returns what follows that comment in the entry, or NULL. */
static const char *find_mark(const char *ptx, const char *name, const char *comment)
{
    static const char keyword[] = ".entry ";
    if (!strstr(ptx, comment))
        return NULL;
    const char *start = ptx, *rest = NULL;
    while (!(rest && *rest == '(') && (start = strstr(start, keyword))) {
        start += strlen(keyword);
        rest = string_after(start, name);
    }
    const char *mark = start ? strstr(start, comment) : NULL;
    if (!mark || memmem(start, (size_t)(mark - start), keyword, strlen(keyword)))
        return NULL;
    return mark + strlen(comment);
}

static uint32_t take_number(const char **text)
{
    char *end;
    uint32_t number = (uint32_t)strtoul(*text, &end, 10);
    *text = end;
    return number;
}

static hipError_t find_apart(const char *ptx, const char *name, struct entry *entry)
{
    const char *numbers = find_mark(ptx, name, NVIDIA_APART_MARK);
    if (!numbers)
        return hipSuccess;
    uint32_t shapes = take_number(&numbers);
    entry->flat_axes = ~shapes;
    entry->needs_whole_rows = (shapes & NVIDIA_WHOLE_ROWS) != 0;
    entry->apart = calloc(MAX_APART, sizeof *entry->apart);
    if (!entry->apart)
        return hipErrorOutOfMemory;
    for (; *numbers == ' ' && entry->apart_count < MAX_APART; entry->apart_count++) {
        entry->apart[entry->apart_count].offset = take_number(&numbers);
        entry->apart[entry->apart_count].written = take_number(&numbers);
    }
    return hipSuccess;
}

/* `declared` is the size of the shared variables that the driver knows of. */
static void find_shared_layout(const struct function *function, const char *ptx, const char *name,
                               uint32_t declared, struct entry *entry)
{
    uint32_t variables = function->kernel->static_shared;
    uint32_t room = (uint32_t)gpu_of(function->module->device)->shared_limit - declared;
    entry->shared_room = room;
    entry->shared_step = 1;
    const char *numbers = find_mark(ptx, name, NVIDIA_SHARED_MARK);
    if (numbers) {
        entry->shared_after = take_number(&numbers);
        entry->shared_step = take_number(&numbers);
    } else if (variables > NVIDIA_STATIC_SHARED_LIMIT && variables > declared) {
        uint32_t padded = variables - declared + NVIDIA_SHARED_PADDING;
        entry->shared_after = padded < room ? padded : room;
    }
}

static hipError_t apply_carveout(const struct function *function, void *loaded)
{
    return DRIVER(cuFuncSetAttribute, loaded, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                  function->preferred_carveout);
}

hipError_t entry_set_carveout(const struct entry *entry, const struct function *function)
{
    return entry->function ? apply_carveout(function, entry->function) : hipSuccess;
}

static hipError_t fill(struct entry *entry, const struct entry_source *source,
                       const struct found *found)
{
    const struct function *function = source->function;
    void *loaded = found->function;
    int threads, shared;
    TRY(DRIVER(cuFuncGetAttribute, &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, loaded));
    TRY(DRIVER(cuFuncGetAttribute, &shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, loaded));
    TRY(DRIVER(cuFuncSetAttribute, loaded, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
               gpu_of(function->module->device)->shared_limit - shared));
    if (source->has_carveout)
        TRY(apply_carveout(function, loaded));
    TRY(find_apart(source->ptx, found->name, entry));
    find_shared_layout(function, source->ptx, found->name, (uint32_t)shared, entry);
    entry->is_paired = found->is_paired;
    entry->max_threads = (uint32_t)threads;
    entry->function = loaded;
    return hipSuccess;
}

hipError_t entry_open(struct entry *entry, const struct entry_source *source)
{
    struct found found = {0};
    hipError_t result = seek_entry(source->function, source->module, source->ragged, &found);
    if (result == hipSuccess)
        result = fill(entry, source, &found);
    free(found.name);
    return result;
}

void entry_close(struct entry *entry)
{
    free(entry->apart);
}
