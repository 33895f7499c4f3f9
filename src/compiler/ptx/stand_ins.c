/* Most instructions become IR from which LLVM and NVIDIA's driver make the same instruction again.
 * Those that would take several times as long are lowered into a stand-in: see ir/stand_ins.h. */
#include "compiler/ir/stand_ins.h"

#include "base/text.h"
#include "compiler/ptx/statement.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SOURCES = 4, LEAST_BITS = 16, MOST_BITS = 64 };

/* The first row that fits counts. */
static const struct {
    const char *opcodes, *only_with, *chip;
} kept[] = {
    {"addc subc madc prmt dp2a", NULL, "70"},
    {"add sub mad", "cc", "70"},
    {"ex2 tanh", "bf16 bf16x2", "90"},
    {"div rcp sqrt rsqrt sin cos lg2 ex2 tanh", "approx full", "75"},
    {"min max", "xorsign", "86"},
    {"add sub mul fma mad div rcp sqrt", "ftz sat", "70"},
    {"fma", "relu", "80"},
    {"cvt", "e4m3x2 e5m2x2", "89"},
    {"cvt", "rna pack", "80"},
    {"cvt", "tf32 rz rm rp relu satfinite ftz", "90"},
    {"vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2", NULL, "70"},
    {"vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4", NULL, "70"},
};

static const char *first_chip(const struct ptx_line *line)
{
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (ptx_word_number(kept[i].opcodes, line->name) >= 0 &&
            (!kept[i].only_with || ptx_has(line, kept[i].only_with)))
            return kept[i].chip;
    return NULL;
}

struct named_register {
    const char *name;
    struct ptx_register *outer;
};

struct call {
    struct named_register result, sources[MOST_SOURCES];
    unsigned count;
    bool reads_carry, writes_carry;
    struct text text;
};

/* Its `outer` is NULL unless a stand-in can take the operand as an integer. */
static struct named_register find_plain(struct ptx_instruction *in,
                                        const struct ptx_operand *operand)
{
    unsigned elements;
    struct ptx_register *found =
        operand->kind == PTX_NAME && !operand->is_negated && !operand->is_inverted && !operand->bits
            ? register_find(in, operand->name, &elements)
            : NULL;
    bool is_plain = found && elements == 1 && !found->fits_all && found->bits >= LEAST_BITS &&
                    found->bits <= MOST_BITS;
    return (struct named_register){operand->name, is_plain ? found : NULL};
}

/* Each of these two returns false if there can be no stand-in. */
static bool add_operand(struct ptx_instruction *in, struct call *call, unsigned index)
{
    const struct ptx_operand *operand = &in->line->operands[index];
    text_add(&call->text, index ? ", " : " ");
    if (index && (operand->kind == PTX_INTEGER || operand->kind == PTX_FLOAT ||
                  operand->kind == PTX_DOUBLE)) {
        text_printf(&call->text,
                    operand->kind == PTX_INTEGER ? "%" PRId64
                    : operand->kind == PTX_FLOAT ? "0f%08" PRIx64
                                                 : "0d%016" PRIx64,
                    operand->bits);
        return true;
    }
    struct named_register plain = find_plain(in, operand);
    if (!plain.outer || call->count == MOST_SOURCES)
        return false;
    unsigned number = 0;
    if (index) {
        while (number < call->count && strcmp(call->sources[number].name, plain.name) != 0)
            number++;
        call->count += number == call->count;
        call->sources[number] = plain;
        number += 1 + call->writes_carry;
    } else {
        call->result = plain;
    }
    text_printf(&call->text, "$%u%s%s", number, operand->part ? "." : "", operand->part ?: "");
    return true;
}

static bool plan_call(struct ptx_instruction *in, struct call *call)
{
    const struct ptx_line *line = in->line;
    call->reads_carry = ptx_word_number(PTX_CARRY_READERS, line->name) >= 0;
    call->writes_carry = ptx_has(line, "cc");
    text_add(&call->text, line->name);
    for (unsigned i = 0; i < line->modifier_count; i++)
        text_printf(&call->text, ".%s", line->modifiers[i]);
    for (unsigned i = 0; i < line->operand_count; i++)
        if (!add_operand(in, call, i))
            return false;
    return line->operand_count != 0;
}

