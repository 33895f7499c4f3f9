/* From a module's image to functions that the driver can launch. */
#include "runtime/core/module/launch.h"
#include "runtime/nvidia/program.h"

#include <stdlib.h>
#include <string.h>

/* A module of up to this many kernels is compiled and loaded whole: at its first launch if its
 * bitcode is small, and otherwise when piecemeal.c says. Only then can it have a bank, for which a
 * program that sets its constants waits a little longer. */
enum { EAGER_KERNELS = 64, SMALL_BITCODE = 128 << 10, SMALL_WITH_CONSTANTS = 1 << 20 };
enum { PRELOADED_BYTES = 2 << 20 };

enum { ENTRY_COUNT = TIER_COUNT * 2 * 2 };

/* The `native` of a function. Here and below, programs are indexed by a choice's `overlap`. */
struct kernel_code {
    struct entry entries[ENTRY_COUNT];
    /* Used if PTX for the whole module does not serve. The second index is a choice's `ragged`. */
    struct program alone[2][2];
    bool has_carveout; /* the program has set one */
};

/* The `native` of a module. The lock guards all but the entries that have been published. */
struct module_code {
    pthread_mutex_t lock;
    struct program whole[2];
    bool whole_sought[2];
    bool was_put_off; /* it was started without being compiled whole */
    struct bank_home bank;
    struct kernel_code kernels[];
};

static struct entry *entry_for(const struct function *function, struct choice choice)
{
    struct kernel_code *code = function->native;
    return &code->entries[(choice.tier * 2 + choice.overlap) * 2 + choice.ragged];
}

static bool may_be_piecemeal(const struct module *module)
{
    return module->image->kernel_count <= EAGER_KERNELS &&
           module->image->bitcode_size > SMALL_BITCODE;
}

hipError_t code_open(struct module *module)
{
    const struct bundle_image *image = module->image;
    struct module_code *code =
        calloc(1, sizeof *code + image->kernel_count * sizeof *code->kernels);
    if (!code)
        return hipErrorOutOfMemory;
    pthread_mutex_init(&code->lock, NULL);
    for (uint32_t i = 0; i < image->kernel_count; i++)
        module->functions[i].native = &code->kernels[i];
    module->native = code;
    if (!may_be_piecemeal(module) || piecemeal_add(module))
        return hipSuccess;
    code_close(module);
    return hipErrorOutOfMemory;
}

void code_close(struct module *module)
{
    struct module_code *code = module->native;
    piecemeal_remove(module);
    gpu_of(module->device)->modules_closed++;
    if (code->bank.allocation.range.size)
        allocation_unlist(&code->bank.allocation);
    for (size_t overlap = 0; overlap < COUNT_OF(code->whole); overlap++) {
        program_free(module->device, &code->whole[overlap]);
        for (uint32_t i = 0; i < module->image->kernel_count; i++)
            for (size_t ragged = 0; ragged < 2; ragged++)
                program_free(module->device, &code->kernels[i].alone[overlap][ragged]);
    }
    for (uint32_t i = 0; i < module->image->kernel_count; i++)
        for (size_t entry = 0; entry < ENTRY_COUNT; entry++)
            entry_close(&code->kernels[i].entries[entry]);
    pthread_mutex_destroy(&code->lock);
    free(code);
}

static hipError_t publish(struct function *function, const struct program *program,
                          struct choice choice)
{
    const struct kernel_code *code = function->native;
    struct entry *entry = entry_for(function, choice);
    struct entry_source source = {function, program->modules[choice.tier], program->ptx,
                                  choice.ragged, code->has_carveout};
    return entry->function ? hipSuccess : entry_open(entry, &source);
}

static hipError_t load_whole(struct module *module, size_t tier, bool overlap);

static void publish_all(struct module *module, bool overlap)
{
    const struct program *whole = &((struct module_code *)module->native)->whole[overlap];
    for (uint32_t i = 0; i < module->image->kernel_count; i++) {
        publish(&module->functions[i], whole, (struct choice){.overlap = overlap});
        publish(&module->functions[i], whole, (struct choice){.ragged = true, .overlap = overlap});
    }
    if (!overlap && strstr(whole->ptx, NVIDIA_APART_MARK) && strstr(whole->ptx, NVIDIA_WAIT_MARK))
        load_whole(module, 0, true);
}

