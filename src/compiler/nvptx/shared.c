/* Shared memory. PTX allows 48 KiB of shared variables and aligns them to at most 1,024 bytes. A
 * kernel that asks for more keeps them after its dynamic shared memory: see NVIDIA_SHARED_MARK. */
#include "compiler/nvptx/passes.h"

#include "abi/nvidia_kernel.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>
#include <stddef.h>

enum { DYNAMIC_SHARED_ALIGN = 16, MOST_ALIGNMENT = 1024 };

/* What a function uses, and the functions that it calls. */
struct reach {
    struct map seen;
    value_list variables, functions;
};

static void reach_constant(struct reach *reach, LLVMValueRef value);

static void reach_operands(struct reach *reach, LLVMValueRef user)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
        reach_constant(reach, LLVMGetOperand(user, i));
}

static void reach_constant(struct reach *reach, LLVMValueRef value)
{
    if (!LLVMIsAConstant(value) || map_get(&reach->seen, value))
        return;
    MAP_PUT(&reach->seen, value, value);
    if (!LLVMIsAGlobalValue(value)) {
        reach_operands(reach, value);
    } else if (LLVMIsAFunction(value) && !LLVMIsDeclaration(value)) {
        PUSH(&reach->functions, value);
        FOR_INSTRUCTIONS (instruction, value)
            reach_operands(reach, instruction);
    } else if (space_of(value) == SPACE_SHARED && !LLVMIsDeclaration(value)) {
        PUSH(&reach->variables, value);
    }
}

static struct reach reach_of(LLVMValueRef function)
{
    struct reach reach = {0};
    reach_constant(&reach, function);
    return reach;
}

static void reach_free(struct reach *reach)
{
    map_free(&reach->seen);
    array_free(&reach->variables);
    array_free(&reach->functions);
}

static uint64_t size_of(const struct unit *unit, LLVMValueRef variable)
{
    return LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(variable));
}

static unsigned alignment_of(const struct unit *unit, LLVMValueRef variable)
{
    unsigned given = LLVMGetAlignment(variable);
    return given ? given : LLVMPreferredAlignmentOfGlobal(unit->layout, variable);
}

/* Whether PTX can declare them, in whatever order. */
static bool fit(const struct unit *unit, const value_list *variables)
{
    uint64_t total = 0;
    for (size_t i = 0; i < variables->count; i++) {
        unsigned alignment = alignment_of(unit, variables->items[i]);
        if (alignment > MOST_ALIGNMENT)
            return false;
        total += size_of(unit, variables->items[i]) + (i ? alignment - 1 : 0);
    }
    return total <= NVIDIA_STATIC_SHARED_LIMIT;
}

size_t find_shared_variables(LLVMValueRef function, LLVMValueRef *out_first)
{
    struct reach reach = reach_of(function);
    size_t count = reach.variables.count;
    *out_first = count ? reach.variables.items[0] : NULL;
    reach_free(&reach);
    return count;
}

static bool uses_shared(LLVMValueRef function)
{
    LLVMValueRef first;
    return find_shared_variables(function, &first) > 0;
}

bool nvptx_inline_shared_users(struct unit *unit)
{
    bool marked = false;
    FOR_FUNCTIONS (kernel, unit->module) {
        if (!is_kernel(kernel))
            continue;
        struct reach reach = reach_of(kernel);
        bool fits = fit(unit, &reach.variables);
        for (size_t i = 1; !fits && i < reach.functions.count; i++) {
            if (uses_shared(reach.functions.items[i])) {
                add_attribute(reach.functions.items[i], LLVMAttributeFunctionIndex, "alwaysinline",
                              0);
                marked = true;
            }
        }
        reach_free(&reach);
    }
    return marked;
}

/* What the functions that a kernel still calls use. Those variables cannot move. */
static struct reach reach_of_callees(LLVMValueRef kernel)
{
    struct reach reach = {0};
    FOR_INSTRUCTIONS (instruction, kernel)
        if (callee_of(instruction))
            reach_constant(&reach, callee_of(instruction));
    return reach;
}

bool shared_can_be_placed(const struct unit *unit, LLVMValueRef kernel)
{
    struct reach staying = reach_of_callees(kernel);
    bool fits = fit(unit, &staying.variables);
    reach_free(&staying);
    return fits;
}

