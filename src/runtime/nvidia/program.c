#include "runtime/nvidia/program.h"

#include "base/libdevice.h"

#include <stdlib.h>
#include <string.h>

enum { LOG_SIZE = 2048 };

static const struct tier {
    uint32_t threads, registers;
} tiers[TIER_COUNT] = {{256, 0}, {512, 128}, {1024, 64}};

size_t lean_tier_for(uint32_t threads)
{
    size_t tier = 1;
    while (tier + 1 < TIER_COUNT && threads > tiers[tier].threads)
        tier++;
    return tier;
}

void program_free(struct device *device, struct program *program)
{
    for (size_t tier = 0; tier < TIER_COUNT; tier++)
        gpu_dispose(device, driver.cuModuleUnload, program->modules[tier]);
    cache_entry_free(&program->compiled);
}

const char *embedded_ptx(const struct bundle_image *image, int chip, bool overlap)
{
    const char *text = NULL;
    long best = 0;
    for (uint32_t i = 0; i < image->ptx_count; i++) {
        const char *digits = string_after(image->ptx[i].arch, "sm_");
        long made_for = digits ? strtol(digits, NULL, 10) : 0;
        bool is_for_overlap = string_ends_with(image->ptx[i].arch, NVIDIA_OVERLAP_SUFFIX);
        if (made_for <= chip && made_for > best && is_for_overlap == overlap) {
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

hipError_t program_compile(const struct module *module, const char *kernel, struct choice choice,
                           struct program *program, struct text *errors)
{
    enum { MOST_ARGUMENTS = 5 };
    const char *arch = arch_option(gpu_of(module->device)->chip);
    char *libdevice = libdevice_identity();
    char *only = kernel ? string_format("--kernel=%s", kernel) : NULL;
    const char *arguments[MOST_ARGUMENTS + 1] = {"nvptx", arch}, **next = arguments + 2;
    if (choice.overlap)
        *next++ = NVIDIA_OVERLAP_OPTION;
    if (kernel && !choice.ragged)
        *next++ = NVIDIA_WHOLE_WAVES_OPTION;
    *next = only;
    struct cache_request request = {.image = module->image,
                                    .arguments = arguments,
                                    .context = libdevice,
                                    .extension = ".ptx",
                                    .subject = kernel ? kernel : "a module"};
    if (libdevice && (only || !kernel) &&
        cache_get(&request, CACHE_COMPILE, &program->compiled, errors))
        program->ptx = text_string(&program->compiled.bytes);
    else if (program->compiled.refused)
        program->refusal = hipErrorNoBinaryForGpu;
    free(only);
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

static hipError_t load_text(struct program *program, const char *ptx, size_t tier,
                            struct text *errors)
{
    char log[LOG_SIZE] = "";
    int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                     CU_JIT_MAX_REGISTERS};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes every option as a pointer.
    void *values[] = {log, (void *)(sizeof log - 1), (void *)(uintptr_t)tiers[tier].registers};
    void *loaded = NULL;
    unsigned option_count = tiers[tier].registers ? COUNT_OF(options) : COUNT_OF(options) - 1;
    int result = driver.cuModuleLoadDataEx(&loaded, ptx, option_count, options, values);
    if (result == CUDA_SUCCESS) {
        program->modules[tier] = loaded;
    } else if (result == CUDA_ERROR_INVALID_PTX || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
        program->refusal = driver_error(result);
        text_printf(errors, "the driver says: %s\n%s", driver_error_text(result), log);
    }
    return driver_error(result);
}

/* Only one of the driver's modules can have the variables in its bank. */
static hipError_t load_with_bank(struct module *module, struct bank_home *bank,
                                 struct program *program, size_t tier, struct text *errors)
{
    bool is_first = !bank->is_placed;
    char *forwarding = is_first ? NULL : bank_forwarding_ptx(program->ptx);
    if (!is_first && !forwarding)
        return hipErrorOutOfMemory;
    hipError_t result = load_text(program, is_first ? program->ptx : forwarding, tier, errors);
    free(forwarding);
    TRY(result);
    void *loaded = program->modules[tier];
    result =
        is_first ? bank_move_in(module, loaded, &bank->allocation) : bank_forward(module, loaded);
    if (result != hipSuccess) {
        gpu_dispose(module->device, driver.cuModuleUnload, loaded);
        program->modules[tier] = NULL;
    }
    return result;
}

hipError_t program_load(struct module *module, struct bank_home *bank, struct program *program,
                        size_t tier, struct text *errors)
{
    piecemeal_note_code(program->ptx);
    if (strstr(program->ptx, NVIDIA_MAILBOX_MARK))
        TRY(mailbox_open(module->device));
    if (strstr(program->ptx, "\talloca."))
        make_room_for_arrays(module->device);
    TRY(ptx_has_bank(program->ptx) ? load_with_bank(module, bank, program, tier, errors)
                                   : load_text(program, program->ptx, tier, errors));
    bank->is_placed = true;
    return hipSuccess;
}
