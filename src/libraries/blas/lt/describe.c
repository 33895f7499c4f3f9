/* As on ROCm, the output's layout gives m and n, and A's gives k. The other rows and columns are
 * not looked at. A matrix in row order is its transpose in column order, which is all that the back
 * ends know. */
#include "libraries/blas/lt/describe.h"

#include "libraries/common/float8.h"

#include <string.h>

static enum element element_of(hipDataType type)
{
    for (enum element element = 0; element < ELEMENT_OTHER; element++)
        if (elements[element].hip == type)
            return element;
    return element_of_hip(type);
}

static bool is_narrow_float(enum element type)
{
    return type == ELEMENT_HALF || type == ELEMENT_BFLOAT16 || is_float8(type);
}

static bool is_real(enum element type)
{
    return type < ELEMENT_OTHER && type != ELEMENT_INT64 && !is_complex(type);
}

static bool is_by_rows(const struct layout *layout)
{
    return layout->order == HIPBLASLT_ORDER_ROW;
}

static bool is_valid_layout(const struct layout *layout, const struct layout *output)
{
    return element_of(layout->type) != ELEMENT_INVALID &&
           (unsigned)layout->order <= HIPBLASLT_ORDER_ROW && layout->rows >= 0 &&
           layout->columns >= 0 && layout->step >= 0 && layout->stride >= 0 &&
           layout->batch_count >= 1 && layout->batch_count == output->batch_count;
}

static bool is_valid_transposition(hipblasOperation_t mode)
{
    return mode >= HIPBLAS_OP_N && mode <= HIPBLAS_OP_C;
}

static int mode_of(hipblasOperation_t given, const struct layout *input,
                   const struct layout *output)
{
    bool orders_differ = input && is_by_rows(input) != is_by_rows(output);
    if (given == HIPBLAS_OP_C && input && is_complex(element_of(input->type)) && !orders_differ)
        return HIPBLAS_OP_C;
    return (given != HIPBLAS_OP_N) != orders_differ ? HIPBLAS_OP_T : HIPBLAS_OP_N;
}

/* All that a product and a transform share. A layout may be null, but for the output's. */
static hipblasStatus_t describe_matrices(const struct request *request, const struct layout *output,
                                         struct call *call)
{
    const struct operation *operation = request->operation;
    if (!is_valid_transposition(operation->trans_a) || !is_valid_transposition(operation->trans_b))
        return HIPBLAS_STATUS_INVALID_VALUE;
    for (enum slot slot = SLOT_A; slot <= SLOT_D; slot++) {
        const struct layout *layout = request->layouts[slot];
        if (!layout)
            continue;
        if (!is_valid_layout(layout, output))
            return HIPBLAS_STATUS_INVALID_VALUE;
        call->operands[slot] = (struct operand){(void *)request->pointers[slot], layout->step,
                                                layout->stride, .type = element_of(layout->type)};
    }
    call->name = request->name;
    call->batching = BATCH_STRIDED;
    call->batch_count = output->batch_count;
    call->pointers_on_host = operation->pointer_mode != HIPBLASLT_POINTER_MODE_DEVICE;
    call->modes[MODE_TRANS_A] = mode_of(operation->trans_a, request->layouts[SLOT_A], output);
    call->modes[MODE_TRANS_B] = mode_of(operation->trans_b, request->layouts[SLOT_B], output);
    call->sizes[SIZE_M] = is_by_rows(output) ? output->columns : output->rows;
    call->sizes[SIZE_N] = is_by_rows(output) ? output->rows : output->columns;
    return HIPBLAS_STATUS_SUCCESS;
}

static void take_scalar(struct call *call, enum slot slot, const void *scalar, enum element type)
{
    bool is_held = scalar && call->pointers_on_host;
    call->operands[slot] = (struct operand){(void *)scalar, .type = type, .is_held = is_held};
    if (is_held)
        memcpy(&call->held[slot], scalar, (size_t)size_of(type));
}

static bool has_room(const struct call *call, enum slot slot)
{
    return call->operands[slot].step >= call_shape(call, call_parameter(call, slot)).rows;
}

