/* Keeps the taints of a local array in a second one beside it, which the runtime never sees. */
#include "compiler/cpu/check/taint.h"

#include "compiler/cpu/check/locals.h"
#include "compiler/ir/build.h"

#include <llvm-c/Target.h>

enum { MOST_CELLS = 4096, TAINT_SIZE = sizeof(uint32_t) };
/* A cell full of this byte stands for the declaration's taint, which no memset could write. */
enum { AS_DECLARED = -1 };

/* One taint for each *cell*, which is the most bytes that no access cuts in two. */
struct taint_array {
    LLVMValueRef alloca, memory; /* the second has a spare cell at its end */
    uint64_t cell_size, count;
    LLVMValueRef mark;
    bool is_read;
    value_list choices; /* the phis and selects of pointers into it */
};

static bool is_choice_of(const struct taint_array *array, LLVMValueRef pointer)
{
    for (size_t i = 0; i < array->choices.count; i++)
        if (array->choices.items[i] == pointer)
            return true;
    return false;
}

/* Whether its choices are between places in it alone, as for a pointer that walks along it. */
static bool chooses_within(const struct taint_array *array)
{
    for (size_t i = 0; i < array->choices.count; i++) {
        LLVMValueRef choice = array->choices.items[i];
        for (unsigned o = LLVMIsASelectInst(choice) ? 1 : 0; o < operand_count(choice); o++) {
            LLVMValueRef object = base_object(LLVMGetOperand(choice, o));
            if (object != array->alloca && !is_choice_of(array, object))
                return false;
        }
    }
    return true;
}

/* Whether all that is done with `pointer` is seen here. */
static bool survey_uses(const struct checker *c, LLVMValueRef pointer, struct taint_array *array)
{
    FOR_USERS (user, pointer) {
        LLVMOpcode opcode = opcode_of(user);
        if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast) {
            if (!survey_uses(c, user, array))
                return false;
        } else if (opcode == LLVMPHI || opcode == LLVMSelect) {
            if (is_choice_of(array, user))
                continue;
            PUSH(&array->choices, user);
            if (!survey_uses(c, user, array))
                return false;
        } else if (opcode == LLVMLoad ||
                   (opcode == LLVMStore && LLVMGetOperand(user, 0) != pointer)) {
            uint64_t width = LLVMStoreSizeOfType(c->unit->layout, accessed_type(user));
            uint64_t cuts = width | LLVMGetAlignment(user) | array->cell_size;
            if (width > TAINT_MOST_BYTES)
                return false;
            array->cell_size = cuts & -cuts;
            array->is_read |= opcode == LLVMLoad;
        } else if (is_mark(user)) {
            array->mark = user;
        } else if (opcode != LLVMICmp && !calls(user, "llvm.lifetime") &&
                   !LLVMIsAMemIntrinsic(user)) {
            return false;
        }
    }
    return true;
}

static LLVMValueRef size_of_cells(const struct checker *c, uint64_t count)
{
    return const_int(c->unit, 64, (int64_t)(count * TAINT_SIZE));
}

static void fill_cells(struct checker *c, LLVMValueRef first, uint64_t count, int byte)
{
    LLVMBuildMemSet(c->builder, first, const_int(c->unit, 8, byte), size_of_cells(c, count),
                    TAINT_SIZE);
}

void taint_arrays_begin(struct checker *c, const value_list *instructions)
{
    for (size_t i = 0; i < instructions->count; i++) {
        LLVMValueRef alloca = instructions->items[i];
        struct taint_array found = {.alloca = alloca, .cell_size = TAINT_MOST_BYTES};
        if (!LLVMIsAAllocaInst(alloca) || !survey_uses(c, alloca, &found) || !found.is_read)
            continue;
        found.count =
            (private_size(c->unit->layout, alloca) + found.cell_size - 1) / found.cell_size;
        if (!found.count || found.count > MOST_CELLS)
            continue;
        struct taint_array *array = ALLOCATE(struct taint_array, 1);
        *array = found;
        build_before(c->unit, alloca);
        array->memory = LLVMBuildAlloca(
            c->builder, LLVMArrayType2(int_type(c->unit, 32), array->count + 1), "");
        build_after(c, alloca);
        fill_cells(c, array->memory, array->count, 0);
        MAP_PUT(&c->taint_arrays, alloca, array);
        bool is_alone = chooses_within(array);
        for (size_t k = 0; is_alone && k < array->choices.count; k++)
            MAP_PUT(&c->taint_arrays, array->choices.items[k], array);
        if (!is_alone)
            PUSH(&c->mixed_arrays, array);
    }
}

/* The first of `count`. Where nothing tests the program's index, it must not reach other taints. */
static LLVMValueRef cell_at(struct checker *c, const struct taint_array *array, LLVMValueRef access,
                            LLVMValueRef pointer, uint64_t count)
{
    struct unit *unit = c->unit;
    LLVMValueRef offset = offset_in_object(c, pointer);
    build_before(unit, access);
    LLVMValueRef index = build_by(unit, offset, LLVMUDiv, (int64_t)array->cell_size);
    if (!wants(c, CHECK_MEMORY))
        index =
            build_intrinsic(unit, "llvm.umin", TYPES(LLVMTypeOf(index)),
                            VALUES(index, const_int(unit, 64, (int64_t)(array->count - count))));
    return build_element(unit, array->memory, TAINT_SIZE, index);
}

