#include "libraries/solver/cusolver.h"

#include "libraries/solver/routines.h"

#include <stdio.h>

enum {
    CUSOLVER_STATUS_NOT_INITIALIZED = 1,
    CUSOLVER_STATUS_ALLOC_FAILED = 2,
    CUSOLVER_STATUS_INVALID_VALUE = 3,
    CUSOLVER_STATUS_NOT_SUPPORTED = 9,
};
enum { CUSOLVER_EIG_RANGE_ALL = 1001, CUSOLVER_EIG_RANGE_I, CUSOLVER_EIG_RANGE_V };
enum { LONGEST_SYMBOL = 64 };

struct cusolver cusolver;

/* The rows of hipsolverDn, but for the two whose meaning differs. */
#define DN(real, complex, ...) [ROUTINE_##real] = FOREIGN(real, complex, __VA_ARGS__),
#define BOTH DN
#define WIDE DN
#define REGULAR(...)
#define REGULAR_TWICE(...)
#define DN_TWICE(...)
#define BOTH_TWICE(...)

struct foreign cusolver_routines[ROUTINE_COUNT] = {
#define CALL(faces, ...) faces(__VA_ARGS__)
#define SIZE(...)
#include "libraries/solver/signatures.def"
#undef CALL
#undef SIZE
};

struct foreign cusolver_queries[ROUTINE_COUNT] = {
#define CALL(...)
#define SIZE(faces, ...) faces(__VA_ARGS__)
#include "libraries/solver/signatures.def"
};

static bool find_table(const struct engine *engine, struct foreign table[ROUTINE_COUNT],
                       const char *suffix)
{
    static const char *const letters[ENGINE_ELEMENTS] = {"S", "D", "C", "Z"};
    for (enum routine_id id = 0; id < ROUTINE_COUNT; id++) {
        for (enum element type = 0; is_engine_element(type) && table[id].real_name; type++) {
            char symbol[LONGEST_SYMBOL];
            snprintf(symbol, sizeof symbol, "cusolverDn%s%s%s",
                     routines[id].params == PARAMS_WIDE ? "" : letters[type],
                     foreign_name(&table[id], type), suffix);
            if (!(table[id].functions[type] = engine_need(engine, symbol)))
                return false;
        }
    }
    return true;
}

static bool find_functions(struct engine *engine)
{
    return find_table(engine, cusolver_routines, "") &&
           find_table(engine, cusolver_queries, "_bufferSize");
}

#define JACOBI_SYMBOLS(info, routine)                                                              \
    "cusolverDnCreate" info, "cusolverDnDestroy" info, "cusolverDn" routine "SetTolerance",        \
        "cusolverDn" routine "SetMaxSweeps", "cusolverDn" routine "SetSortEig",                    \
        "cusolverDn" routine "GetSweeps", "cusolverDn" routine "GetResidual"
#define BLAS_SYMBOLS(name) "cublasS" name, "cublasD" name, "cublasC" name, "cublasZ" name

static struct engine engine = {
    .id = ENGINE_CUSOLVER,
    .symbols =
        (const char *const[]){HANDLE_FUNCTIONS(ENGINE_SYMBOL) JACOBI_SYMBOLS("SyevjInfo", "Xsyevj"),
                              JACOBI_SYMBOLS("GesvdjInfo", "Xgesvdj"), BLAS_SYMBOLS("geam"),
                              BLAS_SYMBOLS("trsm_v2"), BLAS_SYMBOLS("trsmBatched"), NULL},
    .functions = &cusolver,
    .set_up = find_functions,
};

bool cusolver_load(void)
{
    return driver_load() && engine_load(&engine);
}

struct call in_cusolvers_terms(const struct call *call)
{
    struct call terms = *call;
    terms.uplo =
        call->uplo == HIPSOLVER_FILL_MODE_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    terms.side = call->side == HIPSOLVER_SIDE_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    terms.trans = call->trans - HIPSOLVER_OP_N + CUBLAS_OP_N;
    terms.jobz = call->jobz == HIPSOLVER_EIG_MODE_VECTOR;
    terms.itype = call->itype - HIPSOLVER_EIG_TYPE_1 + 1;
    terms.econ = call->econ != 0;

    /* ROCm ignores the bounds of the other kinds of range, so they may be anything. */
    terms.range = CUSOLVER_EIG_RANGE_ALL;
    if (call->range == HIPSOLVER_EIG_RANGE_I) {
        terms.range = CUSOLVER_EIG_RANGE_I;
    } else {
        terms.il = 1;
        terms.iu = call->n;
    }
    if (call->range == HIPSOLVER_EIG_RANGE_V) {
        terms.range = CUSOLVER_EIG_RANGE_V;
    } else {
        terms.vl = 0;
        terms.vu = 1;
    }
    return terms;
}

hipError_t cusolver_error(int status)
{
    switch (status) {
    case 0: return hipSuccess;
    case CUSOLVER_STATUS_NOT_INITIALIZED: return hipErrorNotInitialized;
    case CUSOLVER_STATUS_ALLOC_FAILED: return hipErrorOutOfMemory;
    /* The call is valid by ROCm's rules, so it has met a limit of cuSOLVER's. */
    case CUSOLVER_STATUS_INVALID_VALUE:
    case CUSOLVER_STATUS_NOT_SUPPORTED: return hipErrorNotSupported;
    default: return hipErrorUnknown;
    }
}
