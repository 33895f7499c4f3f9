/* rocBLAS's rules for arguments, in its order: types, modes, sizes, then pointers. */
#ifndef ROSEHIP_LIBRARIES_BLAS_CORE_VALIDATE_H
#define ROSEHIP_LIBRARIES_BLAS_CORE_VALIDATE_H

#include "libraries/blas/core/call.h"

/* rocblas_status_continue if the call is to go on. */
struct verdict {
    rocblas_status status;
    const struct parameter *culprit; /* if one is to blame */
    bool blames_step;
};

/* Completes what a face has filled in: each operand's type and stride, and the batch count. */
void call_complete(struct call *call);

/* Whether a mode has a value that its type names, even if no routine takes it. */
bool mode_is_named(enum mode mode, int value);

/* All that needs no scalar's value. An empty call gives success. */
struct verdict validate_shape(const struct call *call);

/* Whether an operand that may be needed is null, so that only the scalars' values can tell. */
bool call_has_null(const struct call *call);

/* A call that the factors make idle gives success. */
struct verdict validate_pointers(const struct call *call, struct factors factors);

/* From 1, as LAPACK counts, with the handle left out. 0 if no parameter is to blame. */
int culprit_position(const struct call *call, struct verdict verdict);
/* Whether the routine has a parameter that is told that position. */
bool has_blame(const struct routine *routine);

#endif
