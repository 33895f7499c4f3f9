/* Writes one file to standard output: generate hipblas|rocblas|cublas routines|names|older|c. The
 * faces have 3,400 entry points between them, which differ only in what the table of routines says.
 */
#include "libraries/blas_generator/form.h"

#include <stdio.h>
#include <string.h>

static const char *status_type(struct form form)
{
    static const char *const types[FACE_COUNT] = {"hipblasStatus_t", "rocblas_status",
                                                  "cublasStatus_t"};
    return types[form.face];
}

static struct form first_version_of(struct form form)
{
    form.is_v2 = false;
    return form;
}

static void declare(struct text *out, struct form form, const struct signature *signature)
{
    text_printf(out, "%s ", status_type(form));
    add_name(out, form);
    text_printf(out, "(%s)", text_string(&signature->parameters));
}

static void add_plain_name(struct text *out, struct form form, const struct signature *signature)
{
    (void)signature;
    if (!form.is_v2)
        return;
    text_add(out, "#define ");
    add_name(out, first_version_of(form));
    text_add(out, " ");
    add_name(out, form);
    text_add(out, "\n");
}

static void add_declaration(struct text *out, struct form form, const struct signature *signature)
{
    declare(out, form, signature);
    text_add(out, ";\n");
    if (!form.is_v2 || form.face != FACE_HIPBLAS)
        return;
    text_add(out, "#ifdef HIPBLAS_V2\n");
    add_plain_name(out, form, signature);
    text_add(out, "#endif\n");
}

static void add_definition(struct text *out, struct form form, const struct signature *signature)
{
    declare(out, form, signature);
    const char *fields = text_string(&signature->fields);
    if (form.face == FACE_HIPBLAS && form.is_v2 && !form.is_ex) {
        text_add(out, " __attribute__((alias(\"");
        add_name(out, first_version_of(form));
        text_add(out, "\")));\n");
    } else if (form.face != FACE_ROCBLAS) {
        text_printf(out, "\n{\n    return %s_enter(handle, &(struct call){%s}, %s);\n}\n",
                    face_names[form.face], fields, signature->has_blame ? "info" : "NULL");
    } else {
        text_printf(out, "\n{\n    return blas_enter(handle, &(struct call){%s}).status;\n}\n",
                    fields);
    }
}

static bool cublas_has_batching(struct form form)
{
    if (routines[form.id].level == LEVEL_LAPACK)
        return form.batching == BATCH_OF_POINTERS;
    if (form.id == TRSM)
        return form.batching != BATCH_STRIDED;
    return form.batching == BATCH_NONE || form.id == GEMM || form.id == GEMV;
}

static bool cublas_has_types(struct form form)
{
    const struct routine *routine = &routines[form.id];
    if (form.is_ex)
        return (routine->mixes || routine->cublas_mixes) && form.id != TRSM;
    if (!routine->prefixes[form.type] || (form.id == SPR && is_complex(form.type)))
        return false;
    return is_engine_element(form.type) || form.id == GEMM;
}

static bool exists_in_cublas(struct form form)
{
    const struct routine *routine = &routines[form.id];
    if (form.id == GEMMT || form.id == TRTRI || form.with_flags)
        return false;
    if (form.is_64 && ((routine->forms & NO_64) || form.id == ROTG || form.id == ROTMG))
        return false;
    bool is_extension = form.is_ex || form.batching != BATCH_NONE || form.type == ELEMENT_HALF ||
                        form.id == GEAM || form.id == DGMM || form.id == SYRKX || form.id == HERKX;
    return form.is_v2 == !is_extension && cublas_has_types(form) && cublas_has_batching(form);
}

static bool exists(struct form form)
{
    const struct routine *routine = &routines[form.id];
    bool is_hipblas = form.face == FACE_HIPBLAS;
    if (form.face == FACE_CUBLAS)
        return exists_in_cublas(form);
    if (routine->forms & ONLY_CUBLAS)
        return false;
    if (form.is_ex ? !routine->mixes : !routine->prefixes[form.type])
        return false;
    if (is_hipblas ? routine->forms & ONLY_ROCBLAS : routine->level == LEVEL_LAPACK)
        return false;
    if (form.is_64 && (routine->forms & (form.is_ex ? NO_64_EX : NO_64)))
        return false;
    if ((routine->forms & ONLY_BATCHED) && form.batching != BATCH_OF_POINTERS)
        return false;
    if (form.with_flags && !(is_hipblas && form.is_ex && form.id == GEMM))
        return false;
    return !form.is_v2 || (is_hipblas && (form.is_ex || is_complex(form.type)));
}

typedef void writer(struct text *out, struct form form, const struct signature *signature);

/* A _v2 form follows the one that it stands in for. */
static void add_variants(struct text *out, struct form form, writer *write)
{
    enum { V2 = 1, WIDE = 2, WITH_FLAGS = 4, VARIANTS = 8 };
    for (form.batching = 0; form.batching < BATCHING_COUNT; form.batching++) {
        for (unsigned variant = 0; variant < VARIANTS; variant++) {
            form.is_v2 = variant & V2;
            form.is_64 = variant & WIDE;
            form.with_flags = variant & WITH_FLAGS;
            if (!exists(form))
                continue;
            struct signature signature = signature_of(form);
            write(out, form, &signature);
            out->failed |= signature.parameters.failed || signature.fields.failed;
            signature_free(&signature);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: generate hipblas|rocblas|cublas routines|names|older|c\n", stderr);
        return 2;
    }
    const char *library = argv[1];
    enum face face = FACE_COUNT - 1;
    while (face > 0 && strcmp(library, face_names[face]) != 0)
        face--;
    bool is_header = strcmp(argv[2], "c") != 0;
    writer *write = is_header ? add_declaration : add_definition;
    if (strcmp(argv[2], "names") == 0)
        write = add_plain_name;
    if (strcmp(argv[2], "older") == 0)
        write = add_older_routine;
    struct text out = {0};
    text_printf(&out, "/* Part of %s.h, generated from Rosehip's table of routines. */\n", library);
    if (!is_header && face == FACE_CUBLAS)
        text_add(&out, "#include \"libraries/cublas/face.h\"\n");
    else if (!is_header)
        text_printf(&out, "#include \"libraries/blas/enter.h\"\n#include <%s/%s.h>\n", library,
                    library);
    for (enum routine_id id = 0; id < ROUTINE_COUNT; id++) {
        for (enum element type = 0; type < (enum element)NAMED_ELEMENTS; type++)
            add_variants(&out, (struct form){face, id, .type = type}, write);
        add_variants(&out, (struct form){face, id, .is_ex = true}, write);
    }
    bool is_written = !out.failed && fputs(text_string(&out), stdout) >= 0 && fflush(stdout) == 0;
    text_free(&out);
    return !is_written;
}
