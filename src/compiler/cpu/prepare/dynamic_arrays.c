/* Local arrays of run-time size. Lanes enter and leave their scopes at different times, so they
 * cannot share the CPU's stack pointer. Each thread gets an arena in the function's frame, of which
 * only the pages that it touches take memory, and counts the bytes that it has used. */
#include "compiler/cpu/prepare/prepare.h"

#include "abi/primitives.h"
#include "compiler/cpu/target/target.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <llvm-c/Target.h>

/* The first is the largest stack that the chip gives a thread. The second is for each call. */
enum { ROOM = 128 << 10, ROOM_IN_RECURSION = 4 << 10 };

struct arena {
    LLVMValueRef memory, used; /* allocas */
    int64_t room;
};

static bool reaches(LLVMValueRef function, LLVMValueRef target, struct map *seen)
{
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (!callee || map_get(seen, callee))
            continue;
        MAP_PUT(seen, callee, callee);
        if (callee == target || reaches(callee, target, seen))
            return true;
    }
    return false;
}

static struct arena build_arena(struct unit *unit, LLVMValueRef function)
{
    struct map seen = {0};
    struct arena arena = {.room = reaches(function, function, &seen) ? ROOM_IN_RECURSION : ROOM};
    map_free(&seen);
    build_before(unit, first_instruction(function));
    /* The extra line keeps the lanes' arenas out of each other's cache sets. */
    LLVMTypeRef bytes = LLVMArrayType2(int_type(unit, 8), (uint64_t)arena.room + CACHE_LINE);
    arena.memory = LLVMBuildAlloca(unit->builder, bytes, "arena");
    arena.used = LLVMBuildAlloca(unit->builder, int_type(unit, SHORT_POINTER_BITS), "used");
    build_past_declarations(unit, arena.used);
    LLVMBuildStore(unit->builder, const_int(unit, SHORT_POINTER_BITS, 0), arena.used);
    return arena;
}

/* void (i1 fits). The C API cannot split a block, so the branch is made here and inlined. */
static LLVMValueRef build_room_test(struct unit *unit, int64_t room)
{
    LLVMValueRef function = build_function(unit, "room", void_type(unit), TYPES(int_type(unit, 1)));
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMBasicBlockRef full = build_block(unit, "full"), done = build_block(unit, "done");
    LLVMBuildCondBr(unit->builder, LLVMGetParam(function, 0), done, full);
    LLVMPositionBuilderAtEnd(unit->builder, full);
    LLVMValueRef unused = const_int(unit, 64, 0);
    build_call(
        unit, primitive_name(PRIMITIVE_SERVICE), int_type(unit, 64),
        VALUES(const_int(unit, 32, SERVICE_NO_ROOM), const_int(unit, 64, room), unused, unused));
    LLVMBuildBr(unit->builder, done);
    LLVMPositionBuilderAtEnd(unit->builder, done);
    LLVMBuildRetVoid(unit->builder);
    return function;
}

static LLVMValueRef bytes_used(struct unit *unit, const struct arena *arena)
{
    return LLVMBuildLoad2(unit->builder, int_type(unit, SHORT_POINTER_BITS), arena->used, "");
}

static LLVMValueRef place_in(struct unit *unit, const struct arena *arena, LLVMValueRef offset)
{
    return LLVMBuildInBoundsGEP2(unit->builder, int_type(unit, 8), arena->memory, &offset, 1, "");
}

