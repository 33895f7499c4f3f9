/* Only LAPACKE's _work functions are used: the others refuse a matrix that has a NaN. */
#include "libraries/solver/lapack.h"

#include "libraries/common/engine.h"
#include "libraries/solver/foreign.h"
#include "libraries/solver/routines.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAPACK_COL_MAJOR = 102, ASK_FOR_SIZE = -1, LONGEST_SYMBOL = 32, TALLEST_BLOCK = 128 };

#define ROW(real, complex, ...) [ROUTINE_##real] = FOREIGN(real, complex, __VA_ARGS__)

static struct foreign functions[ROUTINE_COUNT] = {
    ROW(getrf, getrf, m, n, A, lda, ipiv),
    ROW(getrs, getrs, trans, n, nrhs, A, lda, ipiv, B, ldb),
    ROW(potrf, potrf, uplo, n, A, lda),
    ROW(potrs, potrs, uplo, n, nrhs, A, lda, B, ldb),
    ROW(potri, potri, uplo, n, A, lda),
    ROW(sytrf, sytrf, uplo, n, A, lda, ipiv, work, lwork),
    ROW(geqrf, geqrf, m, n, A, lda, tau, work, lwork),
    ROW(orgqr, ungqr, m, n, k, A, lda, tau, work, lwork),
    ROW(ormqr, unmqr, side, trans, m, n, k, A, lda, tau, C, ldc, work, lwork),
    ROW(gebrd, gebrd, m, n, A, lda, D, E, tauq, taup, work, lwork),
    ROW(orgbr, ungbr, side, m, n, k, A, lda, tau, work, lwork),
    ROW(sytrd, hetrd, uplo, n, A, lda, D, E, tau, work, lwork),
    ROW(orgtr, ungtr, uplo, n, A, lda, tau, work, lwork),
    ROW(ormtr, unmtr, side, uplo, trans, m, n, A, lda, tau, C, ldc, work, lwork),
    ROW(syevd, heevd, jobz, uplo, n, A, lda, W, work, lwork, iwork, liwork),
    ROW(sygvd, hegvd, itype, jobz, uplo, n, A, lda, B, ldb, W, work, lwork, iwork, liwork),
    /* Divide and conquer finds the vectors several times as fast as gesvd does. */
    [ROUTINE_gesvd] =
        FOREIGN(gesdd, gesdd, jobu, m, n, A, lda, S, U, ldu, V, ldv, work, lwork, iwork),
};

/* The complex forms that take a real workspace too. */
static struct foreign with_rwork[ROUTINE_COUNT] = {
    ROW(syevd, heevd, jobz, uplo, n, A, lda, W, work, lwork, rwork, lrwork, iwork, liwork),
    ROW(sygvd, hegvd, itype, jobz, uplo, n, A, lda, B, ldb, W, work, lwork, rwork, lrwork, iwork,
        liwork),
    [ROUTINE_gesvd] =
        FOREIGN(gesdd, gesdd, jobu, m, n, A, lda, S, U, ldu, V, ldv, work, lwork, rwork, iwork),
};

/* The real form has no rwork, and does not notice it. */
static struct foreign sbev = FOREIGN(sbev, hbev, jobz, uplo, n, k, B, ldb, W, A, lda, work, rwork);

/* Fortran's, which every BLAS has. The lengths of the strings come last. */
typedef void trsm(const char *side, const char *uplo, const char *trans, const char *diag,
                  const int *m, const int *n, const void *alpha, const void *a, const int *lda,
                  void *b, const int *ldb, size_t, size_t, size_t, size_t);
typedef void gemm(const char *trans_a, const char *trans_b, const int *m, const int *n,
                  const int *k, const void *alpha, const void *a, const int *lda, const void *b,
                  const int *ldb, const void *beta, void *c, const int *ldc, size_t, size_t);

static struct {
    trsm *trsm[ENGINE_ELEMENTS];
    gemm *gemm[ENGINE_ELEMENTS];
} blas;

static struct foreign *function_of(enum routine_id id, enum element type)
{
    return is_complex(type) && with_rwork[id].complex_name ? &with_rwork[id] : &functions[id];
}

static bool find_function(const struct engine *engine, struct foreign *foreign, enum element type)
{
    char symbol[LONGEST_SYMBOL];
    snprintf(symbol, sizeof symbol, "LAPACKE_%c%s_work", elements[type].letter,
             foreign_name(foreign, type));
    foreign->functions[type] = engine_need(engine, symbol);
    return foreign->functions[type] != NULL;
}

static bool find_functions(struct engine *engine)
{
    for (enum element type = 0; is_engine_element(type); type++) {
        if (!find_function(engine, &sbev, type))
            return false;
        for (enum routine_id id = 0; id < ROUTINE_COUNT; id++)
            if (functions[id].real_name && !find_function(engine, function_of(id, type), type))
                return false;
    }
    return true;
}

