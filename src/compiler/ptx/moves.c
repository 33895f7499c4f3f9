/* Moves between registers, and addresses between spaces. */
#include "compiler/ptx/instruction.h"

enum { MOST_ELEMENTS = 8 };

/* Of {a, b, ...}, which together have the bits of `type`. The first is the lowest. */
static LLVMTypeRef element_type(struct ptx_instruction *in, struct ptx_type type, unsigned count)
{
    if ((count != 2 && count != 4) || type.bits / count < 8)
        ptx_refuse(in, "%u elements cannot make a %s", count, type.name);
    return int_type(in->unit, type.bits / count);
}

static LLVMValueRef pack(struct ptx_instruction *in, struct ptx_type type, unsigned count)
{
    LLVMValueRef elements[MOST_ELEMENTS], packed = NULL;
    ptx_read_list(in, 1, element_type(in, type, count), elements, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef placed = build_by(in->unit, ptx_resize(in, elements[i], type.bits, false),
                                       LLVMShl, i * type.bits / count);
        packed = packed ? LLVMBuildOr(in->builder, packed, placed, "") : placed;
    }
    return packed;
}

static void unpack(struct ptx_instruction *in, struct ptx_type type, unsigned count)
{
    LLVMTypeRef element = element_type(in, type, count);
    LLVMValueRef elements[MOST_ELEMENTS], packed = ptx_read(in, 1, int_type(in->unit, type.bits));
    for (unsigned i = 0; i < count; i++)
        elements[i] = reinterpret(
            in->unit, build_by(in->unit, packed, LLVMLShr, i * type.bits / count), element);
    ptx_write_list(in, 0, elements, count);
}

static void lower_move(struct ptx_instruction *in)
{
    unsigned count = ptx_take_vector(in);
    struct ptx_type type = ptx_take_type(in, PTX_SCALARS " pred b128");
    ptx_expect_operands(in, 2, 2);
    unsigned targets = ptx_elements(in, 0).count, sources = ptx_elements(in, 1).count;
    if (count == 1 && sources > 1) {
        ptx_write(in, 0, pack(in, type, sources));
    } else if (count == 1 && targets > 1) {
        unpack(in, type, targets);
    } else {
        LLVMValueRef elements[MOST_ELEMENTS];
        ptx_read_list(in, 1, type.llvm, elements, count);
        ptx_write_list(in, 0, elements, count);
    }
}

/* The operand as a pointer into `space`. */
static LLVMValueRef read_pointer(struct ptx_instruction *in, enum address_space space)
{
    struct ptx_operand address = *ptx_operand(in, 1);
    if (address.kind == PTX_NAME || address.kind == PTX_INTEGER)
        address.kind = PTX_ADDRESS;
    return ptx_pointer(in, &address, space);
}

static void lower_address_conversion(struct ptx_instruction *in)
{
    struct unit *unit = in->unit;
    bool leaves_generic = ptx_take(in, "to");
    enum address_space space = ptx_take_space(in);
    struct ptx_type type = ptx_take_type(in, "u64");
    ptx_expect_operands(in, 2, 2);
    LLVMValueRef pointer = read_pointer(in, leaves_generic ? SPACE_FLAT : space);
    pointer =
        reinterpret(unit, pointer,
                    LLVMPointerTypeInContext(unit->context, leaves_generic ? space : SPACE_FLAT));
    ptx_write(in, 0,
              is_short_pointer(LLVMTypeOf(pointer)) ? reinterpret(unit, pointer, type.llvm)
                                                    : pointer);
}

static void lower_space_test(struct ptx_instruction *in)
{
    static const char *const names[] = {"global", "shared", "shared", "const", "local"};
    const char *name = names[ptx_need_choice(in, "global shared shared::cta const local")];
    ptx_expect_operands(in, 2, 2);
    ptx_write(in, 0, ptx_builtin(in, VALUES(read_pointer(in, SPACE_FLAT)), "isspacep.%s", name));
}

const struct ptx_opcode ptx_moves[] = {
    {"mov", .lower = lower_move},
    {"cvta", .lower = lower_address_conversion},
    {"isspacep", .lower = lower_space_test},
    {0},
};
