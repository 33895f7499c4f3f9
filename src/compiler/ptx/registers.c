#include "compiler/ptx/statement.h"

/* It starts as 0: PTX may copy a register that was never written, and the checker must not mind. */
static void give_slot(struct statement *statement, struct ptx_register *placed)
{
    struct unit *unit = statement->unit;
    LLVMTypeRef type = int_type(unit, placed->bits);
    LLVMBuilderRef at_start = LLVMCreateBuilderInContext(unit->context);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(at_start,
                                                first_instruction(function_of(statement->call)));
    LLVMSetCurrentDebugLocation2(at_start, NULL);
    placed->slot = LLVMBuildAlloca(at_start, type, "");
    LLVMBuildStore(at_start, LLVMConstNull(type), placed->slot);
    LLVMDisposeBuilder(at_start);
    if (placed->value)
        LLVMBuildStore(unit->builder, reinterpret(unit, placed->value, type), placed->slot);
    placed->value = NULL;
}

LLVMValueRef register_read(struct statement *statement, struct ptx_register *source)
{
    struct unit *unit = statement->unit;
    LLVMTypeRef type = int_type(unit, source->bits);
    if (source->slot)
        return LLVMBuildLoad2(unit->builder, type, source->slot, "");
    return source->value ?: LLVMConstNull(type);
}

void register_write(struct statement *statement, struct ptx_register *target, LLVMValueRef value)
{
    struct unit *unit = statement->unit;
    if (statement->guard) {
        LLVMValueRef old = reinterpret(unit, register_read(statement, target), LLVMTypeOf(value));
        value = LLVMBuildSelect(unit->builder, statement->guard, value, old, "");
    }
    if (target->slot) {
        LLVMBuildStore(unit->builder, reinterpret(unit, value, int_type(unit, target->bits)),
                       target->slot);
    } else if (statement->is_in_branch) {
        LLVMTypeRef type = LLVMTypeOf(target->value ?: value);
        PUSH(&statement->writes, (struct guarded_write){target, reinterpret(unit, value, type)});
    } else {
        target->value = value;
    }
}

void registers_join(struct statement *statement, LLVMBasicBlockRef taken, LLVMBasicBlockRef skipped)
{
    struct guarded_write *writes = statement->writes.items;
    for (size_t i = 0; i < statement->writes.count; i++) {
        LLVMTypeRef type = LLVMTypeOf(writes[i].value);
        LLVMValueRef values[] = {writes[i].value, writes[i].target->value ?: LLVMConstNull(type)};
        writes[i].value = LLVMBuildPhi(statement->unit->builder, type, "");
        LLVMAddIncoming(writes[i].value, values, (LLVMBasicBlockRef[]){taken, skipped}, 2);
    }
    for (size_t i = 0; i < statement->writes.count; i++)
        writes[i].target->value = writes[i].value;
    statement->writes.count = 0;
}

/* ---- The statement's operands ---- */

static unsigned constraint_bits(char constraint)
{
    switch (constraint) {
    case 'c': return 8;
    case 'h': return 16;
    case 'r':
    case 'f': return 32;
    case 'q': return 128;
    default: return 64;
    }
}

void registers_bind_operands(struct statement *statement)
{
    struct unit *unit = statement->unit;
    const struct assembly *assembly = &statement->assembly;
    statement->operands = ALLOCATE(struct ptx_register, assembly->operands.count + 1);
    for (size_t i = 0; i < assembly->operands.count; i++) {
        const struct assembly_operand *operand = &assembly->operands.items[i];
        struct ptx_register *bound = &statement->operands[i];
        bound->fits_all = operand->constraint == 'n' || operand->constraint == 'i';
        bound->bits = constraint_bits(operand->constraint);
        bound->value = operand->value;
        /* An empty statement hands on whatever it is given. */
        if (operand->same_as != i || !assembly->syntax.lines.count)
            continue;
        LLVMTypeRef word = int_type(unit, bound->bits);
        if (bound->value && bound->fits_all && is_integer(LLVMTypeOf(bound->value)))
            bound->value = LLVMBuildIntCast2(unit->builder, bound->value, word, true, "");
        if (bound->value && type_bits(unit, LLVMTypeOf(bound->value)) != bound->bits)
            bound->value = reinterpret(unit, bound->value, word);
        if (assembly->syntax.has_labels)
            give_slot(statement, bound);
    }
}

