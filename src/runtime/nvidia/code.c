/* From a module's image to functions that the driver can launch. */
#include "base/cache.h"
#include "base/libdevice.h"
#include "runtime/nvidia/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Loading code may wait for running kernels, and they may be waiting for the kernel being loaded.
 * So a module of up to this many kernels is compiled and loaded whole, at its first launch. */
enum { EAGER_KERNELS = 64, LOG_SIZE = 2048, PRELOADED_BYTES = 2 << 20 };

/* An AMD chip can launch any kernel with 1,024 threads. Here a kernel first gets all the registers
 * that it wants, and is compiled again with fewer only for a block that would not fit. */
static const struct tier {
    uint32_t threads, registers;
} tiers[] = {{256, 0}, {512, 128}, {1024, 64}};
enum { TIER_COUNT = COUNT_OF(tiers) };

struct program {
    const char *ptx;
    struct cache_entry compiled; /* holds the PTX, unless the image does */
    void *modules[TIER_COUNT];   /* the driver's */
    hipError_t refusal;          /* of our compiler or the driver's, who would only repeat it */
};

/* The `native` of a function. */
struct kernel_code {
    struct entry entries[TIER_COUNT][2]; /* for whole waves, and for a ragged block */
    struct program alone;                /* used if PTX for the whole module does not serve */
    bool has_carveout;                   /* the program has set one */
};

/* The `native` of a module. The lock guards all but the entries that have been published. */
struct module_code {
    pthread_mutex_t lock;
    struct program whole;
    bool whole_sought;
    struct kernel_code kernels[];
};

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
    return hipSuccess;
}

static void free_program(struct device *device, struct program *program)
{
    for (size_t tier = 0; tier < TIER_COUNT; tier++)
        gpu_dispose(device, driver.cuModuleUnload, program->modules[tier]);
    cache_entry_free(&program->compiled);
}

void code_close(struct module *module)
{
    struct module_code *code = module->native;
    free_program(module->device, &code->whole);
    for (uint32_t i = 0; i < module->image->kernel_count; i++)
        free_program(module->device, &code->kernels[i].alone);
    pthread_mutex_destroy(&code->lock);
    free(code);
}

/* PTX for one chip runs on every later one. */
static const char *embedded_ptx(const struct bundle_image *image, int chip)
{
    const char *text = NULL;
    long best = 0;
    for (uint32_t i = 0; i < image->ptx_count; i++) {
        const char *digits = string_after(image->ptx[i].arch, "sm_");
        long made_for = digits ? strtol(digits, NULL, 10) : 0;
        if (made_for <= chip && made_for > best) {
            best = made_for;
            text = image->ptx[i].text;
        }
    }
    return text;
}

/* Later chips than sm_90 have no instruction that we use. */
static const char *arch_option(int chip)
{
    if (chip >= 90)
        return "--arch=sm_90";
    return chip >= 80 ? "--arch=sm_80" : "--arch=sm_70";
}

/* Compiles `kernel`, or with NULL the whole module. */
static hipError_t compile(const struct module *module, const char *kernel, struct program *program,
                          struct text *errors)
{
    const char *arch = arch_option(gpu_of(module->device)->chip);
    char *libdevice = libdevice_identity();
    char *choice = kernel ? string_format("--kernel=%s", kernel) : NULL;
    struct cache_request request = {.image = module->image,
                                    .arguments = (const char *[]){"nvptx", arch, choice, NULL},
                                    .context = libdevice,
                                    .extension = ".ptx",
                                    .subject = kernel ? kernel : "a module"};
    if (libdevice && (choice || !kernel) &&
        cache_get(&request, CACHE_COMPILE, &program->compiled, errors))
        program->ptx = text_string(&program->compiled.bytes);
    else if (program->compiled.refused)
        program->refusal = hipErrorNoBinaryForGpu;
    free(choice);
    free(libdevice);
    return program->ptx ? hipSuccess : hipErrorNoBinaryForGpu;
}

/* The default stack would hold only the smallest local arrays of run-time size. Every thread that
 * the card can run gets this much, so a card that is short of memory keeps what it has. */
static void make_room_for_arrays(const struct device *device)
{
    enum { ROOMY_STACK = 8 << 10 };
    if (device->limits.stack_size < ROOMY_STACK)
        driver.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, ROOMY_STACK);
}

