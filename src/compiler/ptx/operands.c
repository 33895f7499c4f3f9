#include "compiler/ptx/statement.h"

void ptx_expect_operands(struct ptx_instruction *in, unsigned least, unsigned most)
{
    unsigned count = in->line->operand_count;
    if (count < least || count > most)
        ptx_refuse(in, "it takes %u operands, and has %u", count < least ? least : most, count);
}

const struct ptx_operand *ptx_operand(struct ptx_instruction *in, unsigned index)
{
    ptx_expect_operands(in, index + 1, PTX_MOST_ITEMS);
    return &in->line->operands[index];
}

/* The scalar register or the element that a name stands for, or NULL. */
static struct ptx_register *find_scalar(struct ptx_instruction *in,
                                        const struct ptx_operand *operand)
{
    enum { AXES = 4 };
    unsigned count;
    struct ptx_register *elements = register_find(in, operand->name, &count);
    if (!elements || (count == 1 && !operand->part))
        return elements;
    if (!operand->part)
        ptx_refuse(in, "'%s' is a vector", operand->name);
    int element = ptx_word_number("x y z w r g b a", operand->part);
    if (count == 1 || element < 0 || (unsigned)element % AXES >= count)
        ptx_refuse(in, "'%s' has no .%s", operand->name, operand->part);
    return &elements[element % AXES];
}

unsigned ptx_operand_bits(struct ptx_instruction *in, const struct ptx_operand *operand)
{
    struct ptx_register *found = operand->kind == PTX_NAME ? find_scalar(in, operand) : NULL;
    return found ? found->bits : 0;
}

static _Noreturn void refuse_name(struct ptx_instruction *in, const char *name)
{
    ptx_refuse(in, "'%s' is neither declared nor a special register that is supported", name);
}

static void check_fit(struct ptx_instruction *in, const char *name, unsigned bits, LLVMTypeRef type,
                      enum ptx_fit fit)
{
    unsigned wanted = type_bits(in->unit, type);
    if (bits != wanted && (fit == PTX_EXACT || bits < wanted || wanted == 1))
        ptx_refuse(in, "'%s' has %u bits, and needs %u", name, bits, wanted);
}

/* ---- Reading ---- */

static LLVMValueRef read_number(struct ptx_instruction *in, const struct ptx_operand *number,
                                LLVMTypeRef type)
{
    struct unit *unit = in->unit;
    unsigned bits = type_bits(unit, type);
    bool wants_real = !is_integer(type) && !is_vector(type);
    if (number->kind == PTX_INTEGER) {
        if (wants_real)
            return real_like(type, (double)(int64_t)number->bits);
        int64_t value = bits == 1 ? number->bits != 0 : (int64_t)number->bits;
        return reinterpret(unit, const_int(unit, bits, value), type);
    }
    struct ptx_type own = ptx_type_named(unit, number->kind == PTX_FLOAT ? "f32" : "f64");
    LLVMValueRef real =
        LLVMConstBitCast(const_int(unit, own.bits, (int64_t)number->bits), own.llvm);
    if (wants_real)
        return LLVMBuildFPCast(in->builder, real, type, "");
    if (bits != own.bits)
        ptx_refuse(in, "a number has %u bits, and needs %u", own.bits, bits);
    return reinterpret(unit, real, type);
}

/* The name of a variable stands for its address in its own space. */
static LLVMValueRef find_variable(struct ptx_instruction *in, const char *name)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(in->unit->module, name);
    if (!variable)
        refuse_name(in, name);
    return variable;
}

static LLVMValueRef read_name(struct ptx_instruction *in, const struct ptx_operand *operand,
                              LLVMTypeRef type, enum ptx_fit fit)
{
    struct ptx_register *source = find_scalar(in, operand);
    if (source) {
        if (!source->fits_all)
            check_fit(in, operand->name, source->bits, type, fit);
        return register_read(in->statement, source);
    }
    if (!is_special_register(operand->name))
        return find_variable(in, operand->name);
    LLVMValueRef value = read_special_register(in, operand);
    check_fit(in, operand->name, type_bits(in->unit, LLVMTypeOf(value)), type, PTX_WIDER);
    return value;
}

LLVMValueRef ptx_read_operand(struct ptx_instruction *in, const struct ptx_operand *operand,
                              LLVMTypeRef type, enum ptx_fit fit)
{
    if (operand->kind == PTX_INTEGER || operand->kind == PTX_FLOAT || operand->kind == PTX_DOUBLE)
        return read_number(in, operand, type);
    if (operand->kind != PTX_NAME)
        ptx_refuse(in, "an operand must be a register or a number");
    if (operand->is_negated || (operand->is_inverted && type != int_type(in->unit, 1)))
        ptx_refuse(in, "'%s' cannot be negated here", operand->name);
    LLVMValueRef value = reinterpret(in->unit, read_name(in, operand, type, fit), type);
    if (operand->bits && !is_integer(type))
        ptx_refuse(in, "only an integer can have an offset");
    if (operand->bits)
        value = build_by(in->unit, value, LLVMAdd, (int64_t)operand->bits);
    return operand->is_inverted ? LLVMBuildNot(in->builder, value, "") : value;
}

LLVMValueRef ptx_read(struct ptx_instruction *in, unsigned index, LLVMTypeRef type)
{
    return ptx_read_operand(in, ptx_operand(in, index), type, PTX_EXACT);
}