/* An input may be the output only if each number stays where it is. */
static bool would_trample(const struct call *call, enum slot input, enum slot output)
{
    const struct operand *from = &call->operands[input], *to = &call->operands[output];
    return from->data == to->data && (from->step != to->step || from->type != to->type ||
                                      (call->batch_count > 1 && from->stride != to->stride));
}

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __auto_type first = (a);                                                                   \
        (a) = (b);                                                                                 \
        (b) = first;                                                                               \
    } while (0)

static void swap_inputs(struct call *call)
{
    SWAP(call->operands[SLOT_A], call->operands[SLOT_B]);
    SWAP(call->modes[MODE_TRANS_A], call->modes[MODE_TRANS_B]);
}

/* ---- Products ---- */

static bool is_named_epilogue(const struct task *task)
{
    switch (task->epilogue) {
    case STEP_RELU | STEP_AUX:
    case STEP_RELU | STEP_AUX | STEP_BIAS:
    case STEP_DRELU | STEP_AUX:
    case STEP_DRELU | STEP_AUX | STEP_SUM_D: return task->call.cuda.is_from_cuda;
    case HIPBLASLT_EPILOGUE_DEFAULT:
    case HIPBLASLT_EPILOGUE_RELU:
    case HIPBLASLT_EPILOGUE_BIAS:
    case HIPBLASLT_EPILOGUE_RELU_BIAS:
    case HIPBLASLT_EPILOGUE_GELU:
    case HIPBLASLT_EPILOGUE_GELU_BIAS:
    case HIPBLASLT_EPILOGUE_GELU_AUX:
    case HIPBLASLT_EPILOGUE_GELU_AUX_BIAS:
    case HIPBLASLT_EPILOGUE_DGELU:
    case HIPBLASLT_EPILOGUE_DGELU_BGRAD:
    case HIPBLASLT_EPILOGUE_BGRADA:
    case HIPBLASLT_EPILOGUE_BGRADB: return true;
    default: return false;
    }
}

static bool takes_types(const struct call *call)
{
    enum element a = call->operands[SLOT_A].type, b = call->operands[SLOT_B].type;
    enum element c = call->operands[SLOT_C].type, d = call->operands[SLOT_D].type;
    if (c != d && !(is_float8(d) && (c == ELEMENT_FLOAT || is_narrow_float(c))))
        return false;
    if (call->type == ELEMENT_INT32)
        return a == ELEMENT_INT8 && b == a && (d == ELEMENT_INT32 || d == a);
    if (call->type == ELEMENT_FLOAT && a == ELEMENT_INT8 && call->cuda.is_from_cuda)
        return b == a && d == ELEMENT_FLOAT;
    if (call->type == ELEMENT_FLOAT && is_narrow_float(a) && is_narrow_float(b))
        return d == ELEMENT_FLOAT || is_narrow_float(d);
    return a == call->type && b == a && d == a;
}

static enum element default_bias_type(const struct call *call)
{
    enum element d = call->operands[SLOT_D].type;
    if (call->type == ELEMENT_INT32)
        return ELEMENT_INT32;
    if (!is_float8(call->operands[SLOT_A].type) || !is_float8(call->operands[SLOT_B].type))
        return d;
    return d == ELEMENT_FLOAT || d == ELEMENT_BFLOAT16 ? ELEMENT_BFLOAT16 : ELEMENT_HALF;
}

