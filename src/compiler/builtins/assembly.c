/* Translates inline assembly. The statement's operands are treated as registers, and its
 * instructions are applied to them in order. An arithmetic instruction v_x is the library's
 * __asm_v_x, with __asm_v_x_carry if it writes a mask too; loads, stores and waits are in the
 * tables below. */
#include "compiler/builtins/library.h"

#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct statement {
    struct library *library;
    LLVMValueRef call;
    unsigned outputs, count;
    LLVMTypeRef types[MAX_OPERANDS];
    LLVMValueRef registers[MAX_OPERANDS]; /* $0, $1, ...: outputs first */
    unsigned aliases[MAX_OPERANDS];       /* an input tied to an output is that output */
    LLVMValueRef vcc;                     /* NULL until the statement has written it */
};

struct instruction {
    const char *text; /* the whole line, for errors */
    const char *mnemonic;
    const char *operands[MAX_OPERANDS], *modifiers[MAX_OPERANDS];
    unsigned operand_count, modifier_count;
};

static const struct access_kind {
    const char *prefix;
    enum address_space space;
    bool is_load;
} access_kinds[] = {
    {"flat_load_", SPACE_FLAT, true},   {"flat_store_", SPACE_FLAT, false},
    {"global_load_", SPACE_FLAT, true}, {"global_store_", SPACE_FLAT, false},
    {"ds_read_", SPACE_SHARED, true},   {"ds_write_", SPACE_SHARED, false},
    {"ds_load_", SPACE_SHARED, true},   {"ds_store_", SPACE_SHARED, false},
};

/* What follows one of those prefixes. */
static const struct access {
    const char *name;
    unsigned bits;
    bool is_signed;
} accesses[] = {
    {"byte", 8, false},   {"ubyte", 8, false},    {"sbyte", 8, true},      {"b8", 8, false},
    {"u8", 8, false},     {"i8", 8, true},        {"short", 16, false},    {"ushort", 16, false},
    {"sshort", 16, true}, {"b16", 16, false},     {"u16", 16, false},      {"i16", 16, true},
    {"dword", 32, false}, {"dwordx2", 64, false}, {"dwordx4", 128, false}, {"b32", 32, false},
    {"b64", 64, false},   {"b128", 128, false},
};

/* The parts of a source that SDWA modifiers choose. */
static const struct selection {
    const char *name;
    unsigned shift, bits;
} selections[] = {
    {"BYTE_0", 0, 8},  {"BYTE_1", 8, 8},   {"BYTE_2", 16, 8}, {"BYTE_3", 24, 8},
    {"WORD_0", 0, 16}, {"WORD_1", 16, 16}, {"DWORD", 0, 32},
};

/* Each list holds the starts of words and ends with NULL. */
static const char *const waits[] = {"s_wait", "s_nop", NULL};
static const char *const encodings[] = {"_e32", "_e64", "_sdwa", NULL};
static const char *const cache_modifiers[] = {"glc", "slc", "dlc", "sc0",    "sc1",
                                              "nt",  "th:", "off", "scope:", NULL};
static const char *const source_modifiers[] = {"dst_sel:DWORD",
                                               "dst_unused:", "src0_sel:", "src1_sel:", NULL};

static bool is_listed(const char *const *list, const char *word)
{
    while (*list && !has_prefix(word, *list))
        list++;
    return *list;
}

static _Noreturn void reject(const struct statement *statement, const char *text)
{
    fail_unsupported(statement->library, statement->call, "the inline assembly", text);
}

static void check_modifiers(const struct statement *statement, const struct instruction *in,
                            const char *const *allowed)
{
    for (unsigned i = 0; i < in->modifier_count; i++)
        if (!is_listed(allowed, in->modifiers[i]) || has_prefix(in->modifiers[i], "offset"))
            reject(statement, in->text);
}

static bool is_vcc(const char *word)
{
    return !strcmp(word, "vcc") || !strcmp(word, "vcc_lo");
}

static bool is_operand(const char *word)
{
    return !isalpha((unsigned char)*word) || has_prefix(word, "sext(") || is_vcc(word) ||
           !strcmp(word, "null");
}

/* The register that "$3" or "${3}" names; `rest` is what must follow. */
static unsigned register_number(const struct statement *statement, const struct instruction *in,
                                const char *operand, const char *rest)
{
    if (*operand != '$')
        reject(statement, in->text);
    bool braces = operand[1] == '{';
    char *end;
    unsigned long number = strtoul(operand + 1 + braces, &end, 10);
    if (number >= statement->count || (braces && *end++ != '}') || strcmp(end, rest) != 0)
        reject(statement, in->text);
    return statement->aliases[number];
}

