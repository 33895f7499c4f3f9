#include "libraries/blas/lt/descriptors.h"

#include <string.h>

/* A list of them ends with one of no size. */
struct attribute {
    int name;
    size_t offset, size;
};

struct descriptor_kind {
    struct object_kind object;
    const struct attribute *attributes;
    hipblasStatus_t if_missing; /* what its attributes' functions say of a bad handle */
};

#define MEMBER(type, member) offsetof(struct type, member), sizeof((struct type *)0)->member

static const struct attribute layout_attributes[] = {
    {HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, MEMBER(layout, batch_count)},
    {HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, MEMBER(layout, stride)},
    {HIPBLASLT_MATRIX_LAYOUT_TYPE, MEMBER(layout, type)},
    {HIPBLASLT_MATRIX_LAYOUT_ORDER, MEMBER(layout, order)},
    {HIPBLASLT_MATRIX_LAYOUT_ROWS, MEMBER(layout, rows)},
    {HIPBLASLT_MATRIX_LAYOUT_COLS, MEMBER(layout, columns)},
    {HIPBLASLT_MATRIX_LAYOUT_LD, MEMBER(layout, step)},
    {0},
};

static const struct attribute product_attributes[] = {
    {HIPBLASLT_MATMUL_DESC_TRANSA, MEMBER(operation, trans_a)},
    {HIPBLASLT_MATMUL_DESC_TRANSB, MEMBER(operation, trans_b)},
    {HIPBLASLT_MATMUL_DESC_EPILOGUE, MEMBER(operation, epilogue)},
    {HIPBLASLT_MATMUL_DESC_BIAS_POINTER, MEMBER(operation, bias)},
    {HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, MEMBER(operation, bias_type)},
    {HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER, MEMBER(operation, scales[SCALED_A])},
    {HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER, MEMBER(operation, scales[SCALED_B])},
    {HIPBLASLT_MATMUL_DESC_C_SCALE_POINTER, MEMBER(operation, scales[SCALED_C])},
    {HIPBLASLT_MATMUL_DESC_D_SCALE_POINTER, MEMBER(operation, scales[SCALED_D])},
    {HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, MEMBER(operation, scales[SCALED_AUX])},
    {HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, MEMBER(operation, aux)},
    {HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, MEMBER(operation, aux_step)},
    {HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, MEMBER(operation, aux_stride)},
    {HIPBLASLT_MATMUL_DESC_POINTER_MODE, MEMBER(operation, pointer_mode)},
    {HIPBLASLT_MATMUL_DESC_AMAX_D_POINTER, MEMBER(operation, amax)},
    {HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_A_EXT, MEMBER(operation, input_types[0])},
    {HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_B_EXT, MEMBER(operation, input_types[1])},
    {HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER_VEC_EXT, MEMBER(operation, scales[SCALED_A])},
    {HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER_VEC_EXT, MEMBER(operation, scales[SCALED_B])},
    {0},
};

static const struct attribute preference_attributes[] = {
    {HIPBLASLT_MATMUL_PREF_SEARCH_MODE, MEMBER(preference, search_mode)},
    {HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, MEMBER(preference, most_workspace)},
    {0},
};

static const struct attribute transform_attributes[] = {
    {HIPBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, MEMBER(operation, scale_type)},
    {HIPBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, MEMBER(operation, pointer_mode)},
    {HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, MEMBER(operation, trans_a)},
    {HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, MEMBER(operation, trans_b)},
    {0},
};

static const struct descriptor_kind layout_kind = {
    {.size = sizeof(struct layout)}, layout_attributes, HIPBLAS_STATUS_NOT_INITIALIZED};
static const struct descriptor_kind product_kind = {
    {.size = sizeof(struct operation)}, product_attributes, HIPBLAS_STATUS_NOT_INITIALIZED};
static const struct descriptor_kind preference_kind = {
    {.size = sizeof(struct preference)}, preference_attributes, HIPBLAS_STATUS_INVALID_VALUE};
static const struct descriptor_kind transform_kind = {
    {.size = sizeof(struct operation)}, transform_attributes, HIPBLAS_STATUS_INVALID_VALUE};

/* ---- Attributes ---- */

static const struct attribute *attribute_named(const struct descriptor_kind *kind, int name)
{
    for (const struct attribute *attribute = kind->attributes; attribute->size; attribute++)
        if (attribute->name == name)
            return attribute;
    return NULL;
}

/* Which of its two attributes set a scale says whether it is a vector. */
static void note_kind_of_scale(struct operation *product, int name)
{
    switch (name) {
    case HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER: product->scales_rows = false; break;
    case HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER: product->scales_columns = false; break;
    case HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER_VEC_EXT: product->scales_rows = true; break;
    case HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER_VEC_EXT: product->scales_columns = true; break;
    default: break;
    }
}

static hipblasStatus_t set_attribute(const struct descriptor_kind *kind, const void *handle,
                                     int name, const void *value, size_t size)
{
    void *object = object_find(&kind->object, handle);
    const struct attribute *attribute = attribute_named(kind, name);
    if (!object)
        return kind->if_missing;
    if (!attribute || !value || size < attribute->size)
        return HIPBLAS_STATUS_INVALID_VALUE;
    memcpy((char *)object + attribute->offset, value, attribute->size);
    if (kind == &product_kind)
        note_kind_of_scale(object, name);
    return HIPBLAS_STATUS_SUCCESS;
}

