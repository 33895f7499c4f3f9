/* The table of source lines that reports are made from. */
#include "compiler/cpu/check/checker.h"

#include "compiler/ir/build.h"
#include "compiler/ir/source.h"

#include <string.h>

LLVMValueRef constant_global(struct unit *unit, const char *name, LLVMValueRef contents)
{
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(unit->module, LLVMTypeOf(contents), name, SPACE_FLAT);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

LLVMValueRef constant_string(struct unit *unit, const char *text)
{
    return constant_global(unit, "check.text",
                           LLVMConstStringInContext2(unit->context, text, strlen(text), false));
}

static uint32_t hash_place(const char *file, uint32_t line)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (; *file; file++)
        hash = (hash ^ (unsigned char)*file) * 16777619U;
    return hash + line;
}

static struct check_site locate(LLVMValueRef instruction, struct check_site site)
{
    struct source_line where = user_source_line(instruction);
    site.file = where.file;
    site.folder = where.folder;
    site.line = where.line;
    site.place = hash_place(site.file, site.line);
    return site;
}

static void reserve_unknown_site(struct checker *c)
{
    if (!c->sites.count)
        PUSH(&c->sites, (struct check_site){.file = "", .folder = "", .action = ACTION_OTHER});
}

uint32_t site_add(struct checker *c, LLVMValueRef instruction, struct check_site site)
{
    reserve_unknown_site(c);
    site = locate(instruction, site);
    for (size_t i = c->sites.count; i-- > 0;) {
        const struct check_site *known = &c->sites.items[i];
        if (known->place == site.place && known->line == site.line &&
            known->action == site.action && known->size == site.size &&
            known->align == site.align && known->has_value == site.has_value &&
            known->adds == site.adds && known->polls == site.polls &&
            known->is_fenced == site.is_fenced)
            return (uint32_t)i;
    }
    PUSH(&c->sites, site);
    return (uint32_t)c->sites.count - 1;
}

uint32_t site_add_pair(struct checker *c, LLVMValueRef instruction, struct check_site first,
                       struct check_site second)
{
    reserve_unknown_site(c);
    PUSH(&c->sites, locate(instruction, first));
    PUSH(&c->sites, locate(instruction, second));
    return (uint32_t)c->sites.count - 2;
}

static LLVMValueRef shared_string(struct checker *c, const char *text)
{
    if (!map_get(&c->strings, text))
        MAP_PUT(&c->strings, text, constant_string(c->unit, text));
    return map_get(&c->strings, text);
}

LLVMValueRef site_constant(struct checker *c, uint32_t index)
{
    const struct check_site *site = &c->sites.items[index];
    const struct unit *unit = c->unit;
    return LLVMConstStructInContext(
        unit->context,
        VALUES(shared_string(c, site->file), shared_string(c, site->folder),
               const_int(unit, 32, site->line), const_int(unit, 32, (int32_t)site->place),
               const_int(unit, 32, site->action), const_int(unit, 32, site->size),
               const_int(unit, 32, site->align), const_int(unit, 32, site->has_value),
               const_int(unit, 32, site->adds), const_int(unit, 32, site->polls),
               const_int(unit, 32, site->is_fenced)),
        false);
}

void sites_emit(struct checker *c)
{
    reserve_unknown_site(c);
    LLVMValueRef *sites = ALLOCATE(LLVMValueRef, c->sites.count);
    for (uint32_t i = 0; i < c->sites.count; i++)
        sites[i] = site_constant(c, i);
    LLVMValueRef array = LLVMConstArray2(LLVMTypeOf(sites[0]), sites, c->sites.count);
    /* Nothing refers to it until the kernel is widened. */
    LLVMSetLinkage(constant_global(c->unit, CHECK_SITES, array), LLVMExternalLinkage);
    free((void *)sites);
}
