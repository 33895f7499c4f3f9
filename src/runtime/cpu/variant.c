#include "runtime/cpu/variant.h"

#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_NAME_SIZE = 24 };

struct search {
    struct function *function;
    struct variants *variants;
    struct text errors;
};

static const struct cpu_kernel *load(struct search *search, const char *block, enum cache_mode mode)
{
    return code_load(&search->variants->loaded, search->function, block, mode, &search->errors);
}

static void name_exact_block(const struct kernel_command *kernel, char name[BLOCK_NAME_SIZE])
{
    snprintf(name, BLOCK_NAME_SIZE, "%u,%u,%u", kernel->block[0], kernel->block[1],
             kernel->block[2]);
}

/* Sets *out_final unless better code could be had later. */
static const struct cpu_kernel *choose_code(struct search *search,
                                            const struct kernel_command *kernel, bool *out_final)
{
    bool is_line = kernel->block[1] == 1 && kernel->block[2] == 1;
    bool has_shape = shape_of(kernel) != 0;
    bool deserves_exact =
        has_shape && atomic_fetch_add(&search->variants->exact_count, 1) < EXACT_SHAPES;
    const struct cpu_kernel *code = NULL;
    if (has_shape) {
        char exact[BLOCK_NAME_SIZE];
        name_exact_block(kernel, exact);
        code = load(search, exact, deserves_exact ? CACHE_COMPILE : CACHE_LOOK_UP);
    }
    *out_final = code || !has_shape || deserves_exact;
    /* If the exact shape did not compile, the compiler is missing or cannot take the kernel. */
    if (!code)
        code =
            load(search, is_line ? "line" : "any", deserves_exact ? CACHE_LOOK_UP : CACHE_COMPILE);
    if (!code && is_line)
        code = load(search, "any", CACHE_LOOK_UP);
    return code;
}

static hipError_t add_variant(struct search *search, const struct kernel_command *kernel,
                              struct variant **out_variant)
{
    bool final;
    const struct cpu_kernel *code = choose_code(search, kernel, &final);
    if (!code) {
        /* The next launch tries again, and this one has used up no shape. */
        if (shape_of(kernel))
            search->variants->exact_count--;
        code_report(&search->variants->loaded, search->function, &search->errors);
        return hipErrorNoBinaryForGpu;
    }
    struct variant *variant = malloc(sizeof *variant);
    if (!variant)
        return hipErrorOutOfMemory;
    *variant = (struct variant){
        .shape = shape_of(kernel), .code = code, .promotion_ns = PROMOTION_NS, .final = final};
    _Atomic(struct variant *) *bucket = &search->variants->buckets[bucket_of(variant->shape)];
    variant->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &variant->next, variant))
        continue;
    *out_variant = variant;
    return hipSuccess;
}

static void promote(struct search *search, const struct kernel_command *kernel,
                    struct variant *variant)
{
    if (atomic_exchange(&variant->final, true))
        return;
    char exact[BLOCK_NAME_SIZE];
    name_exact_block(kernel, exact);
    const struct cpu_kernel *code = load(search, exact, CACHE_COMPILE);
    if (code)
        variant->code = code;
}

hipError_t variant_prepare(const struct kernel_command *kernel, struct variant **out_variant)
{
    struct function *function = kernel->function;
    if (!function->native) {
        void *none = NULL, *fresh = calloc(1, sizeof(struct variants));
        if (!fresh)
            return hipErrorOutOfMemory;
        if (!atomic_compare_exchange_strong(&function->native, &none, fresh))
            free(fresh);
    }
    struct search search = {function, function->native, {0}};
    hipError_t result = hipSuccess;
    *out_variant = variant_find(function, shape_of(kernel));
    if (*out_variant)
        promote(&search, kernel, *out_variant);
    else
        result = add_variant(&search, kernel, out_variant);
    text_free(&search.errors);
    return result;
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
