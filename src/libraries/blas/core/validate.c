#include "libraries/blas/core/validate.h"

#include <string.h>

static const struct verdict go_on = {.status = rocblas_status_continue};
static const struct verdict nothing_to_do = {.status = rocblas_status_success};

static struct verdict blame(rocblas_status status, const struct parameter *culprit)
{
    return (struct verdict){status, culprit, false};
}

static bool is_same_matrix(const struct operand *a, const struct operand *b)
{
    return a->data == b->data && a->step == b->step && a->stride == b->stride && a->type == b->type;
}

void call_complete(struct call *call)
{
    struct operand *operands = call->operands;
    if (call->batching == BATCH_NONE)
        call->batch_count = 1;
    if (call->has_own_output && is_same_matrix(&operands[SLOT_C], &operands[SLOT_D]))
        call->has_own_output = false;
    FOR_OPERANDS (parameter, call) {
        struct operand *operand = &operands[parameter->index];
        if (!call->is_ex || !parameter->has_type)
            operand->type = parameter_type(parameter, call->type, call->is_64);
        if (parameter->kind == OPERAND_RESULT || parameter->kind == OPERAND_INFO)
            operand->stride = 1;
        if (parameter->kind == OPERAND_PIVOTS && call->batching != BATCH_STRIDED)
            operand->stride = call->sizes[SIZE_N];
    }
    if (call->is_ex && call->id == ROT) /* one parameter gives the type of both c and s */
        operands[ALPHA].type = operands[BETA].type;
}

/* The words are as long as the mix, so it cannot match across two. */
static bool is_among(const char *mix, const char *words)
{
    return words && strstr(words, mix);
}

static bool takes_mix(const struct call *call)
{
    char mix[SLOT_COUNT + 2] = "", *end = mix;
    FOR_PARAMETERS (parameter, routine_of(call))
        if (parameter->has_type) {
            enum slot slot = call_has(call, parameter) ? parameter->index : SLOT_C;
            *end++ = elements[call->operands[slot].type].letter;
        }
    *end = elements[call->type].letter;
    return is_among(mix, routine_of(call)->mixes) ||
           (call->cuda.is_from_cuda && is_among(mix, routine_of(call)->cublas_mixes));
}

static const struct mode_range {
    int first, last_taken, last_named;
} mode_ranges[MODE_COUNT] = {
    [MODE_TRANS_A] = {rocblas_operation_none, rocblas_operation_conjugate_transpose,
                      rocblas_operation_conjugate_transpose},
    [MODE_TRANS_B] = {rocblas_operation_none, rocblas_operation_conjugate_transpose,
                      rocblas_operation_conjugate_transpose},
    [MODE_UPLO] = {rocblas_fill_upper, rocblas_fill_lower, rocblas_fill_full},
    [MODE_SIDE] = {rocblas_side_left, rocblas_side_right, rocblas_side_both},
    [MODE_DIAG] = {rocblas_diagonal_non_unit, rocblas_diagonal_unit, rocblas_diagonal_unit},
};

bool mode_is_named(enum mode mode, int value)
{
    return value >= mode_ranges[mode].first && value <= mode_ranges[mode].last_named;
}

static bool takes_mode(const struct call *call, enum mode mode)
{
    int value = call->modes[mode];
    if (value < mode_ranges[mode].first || value > mode_ranges[mode].last_taken)
        return false;
    enum transposition_rule rule = routine_of(call)->transposition_rule;
    if (mode != MODE_TRANS_A || rule == TRANSPOSE_ANY || value == rocblas_operation_none)
        return true;
    bool conjugates = value == rocblas_operation_conjugate_transpose;
    if (!is_complex(call->type))
        return rule == TRANSPOSE_PLAIN || !conjugates;
    return conjugates == (rule == TRANSPOSE_CONJUGATE);
}

static bool takes_step(const struct call *call, const struct parameter *parameter)
{
    int64_t step = call->operands[parameter->index].step;
    if (routine_of(call)->level == LEVEL_2 && step == 0)
        return false;
    if (parameter->kind == OPERAND_VECTOR)
        return true;
    bool may_be_zero = !call->cuda.is_from_cuda || routine_of(call)->level == LEVEL_LAPACK;
    return step >= call_stored_rows(call, parameter) && (step > 0 || may_be_zero);
}

/* An output may lie where an input does, if each element stays in its place. */
static bool moves_in_place(const struct call *call, enum slot output, enum slot input, bool turned)
{
    const struct operand *to = &call->operands[output], *from = &call->operands[input];
    return to->data && to->data == from->data && (turned || to->step != from->step);
}

