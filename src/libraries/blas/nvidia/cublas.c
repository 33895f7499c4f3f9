#include "libraries/blas/nvidia/cublas.h"

#include "libraries/common/engine.h"

#include <ctype.h>
#include <stdio.h>

#define FUNCTIONS(X)                                                                               \
    X(int, cublasCreate_v2, void **)                                                               \
    X(int, cublasDestroy_v2, void *)                                                               \
    X(int, cublasSetStream_v2, void *, void *)                                                     \
    X(int, cublasSetPointerMode_v2, void *, int)                                                   \
    X(int, cublasSetMathMode, void *, int)

static struct {
    FUNCTIONS(ENGINE_MEMBER)
} cublas;

static struct engine engine = {
    .id = ENGINE_CUBLAS,
    .symbols = (const char *const[]){FUNCTIONS(ENGINE_SYMBOL) NULL},
    .functions = &cublas,
};

bool cublas_load(void)
{
    return engine_load(&engine);
}

int cublas_compute_type(enum element type)
{
    enum { COMPUTE_16F = 64, COMPUTE_32F = 68, COMPUTE_64F = 70, COMPUTE_32I = 72 };
    switch (elements[type].real) {
    case ELEMENT_HALF: return COMPUTE_16F;
    case ELEMENT_DOUBLE: return COMPUTE_64F;
    case ELEMENT_INT32: return COMPUTE_32I;
    default: return COMPUTE_32F;
    }
}

int cublas_mode(int mode)
{
    switch (mode) {
    case rocblas_operation_none: return CUBLAS_OP_N;
    case rocblas_operation_transpose: return CUBLAS_OP_T;
    case rocblas_operation_conjugate_transpose: return CUBLAS_OP_C;
    case rocblas_fill_upper: return CUBLAS_FILL_MODE_UPPER;
    case rocblas_diagonal_unit: return CUBLAS_DIAG_UNIT;
    case rocblas_diagonal_non_unit: return CUBLAS_DIAG_NON_UNIT;
    case rocblas_side_left: return CUBLAS_SIDE_LEFT;
    case rocblas_side_right: return CUBLAS_SIDE_RIGHT;
    default: return CUBLAS_FILL_MODE_LOWER;
    }
}

/* By default cuBLAS may join partial sums in the type of the output, which ROCm does not. */
hipError_t cublas_create(void **out_handle)
{
    enum { DISALLOW_REDUCED_PRECISION_REDUCTION = 16 };
    PASS_ON(cublas_error(cublas.cublasCreate_v2(out_handle)));
    return cublas_error(
        cublas.cublasSetMathMode(*out_handle, DISALLOW_REDUCED_PRECISION_REDUCTION));
}

void cublas_destroy(void *handle)
{
    cublas.cublasDestroy_v2(handle);
}

hipError_t cublas_prepare(void *handle, const struct call *call, void *stream)
{
    PASS_ON(cublas_error(cublas.cublasSetStream_v2(handle, stream)));
    if (call->cuda.is_from_cuda) /* and so are all that this handle is given */
        PASS_ON(cublas_error(cublas.cublasSetMathMode(handle, call->cuda.math_mode)));
    return cublas_error(cublas.cublasSetPointerMode_v2(handle, !call->pointers_on_host));
}

/* ---- Finding a routine ---- */

/* Every parameter is an integer or a pointer, which Linux's ABIs pass alike, and they let a caller
 * pass more than the callee takes. So every routine is called with this many words. */
enum { MOST_WORDS = 24 };
typedef intptr_t word;
typedef int any_function(word, word, word, word, word, word, word, word, word, word, word, word,
                         word, word, word, word, word, word, word, word, word, word, word, word);

/* cuBLAS names no type but its four in level 1, and has no trsm with an Ex. */
static bool goes_by_ex(const struct call *call)
{
    return call->id != TRSM &&
           (call->is_ex || (!is_engine_element(call->type) && call->id != GEMM));
}

