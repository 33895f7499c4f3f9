/* Lanes of an AMD wave that parted at a branch go on together from its join, so they can pass
 * values through plain memory there. NVIDIA's compiler mostly rejoins them too, but need not, and
 * LLVM copies joins away. So a join gets a wave barrier if the kernel could tell: if, with no block
 * barrier between, one object is loaded and stored around it, and one of the two comes after it.
 * Loading a cell and then storing that same cell does not count. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

enum { MOST_PHIS = 8 };

/* Of a set of accesses to one object: none, one address, or the object's function for many. */
struct uses {
    LLVMValueRef loaded, stored;
};

/* What a block does to the object. */
struct block_uses {
    struct uses first, last; /* before its first barrier, and after its last */
    bool has_barrier;
    struct uses before, after; /* within reach of its start */
};

/* A pointer that a loop advances stays in the object where it began. */
static LLVMValueRef object_of(LLVMValueRef instruction)
{
    LLVMValueRef address = address_of(instruction);
    if (!address || space_of(address) == SPACE_CONSTANT || space_of(address) == SPACE_PRIVATE)
        return NULL;
    LLVMValueRef object = base_object(address);
    for (int i = 0; i < MOST_PHIS && (LLVMIsAPHINode(object) || LLVMIsASelectInst(object)); i++) {
        LLVMValueRef other = base_object(LLVMGetOperand(object, operand_count(object) - 1));
        object = other != object ? other : base_object(LLVMGetOperand(object, 0));
    }
    return LLVMIsAAllocaInst(object) ? NULL : object;
}

static LLVMValueRef either(LLVMValueRef a, LLVMValueRef b, LLVMValueRef many)
{
    if (!a || !b)
        return a ? a : b;
    return a == b ? a : many;
}

/* Returns whether that added anything. */
static bool add_uses(struct uses *uses, struct uses more, LLVMValueRef many)
{
    struct uses was = *uses;
    uses->loaded = either(uses->loaded, more.loaded, many);
    uses->stored = either(uses->stored, more.stored, many);
    return uses->loaded != was.loaded || uses->stored != was.stored;
}

static struct uses use_of(LLVMValueRef access)
{
    return LLVMIsALoadInst(access) ? (struct uses){.loaded = address_of(access)}
                                   : (struct uses){.stored = address_of(access)};
}

static bool differ(LLVMValueRef a, LLVMValueRef b, LLVMValueRef many)
{
    return a && b && either(a, b, many) == many;
}

static struct block_uses summarize(LLVMBasicBlockRef block, LLVMValueRef object)
{
    struct block_uses uses = {0};
    FOR_BLOCK (instruction, block) {
        if (is_barrier(instruction)) {
            uses.has_barrier = true;
            uses.last = (struct uses){0};
        } else if (object_of(instruction) == object) {
            add_uses(&uses.last, use_of(instruction), function_of(instruction));
            if (!uses.has_barrier)
                uses.first = uses.last;
        }
    }
    uses.after = uses.first;
    return uses;
}

static bool spread(const struct node *node, struct block_uses *blocks, LLVMValueRef many)
{
    struct block_uses *own = &blocks[node->index];
    bool changed = false;
    for (size_t i = 0; i < node->successors.count; i++) {
        struct block_uses *next = &blocks[node->successors.items[i]->index];
        changed |= add_uses(&next->before, own->last, many);
        if (!own->has_barrier) {
            changed |= add_uses(&next->before, own->before, many);
            changed |= add_uses(&own->after, next->after, many);
        }
    }
    return changed;
}

static void find_telling(const struct flow *flow, LLVMValueRef object, bool *telling)
{
    LLVMValueRef many = LLVMGetBasicBlockParent(flow->nodes[0]->block);
    struct block_uses *blocks = ALLOCATE(struct block_uses, flow->count);
    for (unsigned i = 0; i < flow->count; i++)
        blocks[i] = summarize(flow->nodes[i]->block, object);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = 0; i < flow->count; i++) {
            changed |= spread(flow->nodes[i], blocks, many);
            changed |= spread(flow->nodes[flow->count - 1 - i], blocks, many);
        }
    }
    for (unsigned i = 0; i < flow->count; i++) {
        struct uses before = blocks[i].before, after = blocks[i].after;
        telling[i] |= (before.stored && after.loaded) ||
                      differ(before.loaded, after.stored, many) ||
                      differ(after.loaded, after.stored, many);
    }
    free(blocks);
}

static value_list find_objects_loaded_and_stored(LLVMValueRef function)
{
    struct map stored = {0}, listed = {0};
    value_list objects = {0};
    FOR_INSTRUCTIONS (access, function)
        if (!LLVMIsALoadInst(access) && object_of(access))
            MAP_PUT(&stored, object_of(access), access);
    FOR_INSTRUCTIONS (access, function) {
        LLVMValueRef object = LLVMIsALoadInst(access) ? object_of(access) : NULL;
        if (object && map_get(&stored, object) && !map_get(&listed, object)) {
            MAP_PUT(&listed, object, object);
            PUSH(&objects, object);
        }
    }
    map_free(&stored);
    map_free(&listed);
    return objects;
}

static bool has_objects_loaded_and_stored(LLVMValueRef function)
{
    value_list objects = find_objects_loaded_and_stored(function);
    bool any = objects.count > 0;
    array_free(&objects);
    return any;
}

static bool is_join(const struct node *node)
{
    if (node_is_header(node) || !node->parent)
        return false;
    return node->predecessors.count > 1 || node->predecessors.items[0]->loop != node->loop;
}

static void rejoin_lanes(struct unit *unit, LLVMValueRef function)
{
    struct flow flow;
    build_plain_flow(unit, function, &flow);
    struct agreement *agreement = find_agreement(&flow, function, NULL);
    value_list objects = find_objects_loaded_and_stored(function);
    bool *telling = ALLOCATE(bool, flow.count);
    for (size_t i = 0; i < objects.count; i++)
        find_telling(&flow, objects.items[i], telling);
    for (unsigned i = 0; i < flow.count; i++) {
        if (!telling[i] || !agreement[i].follows_parting || !is_join(flow.nodes[i]))
            continue;
        build_past_declarations(unit, LLVMGetFirstInstruction(flow.nodes[i]->block));
        build_intrinsic(unit, primitive_name(PRIMITIVE_WAVE_BARRIER), NONE, NONE);
    }
    array_free(&objects);
}

void nvptx_rejoin_lanes(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        if (LLVMCountBasicBlocks(function) > 1 && has_objects_loaded_and_stored(function))
            rejoin_lanes(unit, function);
}