void registers_keep(struct statement *statement)
{
    for (size_t i = 0; i < statement->unplaced.count; i++)
        if (!statement->unplaced.items[i]->declared->has_ended)
            give_slot(statement, statement->unplaced.items[i]);
}

LLVMValueRef registers_results(struct statement *statement)
{
    struct unit *unit = statement->unit;
    LLVMTypeRef type = LLVMTypeOf(statement->call);
    LLVMValueRef results = is_void(type) ? NULL : LLVMGetPoison(type);
    for (size_t i = 0, count = 0; i < statement->assembly.operands.count; i++) {
        LLVMTypeRef result = statement->assembly.operands.items[i].result;
        if (!result)
            continue;
        LLVMValueRef value =
            reinterpret(unit, register_read(statement, &statement->operands[i]), result);
        results = result == type
                      ? value
                      : LLVMBuildInsertValue(unit->builder, results, value, (unsigned)count++, "");
    }
    return results;
}

/* ---- Declared registers ---- */

struct register_shape declared_shape(struct ptx_instruction *in, const struct ptx_line *declaration)
{
    struct ptx_instruction reader = *in;
    reader.line = declaration;
    reader.taken = 0;
    struct register_shape shape = {.elements = ptx_take_vector(&reader)};
    shape.bits = ptx_take_type(&reader, "pred b8 u8 s8 b128 " PTX_HALVES " " PTX_SCALARS).bits;
    if (declaration->modifier_count != 1U + (shape.elements > 1) || !declaration->operand_count)
        ptx_refuse(in, "a declaration has a type and names");
    return shape;
}

struct ptx_register *register_find(struct ptx_instruction *in, const char *name,
                                   unsigned *out_elements)
{
    struct statement *statement = in->statement;
    *out_elements = 1;
    if (statement->inner.count)
        return map_get(&statement->inner, name_as_key(name));
    int number = assembly_operand_number(&statement->assembly, name);
    if (number >= 0 && statement->assembly.operands.items[number].constraint == 'm')
        ptx_refuse(in, "the operand %s is in memory", name);
    if (number >= 0)
        return &statement->operands[number];

    const struct scopes *scopes = &statement->frame->scopes;
    struct declared *declared = scopes_find(scopes, name);
    if (!declared || declared->line->kind != PTX_DECLARATION)
        return NULL;
    struct register_shape shape = declared_shape(in, declared->line);
    *out_elements = shape.elements;
    struct ptx_register *elements = map_get(&declared->uses, name_as_key(name));
    if (elements)
        return elements;
    elements = ALLOCATE(struct ptx_register, shape.elements);
    MAP_PUT(&declared->uses, name_as_key(name), elements);
    for (unsigned i = 0; i < shape.elements; i++) {
        elements[i] = (struct ptx_register){shape.bits, .declared = declared};
        if (statement->assembly.syntax.has_labels || declared->statement != scopes->statement)
            give_slot(statement, &elements[i]);
        else
            PUSH(&statement->unplaced, &elements[i]);
    }
    return elements;
}

static struct ptx_register *find_carry(struct statement *statement)
{
    if (statement->inner.count)
        return &statement->inner_carry;
    struct ptx_register *carry = &statement->frame->carry;
    carry->bits = 1;
    if (!carry->slot)
        give_slot(statement, carry);
    return carry;
}

LLVMValueRef ptx_read_carry(struct ptx_instruction *in)
{
    return register_read(in->statement, find_carry(in->statement));
}

void ptx_write_carry(struct ptx_instruction *in, LLVMValueRef carry)
{
    register_write(in->statement, find_carry(in->statement), carry);
}
