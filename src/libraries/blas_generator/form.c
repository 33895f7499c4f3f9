#include "libraries/blas_generator/form.h"

#include <ctype.h>

const char *const face_names[FACE_COUNT] = {"hipblas", "rocblas", "cublas"};

static const struct spelling {
    const char *handle, *integer, *stride;
    const char *modes[MODE_COUNT];
    const char *elements[ELEMENT_COUNT];
    const char *batchings[BATCHING_COUNT], *ex;
} spellings[] = {
    [FACE_HIPBLAS] = {"hipblasHandle_t",
                      "int",
                      "hipblasStride",
                      {"hipblasOperation_t", "hipblasOperation_t", "hipblasFillMode_t",
                       "hipblasSideMode_t", "hipblasDiagType_t"},
                      {"float", "double", "hipblasComplex", "hipblasDoubleComplex", "hipblasHalf",
                       "hipblasBfloat16", [ELEMENT_INT32] = "int", "int64_t"},
                      {"", "Batched", "StridedBatched"},
                      "Ex"},
    [FACE_ROCBLAS] = {"rocblas_handle",
                      "rocblas_int",
                      "rocblas_stride",
                      {"rocblas_operation", "rocblas_operation", "rocblas_fill", "rocblas_side",
                       "rocblas_diagonal"},
                      {"float", "double", "rocblas_float_complex", "rocblas_double_complex",
                       "rocblas_half", "rocblas_bfloat16", [ELEMENT_INT32] = "rocblas_int",
                       "int64_t"},
                      {"", "_batched", "_strided_batched"},
                      "_ex"},
    [FACE_CUBLAS] = {"cublasHandle_t",
                     "int",
                     "long long",
                     {"cublasOperation_t", "cublasOperation_t", "cublasFillMode_t",
                      "cublasSideMode_t", "cublasDiagType_t"},
                     {"float", "double", "cuComplex", "cuDoubleComplex", "__cublas_half",
                      [ELEMENT_INT32] = "int", "int64_t"},
                     {"", "Batched", "StridedBatched"},
                     "Ex"},
};

void add_name(struct text *out, struct form form)
{
    const struct routine *routine = &routines[form.id];
    const struct spelling *spelling = &spellings[form.face];
    text_printf(out, "%s%s", face_names[form.face], form.face == FACE_ROCBLAS ? "_" : "");
    size_t start = out->size;
    text_printf(
        out, "%s%s%s%s%s%s%s", form.is_ex ? ex_prefix(form.id) : routine->prefixes[form.type],
        form.is_ex ? routine->name : routine_name(routine, form.type),
        spelling->batchings[form.batching], form.is_ex ? spelling->ex : "",
        form.with_flags ? "WithFlags" : "", form.is_v2 ? "_v2" : "", form.is_64 ? "_64" : "");
    if (form.face != FACE_ROCBLAS && !out->failed)
        out->data[start] = (char)toupper(out->data[start]);
}

/* ---- Types ---- */

static const char *integer_type(struct form form)
{
    return form.is_64 ? "int64_t" : spellings[form.face].integer;
}

static const char *stride_type(struct form form)
{
    bool is_hipblas_gemm = form.face == FACE_HIPBLAS && form.id == GEMM && !form.is_ex;
    return is_hipblas_gemm ? "long long" : spellings[form.face].stride;
}

const char *mode_type(struct form form, enum mode mode)
{
    return spellings[form.face].modes[mode];
}

const char *element_type(struct form form, const struct parameter *parameter)
{
    enum element type = parameter_type(parameter, form.type, form.is_64);
    if (form.is_ex && parameter->type_rule != TYPE_INDEX)
        return "void";
    if (form.face == FACE_HIPBLAS && form.is_v2 && is_complex(type))
        return type == ELEMENT_FLOAT_COMPLEX ? "hipComplex" : "hipDoubleComplex";
    return spellings[form.face].elements[type];
}

static const char *type_enum(struct form form)
{
    if (form.face == FACE_ROCBLAS)
        return "rocblas_datatype";
    if (form.face == FACE_CUBLAS)
        return "cudaDataType";
    return form.is_v2 ? "hipDataType" : "hipblasDatatype_t";
}

static const char *type_reader(struct form form)
{
    if (form.face == FACE_CUBLAS)
        return "element_of_cuda";
    return form.is_v2 ? "element_of_hip" : "element_of_rocblas";
}

static bool is_const(struct form form, const struct parameter *parameter)
{
    if (form.face == FACE_HIPBLAS &&
        (parameter->lacks_const || (form.is_ex && form.id == TRSM && has_step(parameter))))
        return false;
    bool has_d = form.face == FACE_ROCBLAS && form.is_ex && form.id == GEMM;
    return !is_written(parameter) || (has_d && parameter->index == SLOT_C);
}

/* What stands before and after the name of an operand's pointer. The exceptions are hipBLAS's. */
static const char *declarator(struct form form, const struct parameter *parameter)
{
    bool is_hipblas = form.face == FACE_HIPBLAS;
    if (form.batching != BATCH_OF_POINTERS || !has_pointer_array(parameter))
        return "*";
    if (form.is_ex && form.face != FACE_CUBLAS)
        return is_hipblas && form.id == GEMM ? "**" : "*";
    return is_hipblas && form.id == TRTRI && is_written(parameter) ? "**" : "*const *";
}

/* ---- Parameters ---- */