/* These two say nothing: a kernel that the whole module does not serve is compiled alone. */
static struct program *seek_whole(struct module *module, bool overlap, bool may_put_off)
{
    struct module_code *code = module->native;
    struct program *whole = &code->whole[overlap];
    uint32_t count = module->image->kernel_count;
    struct text errors = {0};
    if (!code->whole_sought[overlap]) {
        whole->ptx = embedded_ptx(module->image, gpu_of(module->device)->chip, overlap);
        if (!whole->ptx && may_put_off && may_be_piecemeal(module) && !piecemeal_has_ended())
            code->was_put_off = true;
        else if (!whole->ptx && count <= EAGER_KERNELS)
            program_compile(module, NULL, (struct choice){.overlap = overlap}, whole, &errors);
        code->whole_sought[overlap] = whole->ptx || whole->refusal || count > EAGER_KERNELS;
    }
    text_free(&errors);
    return whole;
}

static hipError_t load_whole(struct module *module, size_t tier, bool overlap)
{
    struct module_code *code = module->native;
    struct program *whole = seek_whole(module, overlap, true);
    uint32_t count = module->image->kernel_count;
    struct text errors = {0};
    if (whole->modules[tier])
        return hipSuccess;
    hipError_t result = hipErrorNotFound;
    if (whole->ptx && !whole->refusal)
        result = program_load(module, &code->bank, whole, tier, &errors);
    text_free(&errors);
    if (result == hipSuccess && tier == 0 && count <= EAGER_KERNELS)
        publish_all(module, overlap);
    return whole->refusal ? hipErrorNotFound : result;
}

static hipError_t load_alone(struct function *function, struct program *program,
                             struct choice choice)
{
    struct module_code *code = function->module->native;
    struct text errors = {0};
    if (program->modules[choice.tier])
        return hipSuccess;
    TRY(program->refusal);
    hipError_t result = hipSuccess;
    if (!program->ptx)
        result =
            program_compile(function->module, function->kernel->name, choice, program, &errors);
    if (result == hipSuccess)
        result = program_load(function->module, &code->bank, program, choice.tier, &errors);
    if (result != hipSuccess && (!program->ptx || program->refusal))
        report("cannot compile kernel %s for the NVIDIA GPU:\n%.*s", function->kernel->name,
               (int)errors.size - string_ends_with(text_string(&errors), "\n"),
               text_string(&errors));
    text_free(&errors);
    return result;
}

static hipError_t load_entry(struct function *function, struct choice choice)
{
    struct module_code *code = function->module->native;
    struct kernel_code *kernel = function->native;
    struct program *alone = &kernel->alone[choice.overlap][choice.ragged];
    hipError_t result =
        alone->ptx ? hipErrorNotFound : load_whole(function->module, choice.tier, choice.overlap);
    if (result == hipSuccess)
        result = publish(function, &code->whole[choice.overlap], choice);
    if (result != hipErrorNotFound)
        return result;
    TRY(load_alone(function, alone, choice));
    return publish(function, alone, choice);
}

static void complete(struct module *module)
{
    struct module_code *code = module->native;
    pthread_mutex_lock(&code->lock);
    if (code->was_put_off && gpu_enter(module->device) == hipSuccess)
        load_whole(module, 0, false);
    pthread_mutex_unlock(&code->lock);
}

static hipError_t find_entry(struct function *function, struct choice choice,
                             const struct entry **out_entry)
{
    *out_entry = entry_for(function, choice);
    if (likely(atomic_load_explicit(&(*out_entry)->function, memory_order_acquire)))
        return hipSuccess;
    struct module_code *code = function->module->native;
    pthread_mutex_lock(&code->lock);
    hipError_t result = load_entry(function, choice);
    pthread_mutex_unlock(&code->lock);
    TRY(result);
    piecemeal_complete(complete);
    return gpu_enter(function->module->device);
}

static hipError_t find_for_block(struct function *function, uint32_t block_size, bool overlap,
                                 const struct entry **out_entry)
{
    bool ragged = (block_size & (function->module->image->wave_size - 1)) != 0;
    struct choice choice = {0, ragged, overlap};
    TRY(find_entry(function, choice, out_entry));
    uint32_t threads = entry_threads(*out_entry, block_size);
    if (likely(threads <= (*out_entry)->max_threads) || block_size > function->kernel->max_threads)
        return hipSuccess;
    choice.tier = lean_tier_for(threads);
    return find_entry(function, choice, out_entry);
}

static bool lanes_keep_apart(const struct kernel_command *kernel, const struct entry *entry)
{
    for (size_t axis = 0; axis < COUNT_OF(kernel->block); axis++)
        if (kernel->block[axis] > 1 && entry->flat_axes & 1U << axis)
            return false;
    return !entry->apart_count || !kernel->args ||
           arguments_are_apart(kernel, entry->apart, entry->apart_count);
}

