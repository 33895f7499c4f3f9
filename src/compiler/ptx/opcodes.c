#include "compiler/ptx/instruction.h"

#include <string.h>

static const struct ptx_opcode *const families[] = {
    ptx_reals, /* before the integers, which have opcodes of the same names */
    ptx_integers, ptx_bits,    ptx_comparisons, ptx_conversions, ptx_moves,
    ptx_accesses, ptx_threads, ptx_video,       ptx_tensors,
};

static bool is_for(const struct ptx_opcode *opcode, const struct ptx_line *line)
{
    return !strcmp(opcode->name, line->name) &&
           (!opcode->only_with || ptx_has(line, opcode->only_with));
}

const struct ptx_opcode *ptx_find_opcode(const struct ptx_line *line)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const struct ptx_opcode *opcode = families[i]; opcode->name; opcode++)
            if (is_for(opcode, line))
                return opcode;
    return NULL;
}