/* It tells the attribute's size even if there is no room for its value. */
static hipblasStatus_t get_attribute(const struct descriptor_kind *kind, const void *handle,
                                     int name, void *out_value, size_t size, size_t *out_size)
{
    const char *object = object_find(&kind->object, handle);
    const struct attribute *attribute = attribute_named(kind, name);
    if (!object)
        return kind->if_missing;
    if (!attribute || (size && !out_value))
        return HIPBLAS_STATUS_INVALID_VALUE;
    if (out_size)
        *out_size = attribute->size;
    if (size < attribute->size)
        return HIPBLAS_STATUS_INVALID_VALUE;
    memcpy(out_value, object + attribute->offset, attribute->size);
    return HIPBLAS_STATUS_SUCCESS;
}

#define DEFINE_DESCRIPTOR(name, Attribute, type, short_name)                                       \
    const struct type *short_name##_find(name##_t handle)                                          \
    {                                                                                              \
        return object_find(&short_name##_kind.object, handle);                                     \
    }                                                                                              \
                                                                                                   \
    hipblasStatus_t name##Destroy(name##_t handle)                                                 \
    {                                                                                              \
        return object_close(&short_name##_kind.object, handle) ? HIPBLAS_STATUS_SUCCESS            \
                                                               : HIPBLAS_STATUS_INVALID_VALUE;     \
    }                                                                                              \
                                                                                                   \
    hipblasStatus_t name##SetAttribute(name##_t handle, Attribute attribute, const void *value,    \
                                       size_t size)                                                \
    {                                                                                              \
        return set_attribute(&short_name##_kind, handle, (int)attribute, value, size);             \
    }                                                                                              \
                                                                                                   \
    hipblasStatus_t name##GetAttribute(name##_t handle, Attribute attribute, void *out_value,      \
                                       size_t size, size_t *out_size)                              \
    {                                                                                              \
        return get_attribute(&short_name##_kind, handle, (int)attribute, out_value, size,          \
                             out_size);                                                            \
    }

DEFINE_DESCRIPTOR(hipblasLtMatrixLayout, hipblasLtMatrixLayoutAttribute_t, layout, layout)
DEFINE_DESCRIPTOR(hipblasLtMatmulDesc, hipblasLtMatmulDescAttributes_t, operation, product)
DEFINE_DESCRIPTOR(hipblasLtMatmulPreference, hipblasLtMatmulPreferenceAttributes_t, preference,
                  preference)
DEFINE_DESCRIPTOR(hipblasLtMatrixTransformDesc, hipblasLtMatrixTransformDescAttributes_t, operation,
                  transform)

/* ---- Making them ---- */

/* `contents` is a whole descriptor but for its object. `out_handle` points to a handle. */
static hipblasStatus_t create(const struct descriptor_kind *kind, const void *contents,
                              void *out_handle)
{
    if (!out_handle)
        return HIPBLAS_STATUS_INVALID_VALUE;
    struct object *object = object_open(&kind->object);
    if (!object)
        return HIPBLAS_STATUS_ALLOC_FAILED;
    memcpy(object + 1, (const struct object *)contents + 1, kind->object.size - sizeof *object);
    memcpy(out_handle, (const void *)&object->handle, sizeof object->handle);
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtMatrixLayoutCreate(hipblasLtMatrixLayout_t *out_layout, hipDataType type,
                                            uint64_t rows, uint64_t columns, int64_t ld)
{
    struct layout layout = {.type = type,
                            .rows = (int64_t)rows,
                            .columns = (int64_t)columns,
                            .step = ld,
                            .batch_count = 1};
    return create(&layout_kind, &layout, (void *)out_layout);
}

hipblasStatus_t hipblasLtMatmulDescCreate(hipblasLtMatmulDesc_t *out_descriptor,
                                          hipblasComputeType_t compute_type, hipDataType scale_type)
{
    struct operation product = {
        .scale_type = scale_type,
        .trans_a = HIPBLAS_OP_N,
        .trans_b = HIPBLAS_OP_N,
        .compute_type = compute_type,
        .sum_type = type_of_sums(compute_type),
        .scalar_type = type_of_sums(compute_type),
        .input_types = {HIPBLASLT_DATATYPE_INVALID, HIPBLASLT_DATATYPE_INVALID},
        .epilogue = HIPBLASLT_EPILOGUE_DEFAULT,
        .bias_type = HIPBLASLT_DATATYPE_INVALID,
        .aux_type = HIPBLASLT_DATATYPE_INVALID,
    };
    if (type_of_sums(compute_type) == ELEMENT_INVALID ||
        (scale_type != HIP_R_32F && scale_type != HIP_R_64F && scale_type != HIP_R_32I))
        return HIPBLAS_STATUS_INVALID_VALUE;
    return create(&product_kind, &product, (void *)out_descriptor);
}

hipblasStatus_t hipblasLtMatmulPreferenceCreate(hipblasLtMatmulPreference_t *out_preference)
{
    if (!out_preference)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    return create(&preference_kind, &(struct preference){0}, (void *)out_preference);
}

hipblasStatus_t hipblasLtMatrixTransformDescCreate(hipblasLtMatrixTransformDesc_t *out_descriptor,
                                                   hipDataType scale_type)
{
    struct operation transform = {
        .scale_type = scale_type, .trans_a = HIPBLAS_OP_N, .trans_b = HIPBLAS_OP_N};
    return create(&transform_kind, &transform, (void *)out_descriptor);
}