static LLVMValueRef build_rounded_up(struct unit *unit, LLVMValueRef number, unsigned alignment)
{
    number = LLVMBuildAdd(unit->builder, number, const_int(unit, 32, alignment - 1), "");
    return LLVMBuildAnd(unit->builder, number, const_int(unit, 32, -(int64_t)alignment), "");
}

/* From the start of the dynamic memory to the first such address after its end. */
static LLVMValueRef build_start(struct unit *unit, LLVMValueRef dynamic, unsigned alignment)
{
    LLVMTypeRef word = int_type(unit, 32);
    LLVMValueRef size =
        build_launch_field(unit, offsetof(struct nvidia_launch, dynamic_shared), word);
    if (alignment <= MOST_ALIGNMENT)
        return build_rounded_up(unit, size, alignment);
    LLVMValueRef base = LLVMBuildPtrToInt(unit->builder, dynamic, word, "");
    LLVMValueRef end = LLVMBuildAdd(unit->builder, base, size, "");
    return LLVMBuildSub(unit->builder, build_rounded_up(unit, end, alignment), base, "");
}

static void build_shared_mark(struct unit *unit, uint64_t size, unsigned alignment)
{
    char *numbers = string_format(" %llu %u", (unsigned long long)size, alignment);
    require_memory(numbers != NULL);
    build_mark(unit, NVIDIA_SHARED_MARK, numbers);
    free(numbers);
}

/* The strictest alignment goes first, which leaves the fewest gaps. */
static void move(struct unit *unit, const value_list *variables, LLVMValueRef dynamic,
                 struct map *addresses)
{
    unsigned strictest = 1;
    for (size_t i = 0; i < variables->count; i++)
        if (alignment_of(unit, variables->items[i]) > strictest)
            strictest = alignment_of(unit, variables->items[i]);
    unsigned declared = strictest < MOST_ALIGNMENT ? strictest : MOST_ALIGNMENT;
    if (declared > LLVMGetAlignment(dynamic))
        LLVMSetAlignment(dynamic, declared);
    LLVMValueRef start = build_byte_offset(unit, dynamic, build_start(unit, dynamic, strictest));
    uint64_t end = 0;
    for (unsigned alignment = strictest; alignment; alignment /= 2) {
        for (size_t i = 0; i < variables->count; i++) {
            LLVMValueRef variable = variables->items[i];
            if (alignment_of(unit, variable) != alignment)
                continue;
            end += -end % alignment;
            MAP_PUT(addresses, variable,
                    build_byte_offset(unit, start, const_int(unit, 32, (int64_t)end)));
            end += size_of(unit, variable);
        }
    }
    build_shared_mark(unit, end + (strictest - declared), declared);
}

void move_large_shared(struct unit *unit, LLVMValueRef kernel, LLVMValueRef dynamic,
                       struct map *addresses)
{
    struct reach all = reach_of(kernel);
    if (!fit(unit, &all.variables)) {
        struct reach staying = reach_of_callees(kernel);
        for (size_t i = all.variables.count; i-- > 0;)
            if (map_get(&staying.seen, all.variables.items[i]))
                array_swap_remove(&all.variables, i);
        move(unit, &all.variables, dynamic, addresses);
        reach_free(&staying);
    }
    reach_free(&all);
}

LLVMValueRef merge_dynamic_shared(struct unit *unit)
{
    LLVMValueRef dynamic = LLVMAddGlobalInAddressSpace(
        unit->module, LLVMArrayType2(int_type(unit, 8), 0), "dynamic$shared", SPACE_SHARED);
    LLVMSetAlignment(dynamic, DYNAMIC_SHARED_ALIGN);
    for (LLVMValueRef g = LLVMGetFirstGlobal(unit->module); g != dynamic;
         g = LLVMGetNextGlobal(g)) {
        if (space_of(g) != SPACE_SHARED || !LLVMIsDeclaration(g))
            continue;
        if (LLVMGetAlignment(g) > MOST_ALIGNMENT)
            fail_at(NULL, "on NVIDIA the extern shared array '%s' can be aligned to at most %d",
                    name_of(g), MOST_ALIGNMENT);
        if (LLVMGetAlignment(g) > LLVMGetAlignment(dynamic))
            LLVMSetAlignment(dynamic, LLVMGetAlignment(g));
        LLVMReplaceAllUsesWith(g, dynamic);
    }
    return dynamic;
}
