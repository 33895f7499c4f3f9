#include "libraries/cublas/lt_descriptors.h"

#include <stdlib.h>
#include <string.h>

struct attribute {
    size_t offset, size; /* 0 for a number that names none */
};

struct kind {
    uint32_t mark;
    const struct attribute *attributes;
    size_t count;
};

#define MEMBER(type, member) {offsetof(struct type, member), sizeof((struct type *)0)->member}
#define KIND(mark, attributes) {0x4c742100 + (mark), attributes, COUNT_OF(attributes)}

#define LAYOUT(name, member) [CUBLASLT_MATRIX_LAYOUT_##name] = MEMBER(lt_layout, member)
static const struct attribute layout_attributes[] = {
    LAYOUT(TYPE, type),
    LAYOUT(ORDER, order),
    LAYOUT(ROWS, rows),
    LAYOUT(COLS, columns),
    LAYOUT(LD, step),
    LAYOUT(BATCH_COUNT, batch_count),
    LAYOUT(STRIDED_BATCH_OFFSET, stride),
    LAYOUT(PLANE_OFFSET, plane_offset),
};

#define PRODUCT(name, member) [CUBLASLT_MATMUL_DESC_##name] = MEMBER(lt_operation, member)
static const struct attribute product_attributes[] = {
    PRODUCT(COMPUTE_TYPE, compute_type),
    PRODUCT(SCALE_TYPE, scale_type),
    PRODUCT(POINTER_MODE, pointer_mode),
    PRODUCT(TRANSA, trans_a),
    PRODUCT(TRANSB, trans_b),
    PRODUCT(TRANSC, trans_c),
    PRODUCT(FILL_MODE, fill_mode),
    PRODUCT(EPILOGUE, epilogue),
    PRODUCT(BIAS_POINTER, bias),
    PRODUCT(BIAS_BATCH_STRIDE, bias_stride),
    PRODUCT(EPILOGUE_AUX_POINTER, aux),
    PRODUCT(EPILOGUE_AUX_LD, aux_step),
    PRODUCT(EPILOGUE_AUX_BATCH_STRIDE, aux_stride),
    PRODUCT(ALPHA_VECTOR_BATCH_STRIDE, alpha_stride),
    PRODUCT(SM_COUNT_TARGET, multiprocessor_target),
    PRODUCT(A_SCALE_POINTER, scales[SCALED_A]),
    PRODUCT(B_SCALE_POINTER, scales[SCALED_B]),
    PRODUCT(C_SCALE_POINTER, scales[SCALED_C]),
    PRODUCT(D_SCALE_POINTER, scales[SCALED_D]),
    PRODUCT(AMAX_D_POINTER, amax),
    PRODUCT(EPILOGUE_AUX_DATA_TYPE, aux_type),
    PRODUCT(EPILOGUE_AUX_SCALE_POINTER, scales[SCALED_AUX]),
    PRODUCT(EPILOGUE_AUX_AMAX_POINTER, aux_amax),
    PRODUCT(FAST_ACCUM, sums_fast),
    PRODUCT(BIAS_DATA_TYPE, bias_type),
};

