/* Says which allocation or variable a finding is about. */
#include "runtime/check/describe.h"

#include "runtime/check/sides.h"
#include "runtime/core/module/module.h"

#include <inttypes.h>
#include <string.h>

/* A variable of a function is named after it: kernel(int*)::tile. */
static void add_variable(struct text *out, const char *space, const char *name, uint64_t size)
{
    const char *start = name_find(name)->full;
    for (const char *end; (end = strstr(start, ")::"));)
        start = end + strlen(")::");
    text_printf(out, "the %s variable '%s', of %" PRIu64 " byte%s", space, start, size,
                plural(size));
}

void add_allocation(struct finding *finding, struct side *side, const struct object *object)
{
    static const char *const kinds[] = {
        [MEMORY_DEVICE] = "device", [MEMORY_MANAGED] = "managed",
        [MEMORY_PINNED] = "pinned", [MEMORY_REGISTERED] = "registered",
        [MEMORY_MAPPED] = "mapped", [MEMORY_IMPORTED] = "imported"};
    text_printf(&side->what, "%zu byte%s of %s memory at %p, ", object->size, plural(object->size),
                kinds[object->kind], (void *)object->range.base);
    if (object->internal) {
        text_add(&side->what, "which hold a module's variables");
    } else if (object->on_heap) {
        text_printf(&side->what, "allocated%s by a kernel", object->alive.size ? "" : " and freed");
    } else {
        text_add(&side->what, "allocated ");
        add_origin(side, &object->allocated);
    }
    if (finding->kind == FINDING_USE_AFTER_FREE && !object->on_heap) {
        side = add_side(finding);
        side->is_incidental = true;
        text_add(&side->what, "and freed ");
        add_origin(side, &object->freed);
    }
}

void add_object(struct finding *finding, const struct block *block,
                const struct check_bounds *bounds, uint64_t offset)
{
    bool declared = bounds->kind == BOUNDS_PRIVATE && bounds->about;
    struct side *side =
        declared ? add_site(finding, block->table, bounds->about) : add_side(finding);
    side->is_incidental = true;
    if (bounds->kind == BOUNDS_NOWHERE) {
        enum { NULL_PAGE = 4096 };
        text_printf(&side->what, "at address %#" PRIx64 ", %s", offset,
                    offset < NULL_PAGE
                        ? "through a null pointer"
                        : "in no allocation: pageable host memory, or a wild pointer");
        return;
    }
    text_printf(&side->what, "at offset %" PRId64 " of ", (int64_t)offset);
    const char *name;
    switch (bounds->kind) {
    case BOUNDS_ALLOCATION: add_allocation(finding, side, bounds->about); return;
    case BOUNDS_SHARED: add_variable(&side->what, "shared", bounds->about, bounds->size); return;
    case BOUNDS_GLOBAL: add_variable(&side->what, "device", bounds->about, bounds->size); return;
    case BOUNDS_PRIVATE: name = "a local variable"; break;
    case BOUNDS_ARGUMENT: name = "the kernel's argument"; break;
    case BOUNDS_ALL_SHARED: name = "the block's shared memory"; break;
    case BOUNDS_DYNAMIC_SHARED: name = "dynamic shared memory"; break;
    default: name = "the stack";
    }
    text_printf(&side->what, "%s, of %" PRIu64 " byte%s", name, bounds->size, plural(bounds->size));
}

/* Narrows shared memory or a module's data segment to the variable that holds the address. */
static struct check_bounds variable_at(const struct block *block, struct check_bounds whole,
                                       uint64_t address)
{
    uint64_t offset = address - whole.base;
    if (whole.kind == BOUNDS_ALL_SHARED) {
        const struct check_table *table = block->table;
        for (const struct check_variable *v = table->shared;
             v < table->shared + table->shared_count; v++)
            if (offset - v->offset < v->size)
                return (struct check_bounds){whole.base + v->offset, v->size, BOUNDS_SHARED,
                                             v->name};
        if (offset >= table->static_shared)
            return (struct check_bounds){whole.base + table->static_shared,
                                         block->dynamic_shared.size, BOUNDS_DYNAMIC_SHARED, NULL};
    }
    if (whole.base && whole.base == (uintptr_t)block->launch->data) {
        const struct bundle_image *image = block->operation->command.kernel.function->module->image;
        for (const struct bundle_variable *v = image->variables;
             v < image->variables + image->variable_count; v++)
            if (offset - v->offset < v->size)
                return (struct check_bounds){whole.base + v->offset, v->size, BOUNDS_GLOBAL,
                                             v->name};
    }
    return whole;
}

void add_address(struct finding *finding, struct block *block, uint64_t address)
{
    const struct object *object = block->launch ? NULL : object_find(address, block->serial);
    if (!object && !block->launch)
        return;
    struct check_bounds bounds =
        object ? object->alive : variable_at(block, *block_find_bounds(block, address), address);
    add_object(finding, block, &bounds, address - bounds.base);
}

enum finding_kind kind_of_overrun(const struct check_bounds *bounds)
{
    bool is_freed = bounds->kind == BOUNDS_ALLOCATION && !bounds->size;
    return is_freed ? FINDING_USE_AFTER_FREE : FINDING_OUT_OF_BOUNDS;
}

void describe_leak(const struct object *object)
{
    struct finding *finding = finding_open(FINDING_LEAK, origin_place(&object->allocated), 0);
    if (!finding)
        return;
    text_add(&finding->title, "at exit");
    add_allocation(finding, add_side(finding), object);
    finding_publish(finding);
}