static hipError_t load_program(struct device *device, struct program *program, size_t tier,
                               struct text *errors)
{
    if (strstr(program->ptx, NVIDIA_MAILBOX_MARK))
        TRY(mailbox_open(device));
    if (strstr(program->ptx, "\talloca."))
        make_room_for_arrays(device);
    char log[LOG_SIZE] = "";
    int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                     CU_JIT_MAX_REGISTERS};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes every option as a pointer.
    void *values[] = {log, (void *)(sizeof log - 1), (void *)(uintptr_t)tiers[tier].registers};
    void *loaded = NULL;
    unsigned option_count = tiers[tier].registers ? COUNT_OF(options) : COUNT_OF(options) - 1;
    int result = driver.cuModuleLoadDataEx(&loaded, program->ptx, option_count, options, values);
    if (result == CUDA_SUCCESS) {
        program->modules[tier] = loaded;
    } else if (result == CUDA_ERROR_INVALID_PTX || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
        program->refusal = driver_error(result);
        text_printf(errors, "the driver says: %s\n%s", driver_error_text(result), log);
    }
    return driver_error(result);
}

/* The entry of a kernel that suits a launch. */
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

static bool read_shared_mark(const char *ptx, const char *name, struct entry *entry)
{
    static const char keyword[] = ".entry ";
    if (!strstr(ptx, NVIDIA_SHARED_MARK))
        return false;
    const char *start = ptx, *rest = NULL;
    while (!(rest && *rest == '(') && (start = strstr(start, keyword))) {
        start += strlen(keyword);
        rest = string_after(start, name);
    }
    const char *mark = start ? strstr(start, NVIDIA_SHARED_MARK) : NULL;
    if (!mark || memmem(start, (size_t)(mark - start), keyword, strlen(keyword)))
        return false;
    char *end;
    entry->shared_after = (uint32_t)strtoul(mark + strlen(NVIDIA_SHARED_MARK), &end, 10);
    entry->shared_step = (uint32_t)strtoul(end, NULL, 10);
    return true;
}

/* `declared` is the size of the shared variables that the driver knows of. */
static void find_shared_layout(const struct function *function, const char *ptx, const char *name,
                               uint32_t declared, struct entry *entry)
{
    uint32_t variables = function->kernel->static_shared;
    uint32_t room = (uint32_t)gpu_of(function->module->device)->shared_limit - declared;
    entry->shared_room = room;
    entry->shared_step = 1;
    if (read_shared_mark(ptx, name, entry) || variables <= NVIDIA_STATIC_SHARED_LIMIT ||
        variables <= declared)
        return;
    uint32_t padded = variables - declared + NVIDIA_SHARED_PADDING;
    entry->shared_after = padded < room ? padded : room;
}

static hipError_t apply_carveout(const struct function *function, void *loaded)
{
    return DRIVER(cuFuncSetAttribute, loaded, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                  function->preferred_carveout);
}

static hipError_t fill_entry(struct function *function, const struct program *program,
                             const struct found *found, struct entry *entry)
{
    const struct kernel_code *code = function->native;
    void *loaded = found->function;
    int threads, shared;
    TRY(DRIVER(cuFuncGetAttribute, &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, loaded));
    TRY(DRIVER(cuFuncGetAttribute, &shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, loaded));
    TRY(DRIVER(cuFuncSetAttribute, loaded, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
               gpu_of(function->module->device)->shared_limit - shared));
    if (code->has_carveout)
        TRY(apply_carveout(function, loaded));
    find_shared_layout(function, program->ptx, found->name, (uint32_t)shared, entry);
    entry->is_paired = found->is_paired;
    entry->max_threads = (uint32_t)threads;
    entry->function = loaded;
    return hipSuccess;
}

static hipError_t publish(struct function *function, const struct program *program, size_t tier,
                          bool ragged)
{
    struct entry *entry = &((struct kernel_code *)function->native)->entries[tier][ragged];
    struct found found = {0};
    if (entry->function)
        return hipSuccess;
    hipError_t result = seek_entry(function, program->modules[tier], ragged, &found);
    if (result == hipSuccess)
        result = fill_entry(function, program, &found, entry);
    free(found.name);
    return result;
}

/* Says nothing: a kernel that the whole module does not serve is compiled alone. */
static hipError_t load_whole(struct module *module, size_t tier)
{
    struct module_code *code = module->native;
    struct program *whole = &code->whole;
    uint32_t count = module->image->kernel_count;
    struct text errors = {0};
    if (whole->modules[tier])
        return hipSuccess;
    if (!code->whole_sought) {
        whole->ptx = embedded_ptx(module->image, gpu_of(module->device)->chip);
        if (!whole->ptx && count <= EAGER_KERNELS)
            compile(module, NULL, whole, &errors);
        code->whole_sought = whole->ptx || whole->refusal || count > EAGER_KERNELS;
    }
    hipError_t result = hipErrorNotFound;
    if (whole->ptx && !whole->refusal)
        result = load_program(module->device, whole, tier, &errors);
    text_free(&errors);
    for (uint32_t i = 0; result == hipSuccess && tier == 0 && count <= EAGER_KERNELS && i < count;
         i++) {
        publish(&module->functions[i], whole, tier, false);
        publish(&module->functions[i], whole, tier, true);
    }
    return whole->refusal ? hipErrorNotFound : result;
}