/* How many whole cells a transfer covers at this operand; 0 if that is not known. */
static uint64_t cells_covered(const struct taint_array *array, LLVMValueRef call, unsigned operand)
{
    int64_t size;
    if (!array || !integer_constant(LLVMGetOperand(call, 2), &size) ||
        ((uint64_t)size | operand_alignment(call, operand)) % array->cell_size)
        return 0;
    uint64_t count = (uint64_t)size / array->cell_size;
    return count <= array->count ? count : 0;
}

static void transfer(struct checker *c, const struct taint_array *array, LLVMValueRef call)
{
    LLVMValueRef from = LLVMGetOperand(call, 1);
    const struct taint_array *source = map_get(&c->taint_arrays, base_object(from));
    uint64_t count = cells_covered(array, call, 0);
    if (!count) {
        fill_cells(c, array->memory, array->count, 0);
        return;
    }
    LLVMValueRef first = cell_at(c, array, call, LLVMGetOperand(call, 0), count);
    if (source && source != array && array->mark && cells_covered(source, call, 1) == count)
        LLVMBuildMemCpy(c->builder, first, TAINT_SIZE, cell_at(c, source, call, from, count),
                        TAINT_SIZE, size_of_cells(c, count));
    else
        fill_cells(c, first, count, is_mark(call) ? AS_DECLARED : 0);
}

static LLVMValueRef load_cell(struct checker *c, const struct taint_array *array, LLVMValueRef cell)
{
    LLVMValueRef taint = LLVMBuildLoad2(c->builder, int_type(c->unit, 32), cell, "");
    if (!array->mark)
        return taint;
    LLVMValueRef is_fresh =
        LLVMBuildICmp(c->builder, LLVMIntEQ, taint, const_int(c->unit, 32, AS_DECLARED), "");
    return LLVMBuildSelect(c->builder, is_fresh,
                           taint_of_mark(c, array->mark, (1U << array->cell_size) - 1), taint, "");
}

/* For a write through a pointer that may be to this array or to something else. What it reaches
 * here counts as written. */
static void write_perhaps(struct checker *c, const struct taint_array *array, LLVMValueRef access,
                          LLVMValueRef pointer)
{
    struct unit *unit = c->unit;
    build_before(unit, access);
    if (!LLVMIsAStoreInst(access)) {
        fill_cells(c, array->memory, array->count, 0);
        return;
    }
    LLVMTypeRef wide = int_type(unit, 64);
    LLVMValueRef offset =
        LLVMBuildSub(c->builder, LLVMBuildPtrToInt(c->builder, build_flat(c, pointer), wide, ""),
                     LLVMBuildPtrToInt(c->builder, build_flat(c, array->alloca), wide, ""), "");
    uint64_t size = LLVMStoreSizeOfType(unit->layout, accessed_type(access));
    for (uint64_t done = 0; done < size; done += array->cell_size) {
        LLVMValueRef index = build_by(unit, build_by(unit, offset, LLVMAdd, (int64_t)done),
                                      LLVMUDiv, (int64_t)array->cell_size);
        index = build_intrinsic(unit, "llvm.umin", TYPES(wide),
                                VALUES(index, const_int(unit, 64, (int64_t)array->count)));
        LLVMBuildStore(c->builder, const_int(unit, 32, 0),
                       build_element(unit, array->memory, TAINT_SIZE, index));
    }
}

void taint_private_access(struct checker *c, LLVMValueRef access, LLVMValueRef pointer)
{
    for (size_t i = 0; i < c->mixed_arrays.count && !LLVMIsALoadInst(access); i++)
        if (is_choice_of(c->mixed_arrays.items[i], base_object(pointer)))
            write_perhaps(c, c->mixed_arrays.items[i], access, pointer);
    const struct taint_array *array = map_get(&c->taint_arrays, base_object(pointer));
    if (!array)
        return;
    if (LLVMIsAMemIntrinsic(access)) {
        transfer(c, array, access);
        return;
    }
    bool stores = LLVMIsAStoreInst(access);
    LLVMValueRef taint = const_int(c->unit, 32, 0);
    if (stores) {
        LLVMValueRef choice = taint_of_entry(c, LLVMGetInstructionParent(access));
        build_before(c->unit, access);
        taint = taint_larger(c, taint_of(c, LLVMGetOperand(access, 0)), choice);
    }
    uint64_t count = LLVMStoreSizeOfType(c->unit->layout, accessed_type(access)) / array->cell_size;
    if (count > array->count)
        return;
    LLVMValueRef first = cell_at(c, array, access, pointer, count);
    uint32_t bytes = (1U << array->cell_size) - 1;
    for (uint64_t i = 0; i < count; i++) {
        LLVMValueRef cell = build_byte_offset(c->unit, first, size_of_cells(c, i));
        int shift = (int)(i * array->cell_size);
        LLVMValueRef own = stores ? taint : load_cell(c, array, cell);
        if (count > 1)
            own = stores ? taint_move(c, own, bytes << shift, -shift)
                         : taint_move(c, own, bytes, shift);
        if (stores)
            LLVMBuildStore(c->builder, own, cell);
        else
            taint = taint_overlay(c, taint, own);
    }
    if (!stores)
        taint_loaded(c, access, taint);
}
