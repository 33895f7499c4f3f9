/* %tid.x and its kin, as the builtins that read them. */
#include "compiler/ptx/statement.h"

#include <string.h>

enum reading { WHOLE, BY_AXIS, LOW_WORD, HIGH_WORD };

static const struct special_register {
    const char *name, *builtin;
    enum reading reading;
} special_registers[] = {
    {"%tid", "tid", BY_AXIS},
    {"%ntid", "ntid", BY_AXIS},
    {"%ctaid", "ctaid", BY_AXIS},
    {"%nctaid", "nctaid", BY_AXIS},
    {"%laneid", "laneid", WHOLE},
    {"%warpid", "warpid", WHOLE},
    {"%nwarpid", "nwarpid", WHOLE},
    {"%smid", "smid", WHOLE},
    {"%lanemask_eq", "lanemask.eq", WHOLE},
    {"%lanemask_lt", "lanemask.lt", WHOLE},
    {"%lanemask_le", "lanemask.le", WHOLE},
    {"%lanemask_gt", "lanemask.gt", WHOLE},
    {"%lanemask_ge", "lanemask.ge", WHOLE},
    {"%clock", "clock", WHOLE},
    {"%clock_hi", "clock64", HIGH_WORD},
    {"%clock64", "clock64", WHOLE},
    {"%globaltimer", "globaltimer", WHOLE},
    {"%globaltimer_lo", "globaltimer", LOW_WORD},
    {"%globaltimer_hi", "globaltimer", HIGH_WORD},
    {"%dynamic_smem_size", "dynamic_smem_size", WHOLE},
};

static const struct special_register *find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(special_registers); i++)
        if (!strcmp(name, special_registers[i].name))
            return &special_registers[i];
    return NULL;
}

bool is_special_register(const char *name)
{
    return find(name) != NULL;
}

LLVMValueRef read_special_register(struct ptx_instruction *in, const struct ptx_operand *operand)
{
    const struct special_register *special = find(operand->name);
    if (special->reading == BY_AXIS) {
        if (!operand->part || ptx_word_number("x y z", operand->part) < 0)
            ptx_refuse(in, "%s needs .x, .y or .z", operand->name);
        return ptx_builtin(in, NONE, "read.ptx.sreg.%s.%s", special->builtin, operand->part);
    }
    if (operand->part)
        ptx_refuse(in, "%s has no .%s", operand->name, operand->part);
    LLVMValueRef value = ptx_builtin(in, NONE, "read.ptx.sreg.%s", special->builtin);
    if (special->reading == HIGH_WORD)
        value = build_by(in->unit, value, LLVMLShr, 32);
    return special->reading == WHOLE ? value : ptx_resize(in, value, 32, false);
}
