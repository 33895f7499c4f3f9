/* Warns of what will make a kernel's first launch fail. One walk over the code finds the suspects,
 * and a clean module costs no more. The kernels that reach a suspect are then simplified as the
 * back ends would, since it may turn out to be dead. */
#include "compiler/pack/pack.h"

#include "base/text.h"
#include "compiler/builtins/builtins.h"
#include "compiler/front/front.h"
#include "compiler/ir/source.h"
#include "compiler/pack/reach.h"

#include <string.h>

static bool provides_nothing(const struct unit *unit, const char *name)
{
    (void)unit, (void)name;
    return false;
}

static void link_builtins(struct unit *unit)
{
    builtins_link(unit, provides_nothing);
}

/* A kernel that is no suspect becomes a function that nothing calls. */
static void keep_suspects(struct unit *unit)
{
    refusal_list suspects = builtins_find_refusals(unit, provides_nothing);
    struct reach reach = reach_start(unit->module);
    for (size_t i = 0; i < suspects.count; i++)
        reach_add(&reach, suspects.items[i].instruction);
    FOR_FUNCTIONS (f, unit->module)
        if (is_kernel(f) && !reach_holds(&reach, f))
            LLVMSetFunctionCallConv(f, LLVMCCallConv);
    reach_free(&reach);
    array_free(&suspects);
}

static const struct pass trial[] = {
    {"keep-suspects", .change = keep_suspects},
    {"lower-function-pointers", .change = front_lower_function_pointers},
    {"isolate", .change = front_isolate, .llvm = "globaldce"},
    {"define-arithmetic", .change = front_define_arithmetic},
    {"link-builtins", .change = link_builtins},
    {"inlining", .group = front_inlining},
    {"simplifying", .group = front_simplifying},
    END_OF_PASSES,
};

/* Each chip's image, and each instance of a template, tends to have the same faults. */
static bool is_news(const char *fault)
{
    static ARRAY(const char *) known;
    require_memory(fault != NULL);
    for (size_t i = 0; i < known.count; i++)
        if (!strcmp(known.items[i], fault))
            return false;
    PUSH(&known, fault);
    return true;
}

static void warn(struct refusal refusal)
{
    struct source_line where = user_source_line(refusal.instruction);
    const char *fault =
        *where.file ? string_format("%s:%u: warning: %s", where.file, where.line, refusal.reason)
                    : string_format("rosehip-kc: warning: %s", refusal.reason);
    if (!is_news(fault))
        return;
    LLVMValueRef function = function_of(refusal.instruction);
    struct text name = {0};
    text_add_demangled(&name, name_of(function));
    fprintf(stderr, "%s, so %s %s cannot be launched\n", fault,
            is_kernel(function) ? "the kernel" : "a kernel that calls", text_string(&name));
    text_free(&name);
}

void pack_warn(struct unit *unit)
{
    refusal_list refusals = builtins_find_refusals(unit, provides_nothing);
    if (refusals.count) {
        struct unit copy = *unit;
        copy.module = LLVMCloneModule(unit->module);
        run_passes(&copy, trial, NULL);
        array_free(&refusals);
        refusals = builtins_find_refusals(&copy, provides_nothing);
        for (size_t i = 0; i < refusals.count; i++)
            warn(refusals.items[i]);
        LLVMDisposeModule(copy.module);
    }
    array_free(&refusals);
}

static void warn_past(uint64_t limit, uint64_t size, const char *what, const char *kernel)
{
    if (size <= limit)
        return;
    struct text owner = {0};
    text_add(&owner, kernel ? "the kernel " : "this code");
    if (kernel)
        text_add_demangled(&owner, kernel);
    fprintf(stderr, "rosehip-kc: warning: %s has %lu bytes of %s, and NVIDIA's nvcc allows %lu\n",
            text_string(&owner), (unsigned long)size, what, (unsigned long)limit);
    text_free(&owner);
}

/* These only warn, since the sizes count what NVIDIA's optimiser might yet find unused. */
static void warn_of_cuda_limits(const struct bundle_image *image, const struct arch *arch)
{
    enum { STATIC_SHARED = 48 << 10, CONSTANTS = 64 << 10 };
    enum { OLD_ARGUMENTS = 4096, ARGUMENTS = 32764, FIRST_WITH_MORE_ARGUMENTS = 70 };
    uint64_t constants = 0;
    for (uint32_t i = 0; i < image->variable_count; i++)
        if (image->variables[i].flags & BUNDLE_VARIABLE_CONSTANT)
            constants += image->variables[i].size;
    warn_past(CONSTANTS, constants, "constant memory", NULL);
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        const struct bundle_kernel *kernel = &image->kernels[i];
        warn_past(STATIC_SHARED, kernel->static_shared, "static shared memory", kernel->name);
        const struct bundle_arg *last =
            kernel->arg_count ? &kernel->args[kernel->arg_count - 1] : NULL;
        warn_past(arch_version(arch) < FIRST_WITH_MORE_ARGUMENTS ? OLD_ARGUMENTS : ARGUMENTS,
                  last ? last->offset + last->size : 0, "arguments", kernel->name);
    }
}

void pack_warn_of_sizes(const struct bundle_image *image, const struct arch *arch)
{
    if (arch->is_cuda)
        warn_of_cuda_limits(image, arch);
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        const struct bundle_kernel *kernel = &image->kernels[i];
        if (kernel->static_shared <= arch->shared_bytes)
            continue;
        struct text name = {0};
        text_add_demangled(&name, kernel->name);
        fprintf(stderr,
                "rosehip-kc: warning: %s gives a block %u bytes of shared memory, so the kernel "
                "%s, which has %u, cannot be launched\n",
                arch->name, arch->shared_bytes, text_string(&name), kernel->static_shared);
        text_free(&name);
    }
}