static hipblasStatus_t describe_epilogue(const struct operation *product, struct task *task)
{
    const struct call *call = &task->call;
    task->epilogue = product->epilogue;
    task->amax = product->amax;
    task->has_vector_scales = product->scales_rows;
    memcpy((void *)task->scales, (const void *)product->scales, sizeof task->scales);
    if (!is_named_epilogue(task) || product->scales_rows != product->scales_columns)
        return HIPBLAS_STATUS_INVALID_VALUE;
    if (task->epilogue & STEPS_WITH_BIAS) {
        task->bias = (struct operand){product->bias, .stride = product->bias_stride,
                                      .type = element_of(product->bias_type)};
        if (product->bias_type == HIPBLASLT_DATATYPE_INVALID)
            task->bias.type = default_bias_type(call);
        if (!is_real(task->bias.type))
            return HIPBLAS_STATUS_INVALID_VALUE;
    }
    if (task->epilogue & STEP_AUX) {
        int64_t step = product->aux_step > 0 ? product->aux_step : call->sizes[SIZE_M], packed;
        if (step < call->sizes[SIZE_M] ||
            __builtin_mul_overflow(step, call->sizes[SIZE_N], &packed))
            return HIPBLAS_STATUS_INVALID_VALUE;
        task->aux = (struct operand){product->aux, step,
                                     product->aux_stride > 0 ? product->aux_stride : packed,
                                     .type = call->operands[SLOT_D].type};
        if (product->aux_type != HIPBLASLT_DATATYPE_INVALID)
            task->aux.type = element_of(product->aux_type);
        if (task->aux.stride < call->sizes[SIZE_M] * call->sizes[SIZE_N] ||
            !is_real(task->aux.type) || (has_mask(task) && (step | task->aux.stride) % CHAR_BIT))
            return HIPBLAS_STATUS_INVALID_VALUE;
    }
    if (!(task->epilogue & STEP_AUX) || reads_aux(task))
        task->scales[SCALED_AUX] = NULL;
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t describe_scalars(const struct request *request, struct task *task)
{
    struct call *call = &task->call;
    const void *alpha = request->pointers[ALPHA];
    switch (request->operation->pointer_mode) {
    case HIPBLASLT_POINTER_MODE_HOST:
    case HIPBLASLT_POINTER_MODE_DEVICE: break;
    case HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST:
        task->has_alphas = true;
        task->alphas = (void *)alpha;
        alpha = NULL;
        break;
    default: return HIPBLAS_STATUS_INVALID_VALUE;
    }
    take_scalar(call, ALPHA, alpha, request->operation->scalar_type);
    take_scalar(call, BETA, request->pointers[BETA], request->operation->scalar_type);
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t refuse_what_is_lacking(const struct request *request,
                                              const struct task *task)
{
    bool is_d_by_rows = is_by_rows(request->layouts[SLOT_D]);
    if (!takes_types(&task->call))
        return refuse_task(task, "for these types");
    /* ROCm would read integers, and NVIDIA floats. */
    if (task->call.type == ELEMENT_INT32 && request->operation->scale_type != HIP_R_32I &&
        !task->call.cuda.is_from_cuda)
        return refuse_task(task, "for integers whose scale type is not HIP_R_32I");
    if (is_by_rows(request->layouts[SLOT_C]) != is_d_by_rows)
        return refuse_task(task, "for a C and a D in different orders");
    if (is_d_by_rows && (task->has_alphas || (task->epilogue & (STEPS_WITH_BIAS | STEP_AUX))))
        return refuse_task(task, "for a D in row order with a bias, an aux or a vector of alphas");
    if ((task->epilogue & STEPS_THAT_SUM) && task->call.batch_count > 1)
        return refuse_task(task, "for the bias gradient of a batch");
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t describe_product(const struct request *request, struct task *out_task)
{
    const struct operation *product = request->operation;
    const struct layout *a = request->layouts[SLOT_A], *d = request->layouts[SLOT_D];
    struct call *call = &out_task->call;
    *out_task = (struct task){
        .call = {.id = GEMM,
                 .type = product->sum_type,
                 .cuda = product->cuda,
                 .is_ex = true,
                 .has_own_output = true,
                 .sizes[SIZE_K] = product->trans_a == HIPBLAS_OP_N ? a->columns : a->rows},
        .compute_type = product->compute_type,
    };
    PASS_ON(describe_matrices(request, d, call));
    PASS_ON(describe_scalars(request, out_task));
    PASS_ON(describe_epilogue(product, out_task));
    PASS_ON(refuse_what_is_lacking(request, out_task));
    if (is_by_rows(d)) { /* (A B)' is B' A' */
        swap_inputs(call);
        SWAP(out_task->scales[SCALED_A], out_task->scales[SCALED_B]);
    }
    /* A step of 0 gives every column the same C. */
    bool c_has_room = has_room(call, SLOT_C) || call->operands[SLOT_C].step == 0;
    return has_room(call, SLOT_A) && has_room(call, SLOT_B) && c_has_room && has_room(call, SLOT_D)
               ? HIPBLAS_STATUS_SUCCESS
               : HIPBLAS_STATUS_INVALID_VALUE;
}

hipblasStatus_t check_product_pointers(const struct request *request, const struct task *task)
{
    const void *const *given = request->pointers;
    const struct call *call = &task->call;
    bool needs_factors = call->sizes[SIZE_K] > 0 && (!is_known_zero(call, ALPHA) ||
                                                     (task->epilogue & (STEP_SUM_A | STEP_SUM_B)));
    if (!given[ALPHA] || !given[BETA] || !given[SLOT_C] || !given[SLOT_D] ||
        (needs_factors && (!given[SLOT_A] || !given[SLOT_B])))
        return HIPBLAS_STATUS_INVALID_VALUE;
    if (((task->epilogue & STEPS_WITH_BIAS) && !task->bias.data) ||
        ((task->epilogue & STEP_AUX) && !task->aux.data))
        return HIPBLAS_STATUS_INVALID_VALUE;
    return !is_known_zero(call, BETA) && would_trample(call, SLOT_C, SLOT_D)
               ? HIPBLAS_STATUS_INVALID_VALUE
               : HIPBLAS_STATUS_SUCCESS;
}

/* ---- Transforms ---- */

/* An input that is left out becomes the output, scaled by a zero on the host. */
static hipblasStatus_t describe_term(const struct request *request, struct task *task,
                                     enum slot scalar, enum slot input, enum mode mode)
{
    struct call *call = &task->call;
    enum element scale_type = element_of(request->operation->scale_type);
    if (!request->pointers[input]) {
        call->operands[input] = call->operands[SLOT_C];
        call->modes[mode] = HIPBLAS_OP_N;
        call->operands[scalar] = (struct operand){.type = scale_type, .is_held = true};
        return HIPBLAS_STATUS_SUCCESS;
    }
    if (!request->layouts[input] || !request->pointers[scalar] || !has_room(call, input))
        return HIPBLAS_STATUS_INVALID_VALUE;
    take_scalar(call, scalar, request->pointers[scalar], scale_type);
    bool turns_in_place =
        is_transposed(call, mode) && request->pointers[input] == request->pointers[SLOT_C];
    if (!is_known_zero(call, scalar) && (turns_in_place || would_trample(call, input, SLOT_C)))
        return HIPBLAS_STATUS_INVALID_VALUE;
    return is_real(call->operands[input].type) ? HIPBLAS_STATUS_SUCCESS
                                               : refuse_task(task, "for these types");
}

hipblasStatus_t describe_transform(const struct request *request, struct task *out_task)
{
    const struct operation *transform = request->operation;
    const struct layout *c = request->layouts[SLOT_C];
    struct call *call = &out_task->call;
    *out_task = (struct task){.call.id = GEAM};
    if (!c || !request->pointers[SLOT_C] ||
        (!request->layouts[SLOT_A] && !request->layouts[SLOT_B]) ||
        (unsigned)transform->pointer_mode > HIPBLASLT_POINTER_MODE_DEVICE)
        return HIPBLAS_STATUS_INVALID_VALUE;
    PASS_ON(describe_matrices(request, c, call));
    enum element output = call->operands[SLOT_C].type;
    if (!is_real(output) || !is_real(element_of(transform->scale_type)))
        return refuse_task(out_task, "for these types");
    call->type =
        output == ELEMENT_DOUBLE || output == ELEMENT_INT32 ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
    PASS_ON(describe_term(request, out_task, ALPHA, SLOT_A, MODE_TRANS_A));
    PASS_ON(describe_term(request, out_task, BETA, SLOT_B, MODE_TRANS_B));
    if (!request->pointers[SLOT_A]) { /* cuBLASLt is known to ignore only a B whose scalar is 0 */
        swap_inputs(call);
        SWAP(call->operands[ALPHA], call->operands[BETA]);
        SWAP(call->held[ALPHA], call->held[BETA]);
    }
    return has_room(call, SLOT_C) ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INVALID_VALUE;
}