static LLVMValueRef add_function(struct unit *unit, const struct call *call)
{
    LLVMTypeRef parameters[MOST_SOURCES + 1], result = int_type(unit, call->result.outer->bits);
    for (unsigned i = 0; i < call->count; i++)
        parameters[i] = int_type(unit, call->sources[i].outer->bits);
    parameters[call->count] = int_type(unit, 1);
    if (call->writes_carry)
        result = LLVMStructTypeInContext(unit->context, TYPES(result, int_type(unit, 1)), false);
    LLVMValueRef function =
        build_function(unit, "", result, parameters, call->count + call->reads_carry);
    build_before(unit, LLVMBuildRet(unit->builder, LLVMGetPoison(result)));
    return function;
}

static struct ptx_register *add_inner(struct map *inner, struct named_register named)
{
    struct ptx_register *own = ALLOCATE(struct ptx_register, 1);
    own->bits = named.outer->bits;
    MAP_PUT(inner, name_as_key(named.name), own);
    return own;
}

/* While the instruction is lowered there, its names stand for the function's own registers. */
static LLVMValueRef define(struct ptx_instruction *in, const struct ptx_opcode *opcode,
                           const struct call *call)
{
    struct unit *unit = in->unit;
    struct statement *statement = in->statement;
    LLVMValueRef function = add_function(unit, call);
    add_inner(&statement->inner, call->result);
    for (unsigned i = 0; i < call->count; i++)
        add_inner(&statement->inner, call->sources[i])->value = LLVMGetParam(function, i);
    statement->inner_carry = (struct ptx_register){
        1, .value = call->reads_carry ? LLVMGetParam(function, call->count) : NULL};
    opcode->lower(in);
    refuse_other_modifiers(in);

    struct ptx_register *target = map_get(&statement->inner, name_as_key(call->result.name));
    LLVMValueRef result = reinterpret(unit, target->value, int_type(unit, target->bits));
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function));
    if (call->writes_carry) {
        result = LLVMBuildInsertValue(in->builder, LLVMGetOperand(end, 0), result, 0, "");
        result = LLVMBuildInsertValue(in->builder, result, statement->inner_carry.value, 1, "");
    }
    LLVMSetOperand(end, 0, result);
    map_free(&statement->inner);
    build_before(unit, statement->call);
    return function;
}

static LLVMValueRef find_or_define(struct ptx_instruction *in, const struct ptx_opcode *opcode,
                                   const struct call *call)
{
    struct text name = {0};
    text_printf(&name, "ptx %s of %u", text_string(&call->text), call->result.outer->bits);
    for (unsigned i = 0; i < call->count; i++)
        text_printf(&name, " %u", call->sources[i].outer->bits);
    require_memory(!name.failed && !call->text.failed);
    LLVMValueRef function = LLVMGetNamedFunction(in->unit->module, name.data);
    if (!function) {
        function = define(in, opcode, call);
        LLVMSetValueName2(function, name.data, name.size);
        LLVMAddTargetDependentFunctionAttr(function, STAND_IN_TEXT, call->text.data);
        LLVMAddTargetDependentFunctionAttr(function, STAND_IN_CHIP, first_chip(in->line));
        add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    }
    in->taken = UINT32_MAX;
    text_free(&name);
    return function;
}

bool lower_by_stand_in(struct ptx_instruction *in, const struct ptx_opcode *opcode,
                       LLVMValueRef guard)
{
    struct statement *statement = in->statement;
    struct call call = {0};
    if (!first_chip(in->line) || !plan_call(in, &call)) {
        text_free(&call.text);
        return false;
    }
    LLVMValueRef function = find_or_define(in, opcode, &call), arguments[MOST_SOURCES + 1];
    text_free(&call.text);
    for (unsigned i = 0; i < call.count; i++)
        arguments[i] = reinterpret(in->unit, register_read(statement, call.sources[i].outer),
                                   LLVMTypeOf(LLVMGetParam(function, i)));
    arguments[call.count] = call.reads_carry ? ptx_read_carry(in) : NULL;
    LLVMValueRef result =
        build_call_to(in->unit, function, arguments, call.count + call.reads_carry);
    statement->guard = guard;
    if (call.writes_carry) {
        ptx_write_carry(in, LLVMBuildExtractValue(in->builder, result, 1, ""));
        result = LLVMBuildExtractValue(in->builder, result, 0, "");
    }
    register_write(statement, call.result.outer, result);
    statement->guard = NULL;
    return true;
}