static void add_operand(struct signature *out, struct form form, const struct parameter *parameter)
{
    const char *name = parameter->name;
    text_printf(&out->parameters, ", %s%s %s%s", is_const(form, parameter) ? "const " : "",
                element_type(form, parameter), declarator(form, parameter), name);
    text_printf(&out->fields, ", .operands[%u] = {.data = (void *)%s", parameter->index, name);
    if (form.is_ex && parameter->has_type) {
        text_printf(&out->parameters, ", %s %sType", type_enum(form), name);
        text_printf(&out->fields, ", .type = %s(%sType)", type_reader(form), name);
    }
    if (has_step(parameter)) {
        const char *step = parameter->kind == OPERAND_VECTOR ? "inc" : "ld";
        text_printf(&out->parameters, ", %s %s%s", integer_type(form), step, name);
        text_printf(&out->fields, ", .step = %s%s", step, name);
    }
    if (has_stride(parameter) && form.batching == BATCH_STRIDED) {
        text_printf(&out->parameters, ", %s stride_%s", stride_type(form), name);
        text_printf(&out->fields, ", .stride = stride_%s", name);
    }
    text_add(&out->fields, "}");
    if (parameter->is_rocblas_ex)
        text_add(&out->fields, ", .has_own_output = true");
}

static void add_ex_parameter(struct signature *out, struct form form, enum parameter_kind kind)
{
    if (kind == PARAMETER_COMPUTE_TYPE && form.face == FACE_CUBLAS && form.id == GEMM) {
        text_add(&out->parameters, ", cublasComputeType_t computeType");
        text_add(&out->fields, ", COMPUTED_IN(computeType, CType)");
    } else if (kind == PARAMETER_COMPUTE_TYPE && form.is_v2 && form.id == GEMM) {
        text_add(&out->parameters, ", hipblasComputeType_t computeType");
        text_add(&out->fields, ", .type = element_of_compute_type(computeType, AType)");
    } else if (kind == PARAMETER_COMPUTE_TYPE) {
        text_printf(&out->parameters, ", %s computeType", type_enum(form));
        text_printf(&out->fields, ", .type = %s(computeType)", type_reader(form));
    } else if (kind == PARAMETER_INVERSE) {
        text_printf(&out->parameters, ", const void *invA, %s invASize", integer_type(form));
        if (form.batching == BATCH_STRIDED)
            text_printf(&out->parameters, ", %s stride_invA", stride_type(form));
    } else if (form.face == FACE_ROCBLAS) {
        text_add(&out->parameters, ", rocblas_gemm_algo algo, int32_t solution, uint32_t flags");
    } else if (form.face == FACE_CUBLAS) {
        text_add(&out->parameters, ", cublasGemmAlgo_t algo");
    } else {
        text_printf(&out->parameters, ", hipblasGemmAlgo_t algo%s",
                    form.with_flags ? ", hipblasGemmFlags_t flags" : "");
        text_add(&out->fields, ", .has_bad_algorithm = algo != HIPBLAS_GEMM_DEFAULT");
    }
}

static void add_parameter(struct signature *out, struct form form,
                          const struct parameter *parameter)
{
    const char *name = parameter->name;
    switch (parameter->kind) {
    case PARAMETER_MODE:
        text_printf(&out->parameters, ", %s %s", mode_type(form, parameter->index), name);
        text_printf(&out->fields, ", .modes[%u] = (int)%s", parameter->index, name);
        break;
    case PARAMETER_SIZE:
        text_printf(&out->parameters, ", %s %s", integer_type(form), name);
        text_printf(&out->fields, ", .sizes[%u] = %s", parameter->index, name);
        break;
    case PARAMETER_BATCH_COUNT:
        if (form.batching == BATCH_NONE)
            break;
        text_printf(&out->parameters, ", %s %s", integer_type(form), name);
        text_printf(&out->fields, ", .batching = %d, .batch_count = %s", form.batching, name);
        break;
    case PARAMETER_BLAME:
        text_printf(&out->parameters, ", int *%s", name);
        out->has_blame = true;
        break;
    case PARAMETER_COMPUTE_TYPE:
    case PARAMETER_ALGORITHM:
    case PARAMETER_INVERSE:
        if (form.is_ex)
            add_ex_parameter(out, form, parameter->kind);
        break;
    default:
        if (!parameter->is_rocblas_ex || (form.is_ex && form.face == FACE_ROCBLAS))
            add_operand(out, form, parameter);
    }
}

static bool has_compute_type(const struct routine *routine)
{
    FOR_PARAMETERS (parameter, routine)
        if (parameter->kind == PARAMETER_COMPUTE_TYPE)
            return true;
    return false;
}

struct signature signature_of(struct form form)
{
    struct signature signature = {0};
    text_printf(&signature.parameters, "%s handle", spellings[form.face].handle);
    text_printf(&signature.fields, ".name = __func__, .id = %d, .is_64 = %d", form.id, form.is_64);
    if (form.is_ex)
        text_add(&signature.fields, ", .is_ex = true");
    else
        text_printf(&signature.fields, ", .type = %d", form.type);
    if (form.is_ex && !has_compute_type(&routines[form.id]))
        text_printf(&signature.fields, ", .type = %s(xType)", type_reader(form));
    FOR_PARAMETERS (parameter, &routines[form.id])
        add_parameter(&signature, form, parameter);
    return signature;
}

void signature_free(struct signature *signature)
{
    text_free(&signature->parameters);
    text_free(&signature->fields);
}