static hipError_t load_alone(struct function *function, struct program *program, size_t tier)
{
    struct text errors = {0};
    if (program->modules[tier])
        return hipSuccess;
    TRY(program->refusal);
    hipError_t result = program->ptx
                            ? hipSuccess
                            : compile(function->module, function->kernel->name, program, &errors);
    if (result == hipSuccess)
        result = load_program(function->module->device, program, tier, &errors);
    if (result != hipSuccess && (!program->ptx || program->refusal))
        report("cannot compile kernel %s for the NVIDIA GPU:\n%.*s", function->kernel->name,
               (int)errors.size - string_ends_with(text_string(&errors), "\n"),
               text_string(&errors));
    text_free(&errors);
    return result;
}

static hipError_t load_entry(struct function *function, size_t tier, bool ragged)
{
    struct module_code *code = function->module->native;
    struct program *alone = &((struct kernel_code *)function->native)->alone;
    hipError_t result = alone->ptx ? hipErrorNotFound : load_whole(function->module, tier);
    if (result == hipSuccess)
        result = publish(function, &code->whole, tier, ragged);
    if (result != hipErrorNotFound)
        return result;
    TRY(load_alone(function, alone, tier));
    return publish(function, alone, tier, ragged);
}

static hipError_t find_entry(struct function *function, size_t tier, bool ragged,
                             const struct entry **out_entry)
{
    *out_entry = &((struct kernel_code *)function->native)->entries[tier][ragged];
    if (likely(atomic_load_explicit(&(*out_entry)->function, memory_order_acquire)))
        return hipSuccess;
    struct module_code *code = function->module->native;
    pthread_mutex_lock(&code->lock);
    hipError_t result = load_entry(function, tier, ragged);
    pthread_mutex_unlock(&code->lock);
    return result;
}

hipError_t code_find(struct function *function, uint32_t block_size, const struct entry **out_entry)
{
    bool ragged = (block_size & (function->module->image->wave_size - 1)) != 0;
    TRY(find_entry(function, 0, ragged, out_entry));
    uint32_t threads = entry_threads(*out_entry, block_size);
    if (likely(threads <= (*out_entry)->max_threads) || block_size > function->kernel->max_threads)
        return hipSuccess;
    size_t tier = 1;
    while (tier + 1 < TIER_COUNT && threads > tiers[tier].threads)
        tier++;
    return find_entry(function, tier, ragged, out_entry);
}

hipError_t code_prepare(const struct kernel_command *kernel)
{
    const struct entry *entry;
    TRY(gpu_enter(kernel->function->module->device));
    return code_find(kernel->function, (uint32_t)block_size_of(kernel), &entry);
}

static bool preload_module(struct module *module, void *data)
{
    size_t *budget = data;
    const char *ptx = embedded_ptx(module->image, gpu_of(module->device)->chip);
    if (!ptx || !module->image->kernel_count || strlen(ptx) > *budget)
        return module->image->kernel_count == 0;
    if (strstr(ptx, "malloc")) /* loading that would fix the size of the heap */
        return true;
    *budget -= strlen(ptx);
    if (gpu_enter(module->device) != hipSuccess)
        return false;
    struct module_code *code = module->native;
    pthread_mutex_lock(&code->lock);
    hipError_t result = load_whole(module, 0);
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
    TRY(code_find(function, function->module->image->wave_size, &entry));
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
    for (size_t tier = 0; tier < TIER_COUNT; tier++)
        for (size_t ragged = 0; ragged < COUNT_OF(code->entries[tier]); ragged++)
            if (code->entries[tier][ragged].function && result == hipSuccess)
                result = apply_carveout(function, code->entries[tier][ragged].function);
    pthread_mutex_unlock(&module->lock);
    return result;
}

hipError_t code_occupancy(struct function *function, uint32_t block_size, size_t dynamic_shared,
                          int *out_blocks)
{
    const struct entry *entry;
    TRY(gpu_enter(function->module->device));
    TRY(code_find(function, block_size, &entry));
    TRY(DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, out_blocks, entry->function,
               (int)entry_threads(entry, block_size), entry_dynamic_shared(entry, dynamic_shared)));
    /* Twice as many paired lanes fit, but programs count on the device's limit. */
    int most = function->module->device->properties.maxThreadsPerMultiProcessor / (int)block_size;
    *out_blocks = *out_blocks < most ? *out_blocks : most;
    return hipSuccess;
}
