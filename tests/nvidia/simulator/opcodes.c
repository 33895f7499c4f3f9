/* Takes an opcode such as ld.volatile.shared.v2.b32 apart. What is not a type, a state space or one
 * of the modifiers here stays in the name, so an unknown modifier makes an unknown opcode. */
#include "ptx.h"

#include <fenv.h>
#include <string.h>

static const struct modifier {
    const char *name;
    uint8_t flags;
    int rounding;
} modifiers[] = {
    {".ftz", FLUSHES, FE_TONEAREST},
    {".sat", SATURATES, FE_TONEAREST},
    {".rn", 0, FE_TONEAREST},
    {".rni", TO_INTEGER, FE_TONEAREST},
    {".rz", 0, FE_TOWARDZERO},
    {".rzi", TO_INTEGER, FE_TOWARDZERO},
    {".rm", 0, FE_DOWNWARD},
    {".rmi", TO_INTEGER, FE_DOWNWARD},
    {".rp", 0, FE_UPWARD},
    {".rpi", TO_INTEGER, FE_UPWARD},
    {".volatile", IS_VOLATILE, FE_TONEAREST},
    {".relaxed", IS_VOLATILE, FE_TONEAREST},
    {".acquire", IS_VOLATILE, FE_TONEAREST},
};

/* Memory is sequentially consistent, estimates are exact, and the operands show a vector's size. */
static const char *const ignored[] = {".release", ".acq_rel", ".sc", ".cta",    ".gpu",
                                      ".gl",      ".sys",     ".nc", ".approx", ".full",
                                      ".uni",     ".v2",      ".v4"};

bool decode_type(struct type *type, const char *word, size_t length)
{
    static const struct {
        const char *name;
        struct type type;
    } types[] = {
#define INTEGERS(bits)                                                                             \
    {".b" #bits, {KIND_UNSIGNED, bits, false}}, {".u" #bits, {KIND_UNSIGNED, bits, false}},        \
    {                                                                                              \
        ".s" #bits,                                                                                \
        {                                                                                          \
            KIND_SIGNED, bits, false                                                               \
        }                                                                                          \
    }
        INTEGERS(32),
        INTEGERS(64),
        INTEGERS(16),
        INTEGERS(8),
        {".pred", {KIND_UNSIGNED, 1, false}},
        {".u16x2", {KIND_UNSIGNED, 16, true}},
        {".s16x2", {KIND_SIGNED, 16, true}},
        {".f32", {KIND_FLOAT, 32, false}},
        {".f64", {KIND_FLOAT, 64, false}},
        {".f16", {KIND_FLOAT, 16, false}},
        {".f16x2", {KIND_FLOAT, 16, true}},
        {".bf16", {KIND_BFLOAT, 16, false}},
        {".bf16x2", {KIND_BFLOAT, 16, true}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (spells(word, length, types[i].name)) {
            *type = types[i].type;
            return true;
        }
    }
    return false;
}

bool decode_space(enum space *space, const char *word, size_t length)
{
    static const struct {
        const char *name;
        enum space space;
    } spaces[] = {{".global", SPACE_GLOBAL},
                  {".shared", SPACE_SHARED},
                  {".local", SPACE_LOCAL},
                  {".param", SPACE_LOCAL},
                  {".const", SPACE_CONSTANT}};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (spells(word, length, spaces[i].name)) {
            *space = spaces[i].space;
            return true;
        }
    }
    return false;
}

static bool decode_modifier(struct instruction *in, const char *word, size_t length)
{
    for (const struct modifier *m = modifiers; m < modifiers + COUNT_OF(modifiers); m++) {
        if (spells(word, length, m->name)) {
            in->flags |= m->flags;
            if (m->rounding != FE_TONEAREST)
                in->rounding = m->rounding;
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        if (spells(word, length, ignored[i]))
            return true;
    return false;
}

static const struct opcode *find_opcode(const char *name, bool is_real)
{
    const struct opcode *tables[] = {is_real ? real_opcodes : integer_opcodes,
                                     access_opcodes,
                                     control_opcodes,
                                     warp_opcodes,
                                     matrix_opcodes,
                                     texture_opcodes};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct opcode *row = tables[i]; row->name; row++)
            if (!strcmp(row->name, name))
                return row;
    return NULL;
}

bool decode_opcode(struct instruction *in, const char *word, size_t length)
{
    char name[length + 1], *name_end = name;
    size_t type_count = 0;
    bool is_real = false;
    enum space space = SPACE_GENERIC;
    in->rounding = FE_TONEAREST;
    for (const char *part = word, *end = word + length, *dot; part < end; part = dot) {
        for (dot = part + 1; dot < end && *dot != '.';)
            dot++;
        size_t size = (size_t)(dot - part);
        if (type_count < MOST_TYPES && decode_type(&in->types[type_count], part, size))
            is_real |= in->types[type_count++].kind >= KIND_FLOAT;
        else if (!decode_space(&space, part, size) && !decode_modifier(in, part, size))
            name_end = mempcpy(name_end, part, size);
    }
    *name_end = '\0';
    in->space = space;
    in->opcode = find_opcode(name, is_real);
    return in->opcode;
}