static LLVMValueRef read_operand(const struct statement *statement, const struct instruction *in,
                                 unsigned index)
{
    const char *operand = in->operands[index];
    LLVMContextRef context = statement->library->unit->context;
    if (has_prefix(operand, "sext("))
        return statement->registers[register_number(statement, in, operand + 5, ")")];
    if (*operand == '$')
        return statement->registers[register_number(statement, in, operand, "")];
    if (is_vcc(operand) && statement->vcc)
        return statement->vcc;
    char *end;
    long long integer = strtoll(operand, &end, 0);
    if (!*end)
        return LLVMConstInt(LLVMInt64TypeInContext(context), (uint64_t)integer, false);
    double real = strtod(operand, &end);
    if (*end || strstr(in->mnemonic, "f16"))
        reject(statement, in->text);
    return LLVMConstReal(LLVMFloatTypeInContext(context), real);
}

static void write_result(struct statement *statement, const struct instruction *in, unsigned index,
                         LLVMValueRef value)
{
    const char *operand = in->operands[index];
    if (is_vcc(operand)) {
        statement->vcc = value;
    } else if (strcmp(operand, "null") != 0) {
        unsigned number = register_number(statement, in, operand, "");
        statement->registers[number] =
            reinterpret(statement->library->unit, value, statement->types[number]);
    }
}

static LLVMValueRef extend_to_word(struct unit *unit, LLVMValueRef value, bool is_signed)
{
    if (type_bits(unit, LLVMTypeOf(value)) >= 32)
        return value;
    return LLVMBuildIntCast2(unit->builder, value, int_type(unit, 32), is_signed, "");
}

static LLVMValueRef select_part(struct statement *statement, const struct instruction *in,
                                unsigned index, const char *name)
{
    struct unit *unit = statement->library->unit;
    LLVMTypeRef word = int_type(unit, 32);
    for (size_t i = 0; i < COUNT_OF(selections); i++)
        if (!strcmp(name, selections[i].name)) {
            LLVMValueRef value = reinterpret(unit, read_operand(statement, in, index), word);
            value = LLVMBuildLShr(unit->builder, value,
                                  LLVMConstInt(word, selections[i].shift, false), "");
            value = reinterpret(unit, value, int_type(unit, selections[i].bits));
            return extend_to_word(unit, value, has_prefix(in->operands[index], "sext("));
        }
    reject(statement, in->text);
}

static void run_arithmetic(struct statement *statement, const struct instruction *in)
{
    const char *suffix = strrchr(in->mnemonic, '_');
    size_t length = suffix && is_listed(encodings, suffix) ? (size_t)(suffix - in->mnemonic)
                                                           : strlen(in->mnemonic);
    LLVMValueRef function =
        library_declare(statement->library, "__asm_%.*s", (int)length, in->mnemonic);
    LLVMValueRef carry =
        library_declare(statement->library, "__asm_%.*s_carry", (int)length, in->mnemonic);
    unsigned first = carry ? 2 : 1; /* of the sources */
    if (!function || in->operand_count != first + LLVMCountParams(function))
        reject(statement, in->text);
    check_modifiers(statement, in, source_modifiers);

    LLVMValueRef sources[MAX_OPERANDS];
    for (unsigned i = first; i < in->operand_count; i++)
        sources[i - first] = read_operand(statement, in, i);
    for (unsigned i = 0; i < in->modifier_count; i++) {
        const char *modifier = in->modifiers[i];
        unsigned source = has_prefix(modifier, "src1");
        if (has_prefix(modifier, "src") && first + source < in->operand_count)
            sources[source] = select_part(statement, in, first + source, strchr(modifier, ':') + 1);
    }
    struct unit *unit = statement->library->unit;
    write_result(statement, in, 0, call_with_bits(unit, function, sources));
    if (carry)
        write_result(statement, in, 1, call_with_bits(unit, carry, sources));
}

/* Programs spell out an access to choose how it is cached, which here means volatile. They also do
 * it to move 16 bytes at once, which only an atomic access promises. */