LLVMValueRef ptx_read_word(struct ptx_instruction *in, unsigned index)
{
    return ptx_read(in, index, int_type(in->unit, 32));
}

LLVMValueRef ptx_read_predicate(struct ptx_instruction *in, unsigned index)
{
    return ptx_read(in, index, int_type(in->unit, 1));
}

int64_t ptx_read_constant(struct ptx_instruction *in, unsigned index)
{
    const struct ptx_operand *operand = ptx_operand(in, index);
    if (operand->kind != PTX_INTEGER)
        ptx_refuse(in, "operand %u must be an integer constant", index + 1);
    return (int64_t)operand->bits;
}

/* An operand that is a pointer stays one, so that it is still known what it points into. */
LLVMValueRef ptx_pointer(struct ptx_instruction *in, const struct ptx_operand *address,
                         enum address_space space)
{
    struct unit *unit = in->unit;
    if (address->kind != PTX_ADDRESS)
        ptx_refuse(in, "an address in brackets is missing");
    LLVMTypeRef type = LLVMPointerTypeInContext(unit->context, space);
    LLVMValueRef offset = const_int(unit, type_bits(unit, type), (int64_t)address->bits);
    if (!address->name)
        return LLVMBuildIntToPtr(in->builder, offset, type, "");
    LLVMValueRef base = read_name(in, address, type, PTX_WIDER);
    if (is_pointer(LLVMTypeOf(base)) && LLVMTypeOf(base) != type)
        base = reinterpret(unit, base, pointer_type(unit));
    base = reinterpret(unit, base, type);
    return address->bits ? build_byte_offset(unit, base, offset) : base;
}

LLVMValueRef ptx_read_address(struct ptx_instruction *in, unsigned index, enum address_space space)
{
    return ptx_pointer(in, ptx_operand(in, index), space);
}

/* ---- Writing ---- */

void ptx_write_operand(struct ptx_instruction *in, const struct ptx_operand *operand,
                       LLVMValueRef value, enum ptx_fit fit)
{
    if (operand->kind == PTX_SINK)
        return;
    if (operand->kind != PTX_NAME || operand->is_negated || operand->is_inverted || operand->bits)
        ptx_refuse(in, "a result must go to a register");
    struct ptx_register *target = find_scalar(in, operand);
    if (!target)
        refuse_name(in, operand->name);
    check_fit(in, operand->name, target->bits, LLVMTypeOf(value), fit);
    if (fit == PTX_WIDER_SIGNED)
        value = ptx_resize(in, value, target->bits, true);
    else if (type_bits(in->unit, LLVMTypeOf(value)) != target->bits)
        value = reinterpret(in->unit, value, int_type(in->unit, target->bits));
    register_write(in->statement, target, value);
}

void ptx_write(struct ptx_instruction *in, unsigned index, LLVMValueRef value)
{
    ptx_write_operand(in, ptx_operand(in, index), value, PTX_EXACT);
}

void ptx_write_pair(struct ptx_instruction *in, LLVMValueRef value, LLVMValueRef predicate)
{
    const struct ptx_operand *operand = ptx_operand(in, 0);
    bool is_pair = operand->kind == PTX_PAIR;
    ptx_write_operand(in, is_pair ? &operand->items[0] : operand, value, PTX_EXACT);
    if (is_pair)
        ptx_write_operand(in, &operand->items[1], predicate, PTX_EXACT);
}

/* ---- Lists ---- */

struct ptx_operand ptx_elements(struct ptx_instruction *in, unsigned index)
{
    static const char *const parts[] = {"x", "y", "z", "w"};
    const struct ptx_operand *operand = ptx_operand(in, index);
    if (operand->kind == PTX_LIST)
        return *operand;
    struct ptx_operand list = {PTX_LIST, .count = 1};
    if (operand->kind == PTX_NAME && !operand->part)
        register_find(in, operand->name, &list.count);
    if (list.count > COUNT_OF(parts))
        ptx_refuse(in, "a register has at most %zu elements", COUNT_OF(parts));
    list.items = ALLOCATE(struct ptx_operand, list.count);
    for (unsigned i = 0; i < list.count; i++) {
        list.items[i] = *operand;
        if (list.count > 1)
            list.items[i].part = parts[i];
    }
    return list;
}

const struct ptx_operand *ptx_list(struct ptx_instruction *in, unsigned index, unsigned count)
{
    struct ptx_operand list = ptx_elements(in, index);
    if (list.count != count)
        ptx_refuse(in, "operand %u takes %u elements, and has %u", index + 1, count, list.count);
    return list.items;
}

void ptx_read_list(struct ptx_instruction *in, unsigned index, LLVMTypeRef type,
                   LLVMValueRef *out_values, unsigned count)
{
    const struct ptx_operand *items = ptx_list(in, index, count);
    for (unsigned i = 0; i < count; i++)
        out_values[i] = ptx_read_operand(in, &items[i], type, PTX_EXACT);
}

void ptx_write_list(struct ptx_instruction *in, unsigned index, const LLVMValueRef *values,
                    unsigned count)
{
    const struct ptx_operand *items = ptx_list(in, index, count);
    for (unsigned i = 0; i < count; i++)
        ptx_write_operand(in, &items[i], values[i], PTX_EXACT);
}
