#include "compiler/ptx/assembly.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static LLVMTypeRef result_type(LLVMValueRef call, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : type;
}

static void read_constraints(struct assembly *assembly, LLVMValueRef call)
{
    size_t length;
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    char *copy = strndup(text, length), *position;
    require_memory(copy != NULL);
    unsigned results = 0, arguments = 0;
    for (char *c = strtok_r(copy, ",", &position); c; c = strtok_r(NULL, ",", &position)) {
        bool is_in_memory = strchr(c, '*');
        assembly->touches_memory |= is_in_memory || !strcmp(c, "~{memory}");
        if (*c == '~')
            continue;
        struct assembly_operand operand = {.constraint = c[strspn(c, "=&%")],
                                           .same_as = (unsigned)assembly->operands.count};
        if (*c == '=' && !is_in_memory)
            operand.result = result_type(call, results++);
        else
            operand.value = LLVMGetOperand(call, arguments++);
        unsigned long tied = strtoul(c, NULL, 10);
        if (is_in_memory) {
            operand.constraint = 'm';
        } else if (isdigit((unsigned char)*c) && tied < assembly->operands.count) {
            operand.same_as = (unsigned)tied;
            assembly->operands.items[tied].value = operand.value;
        }
        PUSH(&assembly->operands, operand);
    }
    free(copy);
}

static void write_operand(struct text *text, const struct assembly *assembly, unsigned long number)
{
    int64_t constant;
    const struct assembly_operand *operand =
        number < assembly->operands.count ? &assembly->operands.items[number] : NULL;
    if (!operand || !strchr("ni", operand->constraint) || !operand->value ||
        !integer_constant(operand->value, &constant))
        text_printf(text, "%%%lu", number);
    else if (LLVMGetIntTypeWidth(LLVMTypeOf(operand->value)) == 1)
        text_add(text, constant ? "1" : "0");
    else
        text_printf(text, "%" PRId64, constant);
}

/* Takes what follows a $, and returns the rest. Clang reads the register %p1 as operand 1 with the
 * modifier p, which is ${1:p}. */
static const char *write_escape(struct text *text, const struct assembly *assembly, const char *at,
                                unsigned serial)
{
    const char *rest = string_after(at, "{:uid}");
    if (rest) {
        text_printf(text, "%u", serial);
        return rest;
    }
    bool has_braces = *at == '{';
    if (!isdigit((unsigned char)at[has_braces])) {
        text_add(text, "$");
        return at + (*at == '$');
    }
    char *end;
    unsigned long number = strtoul(at + has_braces, &end, 10);
    if (has_braces && *end == ':' && end[1]) {
        text_printf(text, "%%%c%lu", end[1], number);
        end += 2;
    } else {
        write_operand(text, assembly, number);
    }
    return end + (has_braces && *end == '}');
}

struct assembly assembly_read(LLVMValueRef call, unsigned serial)
{
    struct assembly assembly = {0};
    read_constraints(&assembly, call);
    size_t length;
    const char *original = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    char *copy = strndup(original, length);
    require_memory(copy != NULL);
    struct text text = {0};
    for (const char *at = copy; *at;) {
        size_t plain = strcspn(at, "$");
        text_append(&text, at, plain);
        at = at[plain] ? write_escape(&text, &assembly, at + plain + 1, serial) : at + plain;
    }
    free(copy);
    require_memory(!text.failed);
    assembly.syntax = ptx_parse(text_string(&text));
    return assembly;
}

int assembly_operand_number(const struct assembly *assembly, const char *name)
{
    if (name[0] != '%' || !isdigit((unsigned char)name[1]))
        return -1;
    char *end;
    unsigned long number = strtoul(name + 1, &end, 10);
    return !*end && number < assembly->operands.count
               ? (int)assembly->operands.items[number].same_as
               : -1;
}