static void take_from_arena(struct unit *unit, const struct arena *arena, LLVMValueRef alloca)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = int_type(unit, SHORT_POINTER_BITS);
    LLVMValueRef test = build_room_test(unit, arena->room);
    int64_t align = LLVMGetAlignment(alloca);
    int64_t size = (int64_t)LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(alloca));
    if (LLVMGetAlignment(arena->memory) < align)
        LLVMSetAlignment(arena->memory, (unsigned)align);

    build_before(unit, alloca);
    LLVMValueRef start =
        LLVMBuildAdd(builder, bytes_used(unit, arena), int_like(word, align - 1), "");
    start = LLVMBuildAnd(builder, start, int_like(word, -align), "");
    LLVMValueRef count =
        LLVMBuildIntCast2(builder, LLVMGetOperand(alloca, 0), int_type(unit, 64), false, "");
    LLVMValueRef most =
        LLVMBuildUDiv(builder, LLVMBuildSub(builder, int_like(word, arena->room), start, ""),
                      int_like(word, size ? size : 1), "");
    most = LLVMBuildZExt(builder, most, LLVMTypeOf(count), "");
    build_call_to(unit, test, VALUES(LLVMBuildICmp(builder, LLVMIntULE, count, most, "")));
    LLVMValueRef bytes =
        LLVMBuildMul(builder, LLVMBuildTrunc(builder, count, word, ""), int_like(word, size), "");
    LLVMBuildStore(builder, LLVMBuildAdd(builder, start, bytes, ""), arena->used);
    replace_instruction(alloca, place_in(unit, arena, start));
}

/* Without an arena there is nothing to save or restore. */
static void save_stack(struct unit *unit, const struct arena *arena, LLVMValueRef call)
{
    build_before(unit, call);
    replace_instruction(call, arena->memory ? place_in(unit, arena, bytes_used(unit, arena))
                                            : LLVMGetPoison(LLVMTypeOf(call)));
}

static void restore_stack(struct unit *unit, const struct arena *arena, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = int_type(unit, SHORT_POINTER_BITS);
    build_before(unit, call);
    if (arena->memory) {
        LLVMValueRef top = LLVMBuildPtrToInt(builder, LLVMGetOperand(call, 0), word, "");
        LLVMValueRef bottom = LLVMBuildPtrToInt(builder, arena->memory, word, "");
        LLVMBuildStore(builder, LLVMBuildSub(builder, top, bottom, ""), arena->used);
    }
    LLVMInstructionEraseFromParent(call);
}

/* Whether the stack is saved ahead of it in its block, as at the start of an array's scope. */
static bool opens_scope(LLVMValueRef alloca)
{
    for (LLVMValueRef before = alloca; before; before = LLVMGetPreviousInstruction(before))
        if (calls(before, "llvm.stacksave"))
            return true;
    return false;
}

/* One place will do if its size is constant, and no two of its results are alive at once. */
static bool needs_arena(LLVMValueRef alloca)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function_of(alloca));
    return !LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)) ||
           (LLVMGetInstructionParent(alloca) != entry && !opens_scope(alloca));
}

static void move_to_entry(struct unit *unit, LLVMValueRef alloca)
{
    LLVMValueRef function = function_of(alloca);
    LLVMInstructionRemoveFromParent(alloca);
    build_before(unit, first_instruction(function));
    LLVMInsertIntoBuilder(unit->builder, alloca);
}

static bool place_arrays_of(struct unit *unit, LLVMValueRef function)
{
    value_list dynamic = {0}, stray = {0};
    FOR_INSTRUCTIONS (instruction, function) {
        if (!LLVMIsAAllocaInst(instruction))
            continue;
        if (needs_arena(instruction))
            PUSH(&dynamic, instruction);
        else if (LLVMGetInstructionParent(instruction) != LLVMGetEntryBasicBlock(function))
            PUSH(&stray, instruction);
    }
    bool changed = dynamic.count || stray.count;
    struct arena arena = dynamic.count ? build_arena(unit, function) : (struct arena){0};
    for (size_t i = 0; i < dynamic.count; i++)
        take_from_arena(unit, &arena, dynamic.items[i]);
    for (size_t i = 0; i < stray.count; i++)
        move_to_entry(unit, stray.items[i]);
    FOR_INSTRUCTIONS (instruction, function) {
        if (calls(instruction, "llvm.stacksave"))
            save_stack(unit, &arena, instruction);
        else if (calls(instruction, "llvm.stackrestore"))
            restore_stack(unit, &arena, instruction);
    }
    array_free(&dynamic);
    array_free(&stray);
    return changed;
}

bool place_dynamic_arrays(struct unit *unit)
{
    bool any = false;
    FOR_FUNCTIONS (function, unit->module)
        any |= place_arrays_of(unit, function);
    return any;
}
