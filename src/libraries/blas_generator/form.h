/* A form is one entry point: a routine in one face, type, kind of batch and width of integers. */
#ifndef ROSEHIP_LIBRARIES_BLAS_GENERATOR_FORM_H
#define ROSEHIP_LIBRARIES_BLAS_GENERATOR_FORM_H

#include "base/text.h"
#include "libraries/blas/core/call.h"

enum face { FACE_HIPBLAS, FACE_ROCBLAS, FACE_CUBLAS, FACE_COUNT };

extern const char *const face_names[FACE_COUNT];

struct form {
    enum face face;
    enum routine_id id;
    enum element type; /* unless it is an Ex form */
    enum batching batching;
    bool is_64, is_ex;
    /* HIPBLAS_V2 chooses the forms with HIP's own complex types and type enums. cuBLAS has _v2 in
     * the name of each routine that it had before it had handles. */
    bool is_v2, with_flags;
};

/* Each part is a list with commas. */
struct signature {
    struct text parameters;
    struct text fields; /* of the call that they make */
    bool has_blame;
};

void add_name(struct text *out, struct form form);
const char *mode_type(struct form form, enum mode mode);
const char *element_type(struct form form, const struct parameter *parameter);
struct signature signature_of(struct form form);
void signature_free(struct signature *signature);

/* older.c */
void add_older_routine(struct text *out, struct form form, const struct signature *signature);

#endif
