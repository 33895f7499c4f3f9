#include "cuda.h"

#include "base/array.h"
#include "oracle.h"
#include "trial.h"

#include <dlfcn.h>
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

enum { WARP_SIZE = 32 };

static void *loaded;

/* A list for each thread, as the prelude's next_mask reads it: first the place of each thread's
 * first link, and then the links, each a mask and the place of the next. */
static ARRAY(uint32_t) masks;
static size_t *ends; /* where each thread's next link is to be named */

void cuda_load(const char *library)
{
    loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!loaded)
        errx(2, "%s", dlerror());
}

static void *function(const char *name)
{
    void *found = dlsym(loaded, name);
    if (!found)
        errx(2, "%s", dlerror());
    return found;
}

static void add_word(uint32_t word)
{
    if (!array_push(&masks, word))
        err(2, "malloc");
}

static void note_meeting(unsigned block, unsigned thread, uint64_t lanes)
{
    size_t *end = &ends[block * MAX_THREADS + thread];
    masks.items[*end] = (uint32_t)masks.count;
    add_word((uint32_t)lanes);
    *end = masks.count;
    add_word(0);
}

static void find_masks(const struct program *program, const struct launch *launch)
{
    masks.count = 0;
    if (!program->is_told_masks) {
        add_word(0);
        return;
    }
    size_t threads = (size_t)launch->grid[0] * launch->grid[1] * MAX_THREADS;
    ends = malloc(threads * sizeof *ends);
    if (!ends)
        err(2, "malloc");
    for (size_t i = 0; i < threads; i++) {
        ends[i] = i;
        add_word(0);
    }
    uint8_t *memory = initial_memory(program->memory_bytes);
    oracle_run(program, launch, WARP_SIZE, memory, &(struct watcher){.see_meeting = note_meeting});
    free(memory);
    free(ends);
}

bool cuda_launch(const struct program *program, const struct launch *launch, uint8_t *memory)
{
    char name[sizeof "kernel_18446744073709551615"];
    snprintf(name, sizeof name, "kernel_%" PRIu64, program->seed);
    const void *kernel = ((const void *(*)(void))function(name))();
    void *(*to_device)(const void *, size_t) = function("to_device");
    bool (*to_host)(void *, void *, size_t) = function("to_host");
    bool (*start)(const void *, const unsigned *, void **) = function("start");

    find_masks(program, launch);
    uint8_t *bytes = initial_memory(INPUT_BYTES);
    void *input = to_device(bytes, INPUT_BYTES), *copy = to_device(memory, program->memory_bytes);
    void *lists = to_device(masks.items, masks.count * sizeof *masks.items);
    struct launch l = *launch;
    void *arguments[] = {(void *)&input,        (void *)&copy, (void *)&input, &l.large,
                         &(uint32_t){-l.large}, &l.small,      &(uint32_t){0}, &l.wide,
                         &(bool){true},         (void *)&lists};
    const unsigned shape[] = {l.grid[0],  l.grid[1],  l.block[0],
                              l.block[1], l.block[2], program->dynamic_bytes};
    bool ran = start(kernel, shape, arguments) && to_host(memory, copy, program->memory_bytes) &&
               to_host(bytes, input, 0) && to_host(bytes, lists, 0);
    free(bytes);
    return ran;
}