static any_function *look_up(const struct call *call)
{
    enum { NAME_SIZE = 64 };
    static const char *const batchings[BATCHING_COUNT] = {"", "Batched", "StridedBatched"};
    const struct routine *routine = routine_of(call);
    bool is_ex = goes_by_ex(call);
    char stem[NAME_SIZE], name[2 * NAME_SIZE];
    snprintf(stem, sizeof stem, "%s%s%s%s",
             is_ex ? ex_prefix(call->id) : routine->prefixes[call->type],
             is_ex ? routine->name : routine_name(routine, call->type), batchings[call->batching],
             is_ex ? "Ex" : "");
    stem[0] = (char)toupper(stem[0]);
    /* Where there is a _v2, the plain name is that of the interface before handles. */
    snprintf(name, sizeof name, "cublas%s_v2%s", stem, call->is_64 ? "_64" : "");
    void *function = engine_find(&engine, name);
    snprintf(name, sizeof name, "cublas%s%s", stem, call->is_64 ? "_64" : "");
    return (any_function *)(function ? function : engine_find(&engine, name));
}

static any_function *function_for(const struct call *call)
{
    enum { EX_FORM = NAMED_ELEMENTS };
    static struct found {
        _Atomic(any_function *) function;
        atomic_bool is_known;
    } table[ROUTINE_COUNT][EX_FORM + 1][BATCHING_COUNT][2];
    struct found *found =
        &table[call->id][goes_by_ex(call) ? EX_FORM : (int)call->type][call->batching][call->is_64];
    if (!found->is_known) {
        found->function = look_up(call);
        found->is_known = true;
    }
    return found->function;
}

bool cublas_has(const struct call *call)
{
    return function_for(call) != NULL;
}

/* ---- Calling it ---- */

struct words {
    word items[MOST_WORDS];
    unsigned count;
};

static void add(struct words *words, word value)
{
    ASSERT(words->count < MOST_WORDS);
    words->items[words->count++] = value;
}

static void add_operand(struct words *words, const struct call *call,
                        const struct parameter *parameter)
{
    const struct operand *operand = &call->operands[parameter->index];
    add(words, (word)call_data(call, parameter->index));
    if (parameter->has_type && goes_by_ex(call))
        add(words, elements[operand->type].hip);
    if (has_step(parameter)) /* ROCm lets an empty matrix have a step of 0 */
        add(words, parameter->kind == OPERAND_VECTOR ? operand->step : most_of(operand->step, 1));
    if (has_stride(parameter) && call->batching == BATCH_STRIDED)
        add(words, operand->stride);
}

static word compute_word(const struct call *call)
{
    if (call->id == GEMM)
        return call->cuda.compute_type ?: cublas_compute_type(call->type);
    return elements[is_engine_element(call->type) ? call->type : ELEMENT_FLOAT].hip;
}

hipError_t cublas_run(void *handle, const struct call *call)
{
    enum { GEMM_DEFAULT = -1 };
    ASSERT(!call->has_own_output);
    struct words words = {{(word)handle}, 1};
    int blame = 0;
    FOR_PARAMETERS (parameter, routine_of(call)) {
        if (parameter->kind == PARAMETER_MODE)
            add(&words, cublas_mode(call->modes[parameter->index]));
        else if (parameter->kind == PARAMETER_SIZE)
            add(&words, call->sizes[parameter->index]);
        else if (parameter->kind == PARAMETER_BATCH_COUNT && call->batching != BATCH_NONE)
            add(&words, call->batch_count);
        else if (parameter->kind == PARAMETER_BLAME)
            add(&words, (word)&blame);
        else if (parameter->kind == PARAMETER_COMPUTE_TYPE && goes_by_ex(call))
            add(&words, compute_word(call));
        else if (parameter->kind == PARAMETER_ALGORITHM)
            add(&words, GEMM_DEFAULT);
        else if (is_operand(parameter) && call_has(call, parameter))
            add_operand(&words, call, parameter);
    }
    const word *w = words.items;
    PASS_ON(cublas_error(function_for(call)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
                                            w[9], w[10], w[11], w[12], w[13], w[14], w[15], w[16],
                                            w[17], w[18], w[19], w[20], w[21], w[22], w[23])));
    return blame ? hipErrorInvalidValue : hipSuccess;
}
