/* A constant bank belongs to one of the driver's modules, and one of ours may become several. So
 * the banked variables move into the bank of the first, and all else reaches them by the global
 * address that the driver gives for it: copies, pointers in kernels, and the other modules. There
 * is only ever one copy, and every launch starts with an empty constant cache, so no value can be
 * stale. */
#include "runtime/nvidia/gpu.h"

#include <stdlib.h>
#include <string.h>

#define BANK_LOAD "ld.const"

bool ptx_has_bank(const char *ptx)
{
    return strstr(ptx, " " NVIDIA_BANK_NAME "[");
}

hipError_t bank_move_in(struct module *module, void *loaded, struct allocation *allocation)
{
    static const struct allocation_owner driver_module = {.survives_reset = true};
    void *bank;
    size_t size;
    TRY(DRIVER(cuModuleGetGlobal, &bank, &size, loaded, NVIDIA_BANK_NAME));
    if (size < module->bank_size)
        return hipErrorInvalidImage;
    if (module->bank_size)
        TRY(memory_copy(module->device, bank, module->bank, module->bank_size));
    *allocation = (struct allocation){.range = {.base = bank, .size = size},
                                      .kind = MEMORY_DEVICE,
                                      .device = module->device,
                                      .owner = &driver_module};
    hipError_t result = allocation_list(allocation);
    if (result == hipSuccess)
        module->bank = bank;
    else
        allocation->range.size = 0;
    return result;
}

/* Rewrites the instruction `ld.const.TYPE RESULT, [BASE+OFFSET];` and returns its end. BASE may lie
 * before the bank, and OFFSET may be missing. */
static const char *forward_load(struct text *out, const char *load)
{
    const char *type = load + strlen(BANK_LOAD);
    int head = (int)strcspn(type, "[");
    const char *base = type + head + (type[head] != '\0');
    int base_length = (int)strcspn(base, "+]");
    const char *offset = base + base_length;
    int rest = (int)strcspn(offset, "\n");
    text_printf(out,
                "{ .reg .b32 %%base, %%start; .reg .b64 %%home, %%within; "
                "mov.u32 %%base, %.*s; mov.u32 %%start, " NVIDIA_BANK_NAME "; "
                "sub.s32 %%base, %%base, %%start; cvt.s64.s32 %%within, %%base; "
                "ld.const.u64 %%home, [" NVIDIA_BANK_NAME "]; add.s64 %%home, %%home, %%within; "
                "ld.global.nc%.*s[%%home%.*s }",
                base_length, base, head, type, rest, offset);
    return offset + rest;
}

/* Such a module's own bank holds nothing but the variables' address. Were that in the text, the
 * driver could not cache what it makes of it. */
char *bank_forwarding_ptx(const char *ptx)
{
    struct text out = {0};
    for (const char *load; (load = strstr(ptx, "\t" BANK_LOAD "."));) {
        text_append(&out, ptx, (size_t)(load - ptx) + 1);
        ptx = forward_load(&out, load + 1);
    }
    text_add(&out, ptx);
    if (!out.failed)
        return out.data;
    text_free(&out);
    return NULL;
}

hipError_t bank_forward(const struct module *module, void *loaded)
{
    void *own_bank;
    size_t size;
    TRY(DRIVER(cuModuleGetGlobal, &own_bank, &size, loaded, NVIDIA_BANK_NAME));
    return memory_upload(module->device, own_bank, (const void *)&module->bank,
                         sizeof module->bank);
}
