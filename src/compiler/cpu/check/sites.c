/* The table of source lines that reports are made from, each with the calls that led to it. */
#include "compiler/cpu/check/checker.h"

#include "base/hash.h"
#include "compiler/cpu/check/check.h"
#include "compiler/ir/build.h"
#include "compiler/ir/source.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* A site's number must fit a taint and a stamp. Beyond this many, the copies of a line share one.
 */
enum { SITES_WITH_STACKS = CHECK_RACE_SITES / 4 * 3 };

/* Of each function's debug information, which has no such name unless the program has -g. */
static struct map symbols;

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

void name_functions(const struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (!LLVMGetSubprogram(function))
            continue;
        char *symbol = strdup(name_of(function));
        require_memory(symbol);
        MAP_PUT(&symbols, LLVMGetSubprogram(function), symbol);
    }
}

void print_function_names(const struct unit *unit, FILE *out)
{
    FOR_FUNCTIONS (function, unit->module) {
        LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
        if (subprogram)
            fprintf(out, "line %u: %s\n", LLVMDISubprogramGetLine(subprogram),
                    (const char *)map_get(&symbols, subprogram));
    }
}

static LLVMMetadataRef subprogram_of(const struct unit *unit, LLVMMetadataRef scope)
{
    enum { BLOCK_SCOPE = 1 };
    while (LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = LLVMValueAsMetadata(metadata_operand(unit, scope, BLOCK_SCOPE));
    return scope;
}

/* Of its fields in this process, where equal strings and callers are the same objects. */
static const void *key_of(const struct check_site *site)
{
    const uint64_t fields[] = {(uintptr_t)site->file,
                               (uintptr_t)site->function,
                               (uintptr_t)site->caller,
                               site->line,
                               site->action,
                               site->size,
                               site->align,
                               site->has_value,
                               site->adds,
                               site->polls,
                               site->is_fenced,
                               site->reaches_host,
                               site->root,
                               site->stays_in_block};
    return hash_as_key(hash_of(fields, sizeof fields));
}

static const struct check_site *find_caller(struct checker *c, LLVMMetadataRef location);

static struct check_site at_location(struct checker *c, LLVMMetadataRef location,
                                     struct check_site site)
{
    struct source_line where = source_line_at(location);
    LLVMMetadataRef subprogram = subprogram_of(c->unit, LLVMDILocationGetScope(location));
    site.file = where.file;
    site.folder = where.folder;
    site.line = where.line;
    site.function = map_get(&symbols, subprogram) ?: "?";
    site.first_line = LLVMDISubprogramGetLine(subprogram);
    bool has_room = c->sites.count < SITES_WITH_STACKS;
    site.caller = has_room ? find_caller(c, LLVMDILocationGetInlinedAt(location)) : NULL;
    struct hash place = {site.caller ? site.caller->place : 0, site.line};
    hash_add_string(&place, site.file);
    site.place = (uint32_t)place.low;
    return site;
}

/* The calls from one line are one caller. */
static const struct check_site *find_caller(struct checker *c, LLVMMetadataRef location)
{
    struct check_site *caller = map_get(&c->callers, location);
    if (caller || !location)
        return caller;
    struct check_site found =
        at_location(c, user_location(location), (struct check_site){.action = ACTION_OTHER});
    if (!(caller = map_get(&c->callers, key_of(&found)))) {
        *(caller = ALLOCATE(struct check_site, 1)) = found;
        MAP_PUT(&c->callers, key_of(&found), caller);
    }
    MAP_PUT(&c->callers, location, caller);
    return caller;
}

static struct check_site nowhere(struct check_site site)
{
    site.file = site.folder = site.function = "";
    return site;
}

static struct check_site locate(struct checker *c, LLVMValueRef instruction, struct check_site site)
{
    LLVMMetadataRef location = location_near(instruction);
    return location ? at_location(c, user_location(location), site) : nowhere(site);
}

static void reserve_unknown_site(struct checker *c)
{
    if (!c->sites.count)
        PUSH(&c->sites, nowhere((struct check_site){.action = ACTION_OTHER}));
}

/* No instruction needs more alignment than this. CUB declares more than its storage has. */
enum { WIDEST_CUDA_ACCESS = 16 };

/* Returns the index of the first. */
static uint32_t add_in_row(struct checker *c, LLVMValueRef instruction, struct check_site *sites,
                           size_t count)
{
    reserve_unknown_site(c);
    struct hash all = {0};
    for (size_t i = 0; i < count; i++) {
        sites[i] = locate(c, instruction, sites[i]);
        if (c->unit->is_cuda && sites[i].align > WIDEST_CUDA_ACCESS)
            sites[i].align = WIDEST_CUDA_ACCESS;
        const void *key = key_of(&sites[i]);
        hash_add(&all, (const void *)&key, sizeof key);
    }
    uintptr_t index = (uintptr_t)map_get(&c->site_indices, hash_as_key(all));
    if (!index) {
        index = c->sites.count;
        MAP_PUT(&c->site_indices, hash_as_key(all), (void *)index);
        for (size_t i = 0; i < count; i++)
            PUSH(&c->sites, sites[i]);
    }
    return (uint32_t)index;
}

uint32_t site_add(struct checker *c, LLVMValueRef instruction, struct check_site site)
{
    return add_in_row(c, instruction, &site, 1);
}

uint32_t site_add_pair(struct checker *c, LLVMValueRef instruction, struct check_site first,
                       struct check_site second)
{
    return add_in_row(c, instruction, (struct check_site[]){first, second}, 2);
}

static LLVMValueRef shared_string(struct checker *c, const char *text)
{
    if (!map_get(&c->constants, text))
        MAP_PUT(&c->constants, text, constant_string(c->unit, text));
    return map_get(&c->constants, text);
}

static LLVMValueRef build_site(struct checker *c, const struct check_site *site)
{
    const struct unit *unit = c->unit;
    if (site->caller && !map_get(&c->constants, site->caller)) {
        LLVMValueRef global = constant_global(c->unit, "check.caller", build_site(c, site->caller));
        MAP_PUT(&c->constants, site->caller, global);
    }
    LLVMValueRef caller = map_get(&c->constants, site->caller) ?: LLVMConstNull(pointer_type(unit));
    return LLVMConstStructInContext(
        unit->context,
        VALUES(shared_string(c, site->file), shared_string(c, site->folder),
               const_int(unit, 32, site->line), const_int(unit, 32, (int32_t)site->place),
               const_int(unit, 32, site->action), const_int(unit, 32, site->size),
               const_int(unit, 32, site->align), const_int(unit, 32, site->has_value),
               const_int(unit, 32, site->adds), const_int(unit, 32, site->polls),
               const_int(unit, 32, site->is_fenced), const_int(unit, 32, site->reaches_host),
               const_int(unit, 32, site->root), const_int(unit, 32, site->stays_in_block),
               shared_string(c, site->function), const_int(unit, 32, site->first_line), caller),
        false);
}

LLVMValueRef site_constant(struct checker *c, uint32_t index)
{
    return build_site(c, &c->sites.items[index]);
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