static void build_access(struct statement *statement, const struct instruction *in,
                         const struct access_kind *kind, const struct access *access)
{
    struct unit *unit = statement->library->unit;
    LLVMTypeRef type = int_type(unit, access->bits);
    LLVMValueRef address = reinterpret(unit, read_operand(statement, in, kind->is_load),
                                       LLVMPointerTypeInContext(unit->context, kind->space));
    LLVMValueRef made =
        kind->is_load
            ? LLVMBuildLoad2(unit->builder, type, address, "")
            : LLVMBuildStore(unit->builder, reinterpret(unit, read_operand(statement, in, 1), type),
                             address);
    LLVMSetVolatile(made, true);
    LLVMSetAlignment(made, access->bits / 8);
    if (access->bits > 64)
        LLVMSetOrdering(made, LLVMAtomicOrderingMonotonic);
    if (kind->is_load)
        write_result(statement, in, 0, extend_to_word(unit, made, access->is_signed));
}

static bool run_access(struct statement *statement, const struct instruction *in)
{
    for (size_t k = 0; k < COUNT_OF(access_kinds); k++) {
        const char *size = string_after(in->mnemonic, access_kinds[k].prefix);
        for (size_t i = 0; size && in->operand_count == 2 && i < COUNT_OF(accesses); i++) {
            if (!strcmp(size, accesses[i].name)) {
                check_modifiers(statement, in, cache_modifiers);
                build_access(statement, in, &access_kinds[k], &accesses[i]);
                return true;
            }
        }
    }
    return false;
}

static void run_line(struct statement *statement, const char *text)
{
    static const char separators[] = " \t\r,";
    char *copy = strdup(text), *position;
    struct instruction in = {.text = text, .mnemonic = strtok_r(copy, separators, &position)};
    for (char *word; in.mnemonic && (word = strtok_r(NULL, separators, &position));) {
        if (in.operand_count == MAX_OPERANDS || in.modifier_count == MAX_OPERANDS)
            reject(statement, text);
        if (is_operand(word))
            in.operands[in.operand_count++] = word;
        else
            in.modifiers[in.modifier_count++] = word;
    }
    if (in.mnemonic && !is_listed(waits, in.mnemonic) && !run_access(statement, &in))
        run_arithmetic(statement, &in);
    free(copy);
}

/* Gives each operand its register. Returns whether the statement clobbers memory. */
static bool bind_operands(struct statement *statement)
{
    LLVMValueRef call = statement->call;
    LLVMTypeRef result = LLVMTypeOf(call);
    size_t length;
    const char *original = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    char *constraints = strndup(original, length), *position;
    bool clobbers_memory = strstr(constraints, "~{memory}");
    for (char *c = strtok_r(constraints, ",", &position); c && *c != '~';
         c = strtok_r(NULL, ",", &position)) {
        unsigned number = statement->count++;
        if (number == MAX_OPERANDS || strchr(c, '*'))
            fail_unsupported(statement->library, call, "the assembly constraint", c);
        statement->aliases[number] = number;
        if (*c == '=') {
            statement->outputs++;
            statement->types[number] = LLVMGetTypeKind(result) == LLVMStructTypeKind
                                           ? LLVMStructGetTypeAtIndex(result, number)
                                           : result;
            statement->registers[number] = LLVMConstNull(statement->types[number]);
            continue;
        }
        LLVMValueRef input = LLVMGetOperand(call, number - statement->outputs);
        statement->types[number] = LLVMTypeOf(input);
        if (isdigit((unsigned char)*c))
            number = statement->aliases[number] = (unsigned)strtoul(c, NULL, 10);
        statement->registers[number] =
            reinterpret(statement->library->unit, input, statement->types[number]);
    }
    free(constraints);
    return clobbers_memory;
}

void rewrite_assembly(struct library *library, LLVMValueRef call)
{
    struct statement statement = {.library = library, .call = call};
    LLVMBuilderRef builder = library->unit->builder;
    if (bind_operands(&statement))
        LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");

    size_t length;
    const char *original = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    char *text = strndup(original, length), *position;
    for (char *line = strtok_r(text, "\n", &position); line;
         line = strtok_r(NULL, "\n", &position)) {
        line[strcspn(line, ";#/")] = '\0'; /* each of these starts a comment */
        run_line(&statement, line + strspn(line, " \t"));
    }
    free(text);

    LLVMValueRef result = statement.registers[0];
    if (statement.outputs > 1) {
        result = LLVMGetPoison(LLVMTypeOf(call));
        for (unsigned i = 0; i < statement.outputs; i++)
            result = LLVMBuildInsertValue(builder, result, statement.registers[i], i, "");
    }
    replace_instruction(call, result);
}
