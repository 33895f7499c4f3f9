#include "runtime/cpu/variant.h"

#include "base/invariant.h"
#include "runtime/core/module/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_NAME_SIZE = 24 };

struct search {
    struct function *function;
    struct variants *variants;
    uint64_t shape;
    struct text errors;
};

static const struct native_code *load(struct search *search, const char *block,
                                      enum cache_mode mode)
{
    return code_load(&search->variants->loaded, search->function, block, mode, &search->errors);
}

static const struct native_code *
load_exact(struct search *search, const struct kernel_command *kernel, enum cache_mode mode)
{
    char name[BLOCK_NAME_SIZE];
    snprintf(name, sizeof name, "%u,%u,%u%s", kernel->block[0], kernel->block[1], kernel->block[2],
             search->shape & SHAPE_OVERLAP ? CPU_BLOCK_OVERLAP : "");
    return load(search, name, mode);
}

/* Sets *out_final unless better code could be had later. */
static const struct native_code *choose_code(struct search *search,
                                             const struct kernel_command *kernel, bool *out_final)
{
    bool is_line = kernel->block[1] == 1 && kernel->block[2] == 1;
    bool has_shape = shape_of(kernel) != 0;
    bool is_early = has_shape && atomic_fetch_add(&search->variants->exact_count, 1) < EXACT_SHAPES;
    uint32_t length = kernel->block[0];
    bool is_usual =
        has_shape && is_line && length >= SHORTEST_USUAL_BLOCK && !(length & (length - 1));
    bool deserves_exact = is_early || is_usual;
    const struct native_code *code = NULL;
    if (has_shape)
        code = load_exact(search, kernel, deserves_exact ? CACHE_COMPILE : CACHE_LOOK_UP);
    *out_final = code || !has_shape || deserves_exact;
    /* If the exact shape did not compile, the compiler is missing or cannot take the kernel. */
    if (!code)
        code =
            load(search, is_line ? "line" : "any", deserves_exact ? CACHE_LOOK_UP : CACHE_COMPILE);
    if (!code && is_line)
        code = load(search, "any", CACHE_LOOK_UP);
    return code;
}

static hipError_t add_variant(struct search *search, const struct native_code *code, bool final,
                              struct variant **out_variant)
{
    struct variant *variant = malloc(sizeof *variant);
    if (!variant)
        return hipErrorOutOfMemory;
    *variant = (struct variant){.shape = search->shape,
                                .code = code->code,
                                .upgrade = code->upgrade,
                                .promotion_ns = PROMOTION_NS,
                                .final = final};
    _Atomic(struct variant *) *bucket = &search->variants->buckets[bucket_of(variant->shape)];
    variant->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &variant->next, variant))
        continue;
    *out_variant = variant;
    return hipSuccess;
}

static hipError_t add_shape(struct search *search, const struct kernel_command *kernel,
                            struct variant **out_variant)
{
    bool final;
    const struct native_code *code = choose_code(search, kernel, &final);
    if (!code) {
        /* The next launch tries again, and this one has used up no shape. */
        if (shape_of(kernel))
            search->variants->exact_count--;
        code_report(&search->variants->loaded, search->function, &search->errors);
        return hipErrorNoBinaryForGpu;
    }
    return add_variant(search, code, final, out_variant);
}

/* Leaves *variant alone if no better one can be had. */
static void promote(struct search *search, const struct kernel_command *kernel,
                    struct variant **variant)
{
    if (atomic_exchange(&(*variant)->final, true))
        return;
    const struct native_code *code = load_exact(search, kernel, CACHE_COMPILE);
    if (code)
        (void)add_variant(search, code, true, variant);
}

hipError_t variant_prepare(const struct kernel_command *kernel, uint64_t shape,
                           struct variant **out_variant)
{
    struct function *function = kernel->function;
    if (!function->native) {
        void *none = NULL, *fresh = calloc(1, sizeof(struct variants));
        if (!fresh)
            return hipErrorOutOfMemory;
        if (!atomic_compare_exchange_strong(&function->native, &none, fresh))
            free(fresh);
    }
    struct search search = {function, function->native, shape, {0}};
    hipError_t result = hipSuccess;
    *out_variant = variant_find(function, shape);
    if (*out_variant)
        promote(&search, kernel, out_variant);
    else
        result = add_shape(&search, kernel, out_variant);
    text_free(&search.errors);
    return result;
}

hipError_t variant_test_arguments(const struct kernel_command *kernel, struct variant **variant)
{
    const struct cpu_kernel *code = (*variant)->code;
    bool is_wide =
        kernel->grid[code->lane_axis] * kernel->block[code->lane_axis] >= code->least_width;
    if (!kernel->args || (is_wide && arguments_are_apart(kernel, code->apart, code->apart_count)))
        return hipSuccess;
    TRY(variant_for_shape(kernel, (*variant)->shape | SHAPE_OVERLAP, variant));
    ASSERT(!(*variant)->code->apart_count);
    return hipSuccess;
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
    code_unload(&variants->loaded);
    free(variants);
}
