/* Keeps the taints of a local array in a second one beside it, which the runtime never sees. */
#include "compiler/cpu/check/checker.h"

#include "compiler/ir/build.h"

#include <llvm-c/Target.h>

/* One taint for each element. */
struct taint_array {
    LLVMValueRef memory;
    uint64_t element_size, count;
};

/* Whether all that is done with `pointer` is seen here, in elements of one size. */
static bool find_element_size(const struct checker *c, LLVMValueRef pointer, uint64_t *size)
{
    FOR_USERS (user, pointer) {
        LLVMOpcode opcode = opcode_of(user);
        if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast) {
            if (!find_element_size(c, user, size))
                return false;
        } else if (opcode == LLVMLoad ||
                   (opcode == LLVMStore && LLVMGetOperand(user, 0) != pointer)) {
            uint64_t width = LLVMStoreSizeOfType(c->unit->layout, accessed_type(user));
            if (*size && *size != width)
                return false;
            *size = width;
        } else if (!calls(user, "llvm.lifetime") && !LLVMIsAMemIntrinsic(user)) {
            return false;
        }
    }
    return true;
}

static void clear_array(struct checker *c, const struct taint_array *array)
{
    LLVMBuildMemSet(c->builder, array->memory, const_int(c->unit, 8, 0),
                    const_int(c->unit, 64, (int64_t)(array->count * sizeof(uint32_t))),
                    sizeof(uint32_t));
}

void taint_begin(struct checker *c, const value_list *instructions)
{
    enum { MOST_ELEMENTS = 1024 };
    for (size_t i = 0; i < instructions->count; i++) {
        LLVMValueRef alloca = instructions->items[i];
        uint64_t size = 0;
        if (!LLVMIsAAllocaInst(alloca) || !find_element_size(c, alloca, &size) || !size ||
            private_size(c->unit->layout, alloca) / size > MOST_ELEMENTS)
            continue;
        struct taint_array *array = ALLOCATE(struct taint_array, 1);
        array->element_size = size;
        array->count = private_size(c->unit->layout, alloca) / size;
        build_before(c->unit, alloca);
        array->memory =
            LLVMBuildAlloca(c->builder, LLVMArrayType2(int_type(c->unit, 32), array->count), "");
        build_after(c, alloca);
        clear_array(c, array);
        MAP_PUT(&c->taint_arrays, alloca, array);
    }
}

void taint_private_access(struct checker *c, LLVMValueRef access, LLVMValueRef pointer)
{
    const struct taint_array *array = map_get(&c->taint_arrays, base_object(pointer));
    if (!array)
        return;
    if (LLVMIsAMemIntrinsic(access)) {
        clear_array(c, array);
        return;
    }
    LLVMTypeRef type = int_type(c->unit, 32);
    LLVMValueRef index = LLVMBuildUDiv(c->builder, build_offset_in_object(c, pointer),
                                       const_int(c->unit, 64, (int64_t)array->element_size), "");
    LLVMValueRef address = LLVMBuildGEP2(c->builder, type, array->memory, &index, 1, "");
    if (LLVMIsAStoreInst(access))
        LLVMBuildStore(c->builder, taint_of(c, LLVMGetOperand(access, 0)), address);
    else
        MAP_PUT(&c->taints, access, LLVMBuildLoad2(c->builder, type, address, ""));
}
