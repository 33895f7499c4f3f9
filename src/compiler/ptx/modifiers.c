#include "compiler/ptx/instruction.h"

#include <string.h>

bool ptx_has(const struct ptx_line *line, const char *set)
{
    for (unsigned i = 0; i < line->modifier_count; i++)
        if (ptx_word_number(set, line->modifiers[i]) >= 0)
            return true;
    return false;
}

/* Returns NULL if there is none. */
static const char *take_modifier(struct ptx_instruction *in, const char *set)
{
    for (unsigned i = 0; i < in->line->modifier_count; i++) {
        if (!(in->taken >> i & 1) && ptx_word_number(set, in->line->modifiers[i]) >= 0) {
            in->taken |= 1U << i;
            return in->line->modifiers[i];
        }
    }
    return NULL;
}

static const char *need_modifier(struct ptx_instruction *in, const char *set)
{
    const char *modifier = take_modifier(in, set);
    if (!modifier)
        ptx_refuse(in, "it is supported only with one of the modifiers %s", set);
    return modifier;
}

int ptx_take_choice(struct ptx_instruction *in, const char *set)
{
    const char *modifier = take_modifier(in, set);
    return modifier ? ptx_word_number(set, modifier) : PTX_ABSENT;
}

int ptx_need_choice(struct ptx_instruction *in, const char *set)
{
    return ptx_word_number(set, need_modifier(in, set));
}

bool ptx_take(struct ptx_instruction *in, const char *set)
{
    return take_modifier(in, set) != NULL;
}

static LLVMTypeRef real_type(const struct unit *unit, const char *name, unsigned bits)
{
    if (*name == 'b')
        return LLVMBFloatTypeInContext(unit->context);
    return bits == 16   ? LLVMHalfTypeInContext(unit->context)
           : bits == 32 ? LLVMFloatTypeInContext(unit->context)
                        : LLVMDoubleTypeInContext(unit->context);
}

struct ptx_type ptx_type_named(const struct unit *unit, const char *name)
{
    if (!strcmp(name, "pred"))
        return (struct ptx_type){name, PTX_BITS, 1, int_type(unit, 1)};
    struct ptx_type type = {.name = name};
    char *rest;
    type.bits = (unsigned)strtoul(name + strspn(name, "bfsu"), &rest, 10);
    type.class = strchr(name, 'f') ? PTX_REAL
                 : *name == 's'    ? PTX_SIGNED
                 : *name == 'u'    ? PTX_UNSIGNED
                                   : PTX_BITS;
    type.llvm =
        type.class == PTX_REAL ? real_type(unit, name, type.bits) : int_type(unit, type.bits);
    if (!strcmp(rest, "x2")) {
        type.bits *= 2;
        type.llvm = LLVMVectorType(type.llvm, 2);
    }
    return type;
}

struct ptx_type ptx_take_type(struct ptx_instruction *in, const char *set)
{
    return ptx_type_named(in->unit, need_modifier(in, set));
}

enum address_space ptx_take_space(struct ptx_instruction *in)
{
    static const enum address_space spaces[] = {SPACE_GLOBAL, SPACE_SHARED, SPACE_SHARED,
                                                SPACE_CONSTANT, SPACE_PRIVATE};
    int choice = ptx_take_choice(in, "global shared shared::cta const local");
    return choice == PTX_ABSENT ? SPACE_FLAT : spaces[choice];
}

unsigned ptx_take_vector(struct ptx_instruction *in)
{
    int choice = ptx_take_choice(in, "v2 v4 v8");
    return choice == PTX_ABSENT ? 1 : 2U << choice;
}

LLVMIntPredicate ptx_take_relation(struct ptx_instruction *in, bool is_signed)
{
    static const LLVMIntPredicate relations[2][10] = {
        {LLVMIntEQ, LLVMIntNE, LLVMIntULT, LLVMIntULE, LLVMIntUGT, LLVMIntUGE, LLVMIntULT,
         LLVMIntULE, LLVMIntUGT, LLVMIntUGE},
        {LLVMIntEQ, LLVMIntNE, LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, LLVMIntULT,
         LLVMIntULE, LLVMIntUGT, LLVMIntUGE}};
    return relations[is_signed][ptx_need_choice(in, "eq ne lt le gt ge lo ls hi hs")];
}