#define TRANSFORM(name, member)                                                                    \
    [CUBLASLT_MATRIX_TRANSFORM_DESC_##name] = MEMBER(lt_operation, member)
static const struct attribute transform_attributes[] = {
    TRANSFORM(SCALE_TYPE, scale_type),
    TRANSFORM(POINTER_MODE, pointer_mode),
    TRANSFORM(TRANSA, trans_a),
    TRANSFORM(TRANSB, trans_b),
};

#define PREFERENCE(name, member) [CUBLASLT_MATMUL_PREF_##name] = MEMBER(lt_preference, member)
static const struct attribute preference_attributes[] = {
    PREFERENCE(SEARCH_MODE, search_mode),
    PREFERENCE(MAX_WORKSPACE_BYTES, most_workspace),
    PREFERENCE(REDUCTION_SCHEME_MASK, reductions),
    PREFERENCE(MIN_ALIGNMENT_A_BYTES, alignments[0]),
    PREFERENCE(MIN_ALIGNMENT_B_BYTES, alignments[1]),
    PREFERENCE(MIN_ALIGNMENT_C_BYTES, alignments[2]),
    PREFERENCE(MIN_ALIGNMENT_D_BYTES, alignments[3]),
    PREFERENCE(MAX_WAVES_COUNT, most_waves),
    PREFERENCE(IMPL_MASK, implementations),
};

#define CONFIG(name, member) [CUBLASLT_ALGO_CONFIG_##name] = MEMBER(lt_algorithm, member)
static const struct attribute algorithm_attributes[] = {
    CONFIG(ID, id),
    CONFIG(TILE_ID, tile),
    CONFIG(SPLITK_NUM, splits),
    CONFIG(REDUCTION_SCHEME, reduction),
    CONFIG(CTA_SWIZZLING, swizzling),
    CONFIG(CUSTOM_OPTION, option),
    CONFIG(STAGES_ID, stages),
    CONFIG(INNER_SHAPE_ID, inner_shape),
    CONFIG(CLUSTER_SHAPE_ID, cluster_shape),
};

static const struct kind layout_kind = KIND(0, layout_attributes);
static const struct kind product_kind = KIND(1, product_attributes);
static const struct kind transform_kind = KIND(2, transform_attributes);
static const struct kind preference_kind = KIND(3, preference_attributes);
static const struct kind algorithm_kind = KIND(4, algorithm_attributes);

enum { TRANSFORM_SIZE = offsetof(struct lt_operation, compute_type) };
_Static_assert(sizeof(struct lt_layout) <= sizeof(cublasLtMatrixLayoutOpaque_t) &&
                   sizeof(struct lt_operation) <= sizeof(cublasLtMatmulDescOpaque_t) &&
                   TRANSFORM_SIZE <= sizeof(cublasLtMatrixTransformDescOpaque_t) &&
                   sizeof(struct lt_preference) <= sizeof(cublasLtMatmulPreferenceOpaque_t) &&
                   sizeof(struct lt_algorithm) <= sizeof(cublasLtMatmulAlgo_t),
               "each fits the room that programs have for it");

static const void *find(const struct kind *kind, const void *descriptor)
{
    return descriptor && memcmp(descriptor, &kind->mark, sizeof kind->mark) == 0 ? descriptor
                                                                                 : NULL;
}

/* ---- Attributes ---- */

static const struct attribute *attribute_of(const struct kind *kind, const void *descriptor,
                                            unsigned name)
{
    bool exists = find(kind, descriptor) && name < kind->count && kind->attributes[name].size;
    return exists ? &kind->attributes[name] : NULL;
}

static cublasStatus_t set_attribute(const struct kind *kind, void *descriptor, unsigned name,
                                    const void *value, size_t size)
{
    const struct attribute *attribute = attribute_of(kind, descriptor, name);
    if (!attribute || !value || size != attribute->size)
        return CUBLAS_STATUS_INVALID_VALUE;
    memcpy((char *)descriptor + attribute->offset, value, size);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t tell(const void *value, size_t own_size, void *out_value, size_t size,
                           size_t *out_size)
{
    if (size ? !out_value || size != own_size : !out_size)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (size)
        memcpy(out_value, value, size);
    if (out_size)
        *out_size = own_size;
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t get_attribute(const struct kind *kind, const void *descriptor, unsigned name,
                                    void *out_value, size_t size, size_t *out_size)
{
    const struct attribute *attribute = attribute_of(kind, descriptor, name);
    if (!attribute)
        return CUBLAS_STATUS_INVALID_VALUE;
    return tell((const char *)descriptor + attribute->offset, attribute->size, out_value, size,
                out_size);
}

/* ---- Making them ---- */

static cublasStatus_t fill(void *descriptor, const void *contents, size_t size)
{
    if (!descriptor)
        return CUBLAS_STATUS_INVALID_VALUE;
    memcpy(descriptor, contents, size);
    return CUBLAS_STATUS_SUCCESS;
}

/* `out_descriptor` points to a pointer. */
static cublasStatus_t create(void *out_descriptor, const void *contents, size_t size)
{
    if (!out_descriptor)
        return CUBLAS_STATUS_INVALID_VALUE;
    void *descriptor = malloc(size);
    memcpy(out_descriptor, (const void *)&descriptor, sizeof descriptor);
    return descriptor ? fill(descriptor, contents, size) : CUBLAS_STATUS_ALLOC_FAILED;
}

static cublasStatus_t destroy(const struct kind *kind, void *descriptor)
{
    if (descriptor && !find(kind, descriptor))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (descriptor)
        explicit_bzero(descriptor, sizeof kind->mark);
    free(descriptor);
    return CUBLAS_STATUS_SUCCESS;
}

#define DEFINE_DESCRIPTOR(name, Attribute, type, short_name)                                       \
    const struct type *lt_##short_name##_find(name##_t descriptor)                                 \
    {                                                                                              \
        return find(&short_name##_kind, descriptor);                                               \
    }                                                                                              \
    cublasStatus_t name##Destroy(name##_t descriptor)                                              \
    {                                                                                              \
        return destroy(&short_name##_kind, descriptor);                                            \
    }                                                                                              \
    cublasStatus_t name##SetAttribute(name##_t descriptor, Attribute attribute, const void *value, \
                                      size_t size)                                                 \
    {                                                                                              \
        return set_attribute(&short_name##_kind, descriptor, attribute, value, size);              \
    }                                                                                              \
    cublasStatus_t name##GetAttribute(name##_t descriptor, Attribute attribute, void *out_value,   \
                                      size_t size, size_t *out_size)                               \
    {                                                                                              \
        return get_attribute(&short_name##_kind, descriptor, attribute, out_value, size,           \
                             out_size);                                                            \
    }

DEFINE_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, lt_layout, layout)
DEFINE_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, lt_operation, product)
DEFINE_DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t,
                  lt_operation, transform)
DEFINE_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, lt_preference,
                  preference)

