#include "libraries/blas/cpu/openblas.h"

#include "libraries/common/engine.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define FUNCTIONS(X)                                                                               \
    X(int, openblas_get_num_threads, void)                                                         \
    X(void, openblas_set_num_threads, int)                                                         \
    X(int, openblas_get_parallel, void)                                                            \
    X(void, sgels_, void) /* shows that it was built with LAPACK */

static struct {
    FUNCTIONS(ENGINE_MEMBER)
} openblas;

typedef void any_function(void);

/* NULL for the routines that it lacks, which other files do. */
static any_function *functions[ROUTINE_COUNT][ENGINE_ELEMENTS];

/* Set if it was built on OpenMP, where the count of threads is each caller's own. */
static int (*get_openmp_threads)(void);
static void (*set_openmp_threads)(int);

static bool find_functions(struct engine *engine)
{
    enum { PARALLEL_BY_OPENMP = 2, NAME_SIZE = 32 };
    for (enum routine_id id = 0; id < ROUTINE_COUNT; id++) {
        for (enum element type = 0; is_engine_element(type); type++) {
            const struct routine *routine = &routines[id];
            char name[NAME_SIZE];
            if (!routine->prefixes[type])
                continue;
            snprintf(name, sizeof name, "%s%s_", routine->prefixes[type],
                     routine_name(routine, type));
            functions[id][type] = (any_function *)engine_find(engine, name);
        }
    }
    if (openblas.openblas_get_parallel() == PARALLEL_BY_OPENMP) {
        get_openmp_threads = (int (*)(void))engine_find(engine, "omp_get_max_threads");
        set_openmp_threads = (void (*)(int))engine_find(engine, "omp_set_num_threads");
    }
    return true;
}

static struct engine engine = {
    .id = ENGINE_OPENBLAS,
    .symbols = (const char *const[]){FUNCTIONS(ENGINE_SYMBOL) NULL},
    .functions = &openblas,
    .set_up = find_functions,
};

bool openblas_load(void)
{
    return engine_load(&engine);
}

bool openblas_fits(const struct call *call)
{
    enum { LARGEST_PACKED_ORDER = 65535 };
    for (enum extent size = SIZE_M; size < SIZE_COUNT; size++)
        if (call->sizes[size] > INT_MAX)
            return false;
    FOR_OPERANDS (parameter, call) {
        int64_t step = call->operands[parameter->index].step, most_step = INT_MAX;
        if (parameter->kind == OPERAND_VECTOR) /* it works out where the vector ends */
            most_step /= most_of(call_extent(call, parameter->rows), 1);
        if (step > most_step || step < -most_step)
            return false;
        if (parameter->kind == OPERAND_PACKED && call->sizes[SIZE_N] > LARGEST_PACKED_ORDER)
            return false;
    }
    return true;
}

/* ---- Calling Fortran ---- */

/* Fortran takes everything by address, and after that the length of each string. Linux's ABIs let a
 * caller pass more than the callee takes, so every routine is called with this many. */
enum { MOST_ARGUMENTS = 16 };

struct arguments {
    const void *addresses[MOST_ARGUMENTS];
    union {
        int integer;
        double complex scalar;
    } values[MOST_ARGUMENTS];
    unsigned count;
};

static void add_address(struct arguments *arguments, const void *address)
{
    ASSERT(arguments->count < MOST_ARGUMENTS);
    arguments->addresses[arguments->count++] = address;
}

static void add_integer(struct arguments *arguments, int64_t value)
{
    ASSERT(value >= INT_MIN && value <= INT_MAX);
    arguments->values[arguments->count].integer = (int)value;
    add_address(arguments, &arguments->values[arguments->count]);
}

static void add_scalar(struct arguments *arguments, enum element type, double complex value)
{
    element_store(type, &arguments->values[arguments->count], value);
    add_address(arguments, &arguments->values[arguments->count]);
}

static const char *letter_of(int mode, enum element type)
{
    switch (mode) {
    case rocblas_operation_transpose: return "T";
    case rocblas_operation_conjugate_transpose: return is_complex(type) ? "C" : "T";
    case rocblas_fill_upper:
    case rocblas_diagonal_unit: return "U";
    case rocblas_fill_lower:
    case rocblas_side_left: return "L";
    case rocblas_side_right: return "R";
    default: return "N";
    }
}

