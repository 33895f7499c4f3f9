/* The routines, on one thread. Each takes one problem, or a part of one that call_narrow made. */
#ifndef ROSEHIP_LIBRARIES_BLAS_CPU_WORK_H
#define ROSEHIP_LIBRARIES_BLAS_CPU_WORK_H

#include "libraries/blas/cpu/openblas.h"

/* vectors.c: level 1, in any types and sizes, and gemv and spr, whose steps may mislead the engine.
 */

/* What a reduction has found in a part of a vector. */
struct partial {
    union {
        double complex sum;
        struct {
            double magnitude;
            int64_t index; /* from 1 */
        };
    };
};

/* The part starts at element `first` of the whole. */
struct partial run_on_vectors(const struct call *part, int64_t first);
/* `later` is of the part that follows that of `earlier`. */
struct partial partial_join(enum routine_id id, struct partial earlier, struct partial later);
void partial_store(const struct call *problem, struct partial whole);
void run_with_steps(const struct call *problem);

/* product.c: gemm, in any types and sizes. */
void run_gemm(const struct call *problem, struct factors factors);
/* Whether a gemm's output starts where an input does. The BLAS forbids that, but a GPU writes a
 * small output last, and programs count on it. So here it works for an output of one tile. */
bool overwrites_input(const struct call *call);
/* Copies a matrix, which may be the same one, and converts its type. */
void matrix_convert(const struct operand *to, const struct operand *from, struct shape shape);

/* rank_update.c: syrk, gemmt and their kin, for some of the columns of C. */
void run_rank_update(const struct call *problem, int64_t first, int64_t count);
void run_complex_syr2(const struct call *problem);

/* elementwise.c, in any sizes. */
void run_geam(const struct call *problem);
void run_dgmm(const struct call *problem);

/* solve.c */
void run_trmm(const struct call *problem);
void run_trtri(const struct call *problem);
void run_lapack(const struct call *problem);

#endif