/* In a Create function, the arguments of its Init function after the first. */
#define CREATE(name, ...)                                                                          \
    name##Opaque_t contents = {0};                                                                 \
    PASS_ON(name##Init(&contents __VA_OPT__(, ) __VA_ARGS__));                                     \
    return create((void *)out_descriptor, &contents, sizeof contents)

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t descriptor, cudaDataType type,
                                        uint64_t rows, uint64_t columns, int64_t ld)
{
    struct lt_layout layout = {
        layout_kind.mark, type, CUBLASLT_ORDER_COL, .batch_count = 1, (int64_t)rows,
        (int64_t)columns, ld};
    return fill(descriptor, &layout, sizeof layout);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *out_descriptor, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld)
{
    CREATE(cublasLtMatrixLayout, type, rows, columns, ld);
}

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t descriptor,
                                      cublasComputeType_t compute_type, cudaDataType scale_type)
{
    struct lt_operation product = {product_kind.mark,
                                   scale_type,
                                   .compute_type = compute_type,
                                   .fill_mode = CUBLAS_FILL_MODE_FULL,
                                   .epilogue = CUBLASLT_EPILOGUE_DEFAULT,
                                   .bias_type = DEFAULT_TYPE,
                                   .aux_type = DEFAULT_TYPE};
    return fill(descriptor, &product, sizeof product);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *out_descriptor,
                                        cublasComputeType_t compute_type, cudaDataType scale_type)
{
    CREATE(cublasLtMatmulDesc, compute_type, scale_type);
}

cublasStatus_t cublasLtMatrixTransformDescInit(cublasLtMatrixTransformDesc_t descriptor,
                                               cudaDataType scale_type)
{
    struct lt_operation transform = {transform_kind.mark, .scale_type = scale_type};
    return fill(descriptor, &transform, TRANSFORM_SIZE);
}

cublasStatus_t cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t *out_descriptor,
                                                 cudaDataType scale_type)
{
    CREATE(cublasLtMatrixTransformDesc, scale_type);
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t descriptor)
{
    enum { ALIGNMENT = 256 };
    struct lt_preference preference = {preference_kind.mark, .implementations = UINT64_MAX,
                                       .reductions = CUBLASLT_REDUCTION_SCHEME_MASK,
                                       .alignments = {ALIGNMENT, ALIGNMENT, ALIGNMENT, ALIGNMENT}};
    return fill(descriptor, &preference, sizeof preference);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *out_descriptor)
{
    CREATE(cublasLtMatmulPreference);
}

/* ---- The algorithm ---- */

const struct lt_algorithm *lt_algorithm_find(const cublasLtMatmulAlgo_t *algorithm)
{
    return find(&algorithm_kind, algorithm);
}

cublasLtMatmulAlgo_t lt_algorithm_with(uint64_t most_workspace)
{
    struct lt_algorithm contents = {algorithm_kind.mark, .splits = 1,
                                    .most_workspace = most_workspace};
    cublasLtMatmulAlgo_t algorithm = {0};
    memcpy(&algorithm, &contents, sizeof contents);
    return algorithm;
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t *algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    const void *value, size_t size)
{
    return set_attribute(&algorithm_kind, algorithm, attribute, value, size);
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    void *out_value, size_t size, size_t *out_size)
{
    return get_attribute(&algorithm_kind, algorithm, attribute, out_value, size, out_size);
}

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *algorithm,
                                                 cublasLtMatmulAlgoCapAttributes_t attribute,
                                                 void *out_value, size_t size, size_t *out_size)
{
    enum { EVERY_STEP = 2 * CUBLASLT_EPILOGUE_BGRADB - 1, EVERY_MODE = 31, ALIGNMENT = 16 };
    uint32_t value = 0;
    if (!lt_algorithm_find(algorithm) || attribute > CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (attribute == CUBLASLT_ALGO_CAP_NUMERICAL_IMPL_FLAGS)
        return tell(&(uint64_t){0}, sizeof(uint64_t), out_value, size, out_size);
    if (attribute == CUBLASLT_ALGO_CAP_TILE_IDS || attribute == CUBLASLT_ALGO_CAP_STAGES_IDS)
        return tell(NULL, 0, NULL, 0, out_size ?: &size); /* empty lists */
    if (attribute == CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT ||
        attribute == CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT)
        value = true;
    else if (attribute == CUBLASLT_ALGO_CAP_POINTER_MODE_MASK)
        value = EVERY_MODE - CUBLASLT_POINTER_MODE_MASK_DEVICE_VECTOR;
    else if (attribute == CUBLASLT_ALGO_CAP_EPILOGUE_MASK)
        value = EVERY_STEP;
    else if (attribute >= CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES)
        value = ALIGNMENT;
    return tell(&value, sizeof value, out_value, size, out_size);
}