/* A partial block has rows of some other length. */
static bool has_whole_rows(const struct kernel_command *kernel, uint32_t block_size)
{
    return kernel->block[0] % kernel->function->module->image->wave_size == 0 &&
           block_size == block_size_of(kernel);
}

hipError_t code_find(const struct kernel_command *kernel, uint32_t block_size,
                     const struct entry **out_entry)
{
    TRY(find_for_block(kernel->function, block_size, false, out_entry));
    bool rows_suit = !(*out_entry)->needs_whole_rows || has_whole_rows(kernel, block_size);
    if (!(*out_entry)->apart || (rows_suit && lanes_keep_apart(kernel, *out_entry)))
        return hipSuccess;
    return find_for_block(kernel->function, block_size, true, out_entry);
}

hipError_t code_prepare(const struct kernel_command *kernel)
{
    const struct entry *entry;
    TRY(gpu_enter(kernel->function->module->device));
    return code_find(kernel, (uint32_t)block_size_of(kernel), &entry);
}

/* Loading such code fixes the size of the heap, which the program may yet want to set. */
static bool uses_heap(const char *ptx)
{
    return strstr(ptx, "malloc");
}

/* If the code cannot be loaded now, the variables stay in the data segment. */
hipError_t code_place_bank(struct module *module)
{
    struct module_code *code = module->native;
    if (likely(code->bank.is_placed))
        return hipSuccess;
    TRY(gpu_enter(module->device));
    pthread_mutex_lock(&code->lock);
    bool is_large = module->image->bitcode_size > SMALL_WITH_CONSTANTS;
    const char *ptx = module->image->kernel_count ? seek_whole(module, false, is_large)->ptx : NULL;
    if (ptx && ptx_has_bank(ptx) && !uses_heap(ptx))
        load_whole(module, 0, false);
    code->bank.is_placed = true;
    pthread_mutex_unlock(&code->lock);
    piecemeal_complete(complete);
    return hipSuccess;
}

static bool preload_module(struct module *module, void *data)
{
    size_t *budget = data;
    const char *ptx = embedded_ptx(module->image, gpu_of(module->device)->chip, false);
    if (!ptx || !module->image->kernel_count || strlen(ptx) > *budget)
        return module->image->kernel_count == 0;
    if (uses_heap(ptx))
        return true;
    *budget -= strlen(ptx);
    if (gpu_enter(module->device) != hipSuccess)
        return false;
    struct module_code *code = module->native;
    pthread_mutex_lock(&code->lock);
    hipError_t result = load_whole(module, 0, false);
    pthread_mutex_unlock(&code->lock);
    return result == hipSuccess;
}

/* The driver takes tens of milliseconds to compile PTX that it has not seen. That is better spent
 * while a program sets up than in its first launch, unless there is much that it may never run. */
void code_preload(struct device *device)
{
    size_t budget = PRELOADED_BYTES;
    if (!atomic_exchange(&gpu_of(device)->preloaded, true))
        visit_program_modules(device, preload_module, &budget);
}

hipError_t code_describe(struct function *function, hipFuncAttributes *attributes)
{
    const struct entry *entry;
    int local;
    TRY(gpu_enter(function->module->device));
    TRY(find_for_block(function, function->module->image->wave_size, false, &entry));
    TRY(DRIVER(cuFuncGetAttribute, &local, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, entry->function));
    attributes->localSizeBytes = (size_t)local;
    return DRIVER(cuFuncGetAttribute, &attributes->numRegs, CU_FUNC_ATTRIBUTE_NUM_REGS,
                  entry->function);
}

hipError_t code_set_carveout(struct function *function)
{
    struct module_code *module = function->module->native;
    struct kernel_code *code = function->native;
    TRY(gpu_enter(function->module->device));
    hipError_t result = hipSuccess;
    pthread_mutex_lock(&module->lock);
    code->has_carveout = true;
    for (size_t i = 0; i < ENTRY_COUNT && result == hipSuccess; i++)
        result = entry_set_carveout(&code->entries[i], function);
    pthread_mutex_unlock(&module->lock);
    return result;
}

hipError_t code_occupancy(struct function *function, uint32_t block_size, size_t dynamic_shared,
                          int *out_blocks)
{
    const struct entry *entry;
    TRY(gpu_enter(function->module->device));
    TRY(find_for_block(function, block_size, false, &entry));
    TRY(DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, out_blocks, entry->function,
               (int)entry_threads(entry, block_size), entry_dynamic_shared(entry, dynamic_shared)));
    /* Twice as many paired lanes fit, but programs count on the device's limit. */
    int most = function->module->device->properties.maxThreadsPerMultiProcessor / (int)block_size;
    *out_blocks = *out_blocks < most ? *out_blocks : most;
    return hipSuccess;
}