static void add_operand(struct arguments *arguments, const struct call *problem,
                        const struct parameter *parameter)
{
    const struct operand *operand = &problem->operands[parameter->index];
    add_address(arguments, operand->data);
    if (parameter->kind == OPERAND_VECTOR)
        add_integer(arguments, call_extent(problem, parameter->rows) > 1 ? operand->step : 1);
    else if (has_step(parameter)) /* ROCm lets an empty matrix have a step of 0 */
        add_integer(arguments, most_of(operand->step, 1));
}

/* The engine has no separate output for gemm or trmm, and returns its results. */
static bool is_engines_operand(const struct call *problem, const struct parameter *parameter)
{
    if (parameter->kind == OPERAND_RESULT || parameter->kind == OPERAND_INFO)
        return false;
    return parameter->index != SLOT_D || problem->id == ROTG;
}

static void add_parameters(struct arguments *arguments, const struct call *problem,
                           enum element type, struct factors factors)
{
    arguments->count = 0;
    if (problem->id == GETRF) /* LAPACK's takes m too */
        add_integer(arguments, problem->sizes[SIZE_N]);
    FOR_PARAMETERS (parameter, routine_of(problem)) {
        if (parameter->kind == PARAMETER_MODE)
            add_address(arguments, letter_of(problem->modes[parameter->index], type));
        else if (parameter->kind == PARAMETER_SIZE)
            add_integer(arguments, problem->sizes[parameter->index]);
        else if (parameter->kind == OPERAND_SCALAR)
            add_scalar(arguments, parameter_type(parameter, type, false),
                       parameter->index == ALPHA ? factors.alpha : factors.beta);
        else if (is_operand(parameter) && is_engines_operand(problem, parameter))
            add_operand(arguments, problem, parameter);
    }
}

#define CALL_RETURNING(Result, function, a)                                                        \
    ((Result (*)(address, address, address, address, address, address, address, address, address,  \
                 address, address, address, address, address, address, address))(function))(       \
        a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],    \
        a[14], a[15])

static double complex invoke(any_function *function, struct arguments *arguments,
                             enum element result)
{
    typedef const void *address;
    const address string_length = (address)1;
    REQUIRE(function);
    while (arguments->count < MOST_ARGUMENTS)
        add_address(arguments, string_length);
    const address *given = arguments->addresses;
    switch (result) {
    case ELEMENT_FLOAT: return CALL_RETURNING(float, function, given);
    case ELEMENT_DOUBLE: return CALL_RETURNING(double, function, given);
    case ELEMENT_FLOAT_COMPLEX: return CALL_RETURNING(float complex, function, given);
    case ELEMENT_DOUBLE_COMPLEX: return CALL_RETURNING(double complex, function, given);
    case ELEMENT_INT32: return CALL_RETURNING(int, function, given);
    default: CALL_RETURNING(void, function, given); return 0;
    }
}

double complex openblas_run(const struct call *problem, enum element type, struct factors factors)
{
    struct arguments arguments;
    add_parameters(&arguments, problem, type, factors);
    const struct parameter *result =
        routine_of(problem)->level == LEVEL_1 ? call_parameter(problem, SLOT_RESULT) : NULL;
    return invoke(functions[problem->id][type], &arguments,
                  result ? parameter_type(result, type, false) : ELEMENT_INVALID);
}

void lapack_run(const struct call *problem, struct lapack_extras extras)
{
    struct arguments arguments;
    add_parameters(&arguments, problem, problem->type, (struct factors){0});
    if (extras.work) {
        add_address(&arguments, extras.work);
        add_integer(&arguments, extras.work_size);
    }
    add_address(&arguments, extras.info);
    invoke(functions[problem->id][problem->type], &arguments, ELEMENT_INVALID);
}

/* ---- Threads ---- */

static pthread_mutex_t holders_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned holders;
static int programs_threads;

int openblas_hold_threads(void)
{
    if (set_openmp_threads) {
        int held = get_openmp_threads();
        set_openmp_threads(1);
        return held;
    }
    pthread_mutex_lock(&holders_lock);
    if (holders++ == 0) {
        programs_threads = openblas.openblas_get_num_threads();
        openblas.openblas_set_num_threads(1);
    }
    pthread_mutex_unlock(&holders_lock);
    return 0;
}

void openblas_release_threads(int held)
{
    if (set_openmp_threads) {
        set_openmp_threads(held);
        return;
    }
    pthread_mutex_lock(&holders_lock);
    /* The program may have chosen another number meanwhile. */
    if (--holders == 0 && openblas.openblas_get_num_threads() == 1)
        openblas.openblas_set_num_threads(programs_threads);
    pthread_mutex_unlock(&holders_lock);
}