static struct engine engine = {
    .id = ENGINE_LAPACKE,
    .symbols = (const char *const[]){"strsm_", "dtrsm_", "ctrsm_", "ztrsm_", "sgemm_", "dgemm_",
                                     "cgemm_", "zgemm_", NULL},
    .functions = &blas,
    .set_up = find_functions,
};

bool lapack_load(void)
{
    return engine_load(&engine);
}

static struct call in_lapacks_terms(const struct call *call)
{
    struct call terms = *call;
    const char *sides = call->id == ROUTINE_orgbr ? "QP" : "LR";
    terms.side = (unsigned char)sides[call->side - HIPSOLVER_SIDE_LEFT];
    terms.trans = (unsigned char)"NTC"[call->trans - HIPSOLVER_OP_N];
    terms.uplo = call->uplo == HIPSOLVER_FILL_MODE_UPPER ? 'U' : 'L';
    terms.jobz = call->jobz == HIPSOLVER_EIG_MODE_VECTOR ? 'V' : 'N';
    terms.itype = call->itype - HIPSOLVER_EIG_TYPE_1 + 1;
    return terms;
}

/* LAPACK answers with a size in floating point, which may have rounded it down. */
static int64_t size_in(enum element type, const union scalar *answer)
{
    return (int64_t)fmin(ceil(real_at(type, answer, 0) * (1 + 2.0 * FLT_EPSILON)), INT_MAX);
}

static void ask_for_sizes(const struct foreign *foreign, struct call *call)
{
    union scalar work = {.as_double = {0}}, rwork = work;
    int iwork = 0;
    struct call query = *call;
    query.work = &work;
    query.rwork = &rwork;
    query.iwork = &iwork;
    query.lwork = query.lrwork = query.liwork = ASK_FOR_SIZE;
    foreign_call(foreign, LAPACK_COL_MAJOR, &query);
    call->lwork = most_of(size_in(call->type, &work), 1);
    call->lrwork = size_in(call->type, &rwork);
    call->liwork = iwork;

    /* gesdd cannot be asked for these two. They are its manual's, for m >= n. */
    if (call->id == ROUTINE_gesvd) {
        int64_t m = call->m, n = call->n;
        int64_t for_vectors = call->jobu == 'N' ? 0 : n * most_of(5 * n, 2 * (m + n));
        call->lrwork = is_complex(call->type) ? for_vectors + 7 * n : 0;
        call->liwork = 8 * n;
    }
}

int lapack_call(const struct call *call)
{
    const struct foreign *foreign = function_of(routines[call->id].plain, call->type);
    struct call terms = in_lapacks_terms(call);
    if (!foreign_takes(foreign, offsetof(struct call, lwork)))
        return foreign_call(foreign, LAPACK_COL_MAJOR, &terms);

    ask_for_sizes(foreign, &terms);
    /* OpenBLAS may read a column past a matrix in the workspace too. */
    int64_t spare = most_of(most_of(call->m, call->n), TALLEST_BLOCK);
    terms.work = library_scratch(terms.lwork + spare, size_of(call->type));
    terms.rwork = library_scratch(terms.lrwork, size_of(real_of(call->type)));
    terms.iwork = library_scratch(terms.liwork, sizeof(int));
    int info = foreign_call(foreign, LAPACK_COL_MAJOR, &terms);
    free(terms.work);
    free(terms.rwork);
    free(terms.iwork);
    return info;
}

int lapack_call_sbev(const struct call *call)
{
    struct call terms = in_lapacks_terms(call);
    return foreign_call(&sbev, LAPACK_COL_MAJOR, &terms);
}

#define INT(value) (&(int){(int)(value)})

void blas_divide(struct matrix sides, struct matrix triangle, enum division division)
{
    /* The side, the triangle, the operation and the diagonal. */
    static const char *const letters[] = {
        [LEFT_BY_UPPER] = "LUNN",
        [LEFT_BY_ADJOINT_OF_UPPER] = "LUCN",
        [LEFT_BY_UNIT_LOWER] = "LLNU",
        [RIGHT_BY_UPPER] = "RUNN",
    };
    const char *how = letters[division];
    union scalar one = scalar_of(sides.type, 1);
    blas.trsm[sides.type](&how[0], &how[1], &how[2], &how[3], INT(sides.rows), INT(sides.columns),
                          &one, triangle.data, INT(triangle.ld), sides.data, INT(sides.ld), 1, 1, 1,
                          1);
}

void blas_subtract_product(struct matrix c, struct matrix a, struct matrix b)
{
    union scalar one = scalar_of(c.type, 1), minus_one = scalar_of(c.type, -1);
    blas.gemm[c.type]("N", "N", INT(c.rows), INT(c.columns), INT(a.columns), &minus_one, a.data,
                      INT(a.ld), b.data, INT(b.ld), &one, c.data, INT(c.ld), 1, 1);
}
