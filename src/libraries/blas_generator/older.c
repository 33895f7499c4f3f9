/* The routines of cublas.h, each an inline function that calls its _v2 form. */
#include "libraries/blas_generator/form.h"

struct wrapper {
    struct text parameters, arguments; /* each item follows a comma */
    const char *result;
};

static void add_mode(struct wrapper *out, struct form form, const struct parameter *parameter)
{
    static const char *const letters[MODE_COUNT] = {"ntc", "ntc", "lu", "lr", "nu"};
    text_printf(&out->parameters, ", char %s", parameter->name);
    text_printf(&out->arguments, ", (%s)__cublas_mode(%s, \"%s\")",
                mode_type(form, parameter->index), parameter->name, letters[parameter->index]);
}

static void add_operand(struct wrapper *out, struct form form, const struct parameter *parameter)
{
    const char *name = parameter->name, *type = element_type(form, parameter);
    bool is_value = parameter->kind == OPERAND_SCALAR ||
                    (form.id == ROTG && is_complex(form.type) && parameter->index == SLOT_B);
    bool is_read_only = !is_written(parameter) && form.id != TRMM;
    if (parameter->kind == OPERAND_RESULT) {
        out->result = type;
    } else if (form.id == TRMM && parameter->index == SLOT_D) { /* it works in place */
        name = "B";
    } else if (is_value) {
        text_printf(&out->parameters, ", %s %s", type, name);
    } else {
        is_read_only |= form.id == TRMM && parameter->index == SLOT_A;
        text_printf(&out->parameters, ", %s%s *%s", is_read_only ? "const " : "", type, name);
        if (has_step(parameter))
            text_printf(&out->parameters, ", int step%s", name);
    }
    text_printf(&out->arguments, ", %s%s", is_value || parameter->kind == OPERAND_RESULT ? "&" : "",
                name);
    if (has_step(parameter))
        text_printf(&out->arguments, ", step%s", name);
}

void add_older_routine(struct text *out, struct form form, const struct signature *signature)
{
    (void)signature;
    if (!form.is_v2 || form.is_64)
        return;
    struct wrapper wrapper = {0};
    FOR_PARAMETERS (parameter, &routines[form.id]) {
        if (parameter->kind == PARAMETER_MODE) {
            add_mode(&wrapper, form, parameter);
        } else if (parameter->kind == PARAMETER_SIZE) {
            text_printf(&wrapper.parameters, ", int %s", parameter->name);
            text_printf(&wrapper.arguments, ", %s", parameter->name);
        } else if (is_operand(parameter) && !parameter->is_rocblas_ex) {
            add_operand(&wrapper, form, parameter);
        }
    }
    struct form plain = form;
    plain.is_v2 = false;
    text_printf(out, "static inline %s ", wrapper.result ?: "void");
    add_name(out, plain);
    text_printf(out, "(%s)\n{\n", wrapper.parameters.size ? wrapper.parameters.data + 2 : "");
    if (wrapper.result)
        text_printf(out, "    %s result;\n    __builtin_memset(&result, 0, sizeof result);\n",
                    wrapper.result);
    text_add(out, "    __cublas_keep(");
    add_name(out, form);
    text_printf(out, "(__rosehip_cublas_handle()%s));\n%s}\n", text_string(&wrapper.arguments),
                wrapper.result ? "    return result;\n" : "");
    out->failed |= wrapper.parameters.failed || wrapper.arguments.failed;
    text_free(&wrapper.parameters);
    text_free(&wrapper.arguments);
}