static struct verdict validate_overlap(const struct call *call)
{
    if (call->id == GEAM &&
        (moves_in_place(call, SLOT_C, SLOT_A, is_transposed(call, MODE_TRANS_A)) ||
         moves_in_place(call, SLOT_C, SLOT_B, is_transposed(call, MODE_TRANS_B))))
        return blame(rocblas_status_invalid_size, NULL);
    if (call->has_own_output && moves_in_place(call, SLOT_D, SLOT_C, false))
        return blame(rocblas_status_invalid_size, NULL);
    if (call->id == TRMM && moves_in_place(call, SLOT_D, SLOT_B, false))
        return blame(rocblas_status_invalid_value, NULL);
    return go_on;
}

/* Level 1 takes any sizes. The routines for one vector take no step below 1 to mean no vector. */
static bool is_empty_vector_call(const struct call *call)
{
    bool has_vectors = is_on_vectors(routine_of(call));
    if (call->batch_count <= 0 || (has_vectors && call->sizes[SIZE_N] <= 0))
        return true;
    return has_vectors && call->operands[SLOT_X].step <= 0 && !call_parameter(call, SLOT_Y);
}

static struct verdict validate_sizes(const struct call *call)
{
    bool is_empty = call->batch_count == 0;
    FOR_PARAMETERS (parameter, routine_of(call)) {
        if (parameter->kind == PARAMETER_SIZE) {
            int64_t size = call->sizes[parameter->index];
            if (size < 0)
                return blame(rocblas_status_invalid_size, parameter);
            /* LAPACK has results even for an empty matrix. */
            is_empty |=
                !size && parameter->index <= SIZE_N && routine_of(call)->level != LEVEL_LAPACK;
        } else if (parameter->kind == PARAMETER_BATCH_COUNT && call->batch_count < 0) {
            return blame(rocblas_status_invalid_size, parameter);
        } else if (has_step(parameter) && call_has(call, parameter) &&
                   !takes_step(call, parameter)) {
            return (struct verdict){rocblas_status_invalid_size, parameter, true};
        }
    }
    return is_empty ? nothing_to_do : validate_overlap(call);
}

struct verdict validate_shape(const struct call *call)
{
    if (call->is_ex && !takes_mix(call))
        return blame(rocblas_status_not_implemented, NULL);
    if (routine_of(call)->level == LEVEL_1)
        return is_empty_vector_call(call) ? nothing_to_do : go_on;
    FOR_PARAMETERS (parameter, routine_of(call))
        if (parameter->kind == PARAMETER_MODE && !takes_mode(call, parameter->index))
            return blame(rocblas_status_invalid_value, parameter);
    return validate_sizes(call);
}

bool call_has_null(const struct call *call)
{
    FOR_OPERANDS (parameter, call)
        if (!call->operands[parameter->index].data && !may_be_null(call, parameter))
            return true;
    return false;
}

static bool is_idle(const struct call *call, struct factors factors)
{
    enum idle_rule rule = routine_of(call)->idle_rule;
    return rule != IDLE_NEVER && !call->has_own_output && factors.beta == 1 &&
           factors.alpha == (rule == IDLE_IF_ALPHA_ONE ? 1 : 0);
}

static bool lacks(const struct call *call, const struct parameter *parameter,
                  struct factors factors)
{
    enum native_access access;
    if (call->operands[parameter->index].data || may_be_null(call, parameter))
        return false;
    /* A missing alpha counts as 0 only where there is nothing to sum. */
    if (parameter->kind == OPERAND_SCALAR)
        return parameter->index != ALPHA || factors.alpha != 0;
    return !is_idle(call, factors) && call_touches(call, parameter, factors, &access);
}

struct verdict validate_pointers(const struct call *call, struct factors factors)
{
    FOR_OPERANDS (parameter, call)
        if (lacks(call, parameter, factors))
            return blame(rocblas_status_invalid_pointer, parameter);
    return is_idle(call, factors) ? nothing_to_do : go_on;
}

int culprit_position(const struct call *call, struct verdict verdict)
{
    if (!verdict.culprit)
        return 0;
    int position = 1 + verdict.blames_step;
    for (const struct parameter *before = routine_of(call)->parameters; before < verdict.culprit;
         before++)
        position += 1 + has_step(before) + (call->batching == BATCH_STRIDED && has_stride(before));
    return position;
}

bool has_blame(const struct routine *routine)
{
    if (routine->level != LEVEL_LAPACK)
        return false;
    FOR_PARAMETERS (parameter, routine)
        if (parameter->kind == PARAMETER_BLAME)
            return true;
    return false;
}
