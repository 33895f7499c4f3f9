/* A routine is one operation of the BLAS, in all its types and forms. hipBLAS, rocBLAS, cuBLAS and
 * the Fortran BLAS take its parameters in the same order, so one list of them gives the headers,
 * the entry points, the checks of arguments, the checker's regions and the calls of the engines. */
#ifndef ROSEHIP_LIBRARIES_BLAS_CORE_ROUTINE_H
#define ROSEHIP_LIBRARIES_BLAS_CORE_ROUTINE_H

#include "libraries/blas/core/element.h"

// clang-format off
enum routine_id {
    AMAX, AMIN, ASUM, AXPY, COPY, DOT, DOTC, NRM2, ROT, ROT_REAL, ROTG, ROTM, ROTMG, SCAL,
    SCAL_REAL, SWAP,
    GBMV, GEMV, GER, GERC, HEMV, HER, HER2, HPR, SBMV, SPMV, SPR, SPR2, SYMV, SYR, SYR2, TBMV, TBSV,
    TPMV, TPSV, TRMV, TRSV,
    DGMM, GEAM, GEMM, GEMMT, HEMM, HER2K, HERK, HERKX, SYMM, SYR2K, SYRK, SYRKX, TRMM, TRSM, TRTRI,
    GELS, GEQRF, GETRF, GETRI, GETRS, MATINV,
    ROUTINE_COUNT
};
// clang-format on

enum mode { MODE_TRANS_A, MODE_TRANS_B, MODE_UPLO, MODE_SIDE, MODE_DIAG, MODE_COUNT };

/* A count of rows or columns. Those below SIZE_COUNT are numbers that a call holds. */
enum extent {
    EXTENT_ONE,
    EXTENT_FIVE,
    SIZE_M,
    SIZE_N,
    SIZE_K,
    SIZE_KL,
    SIZE_KU,
    SIZE_COUNT,
    EXTENT_OF_SIDE = SIZE_COUNT, /* m if A is on the left, else n */
    EXTENT_ACROSS_SIDE,          /* the other of the two */
    EXTENT_OF_RESULT,            /* m if A is as it is, and n if it is transposed */
    EXTENT_OF_INPUT,             /* the other of the two */
    EXTENT_SHORTER,              /* of m and n */
    EXTENT_LONGER,
};

/* Where a call keeps an operand. */
enum slot { ALPHA, BETA, SLOT_A, SLOT_B, SLOT_C, SLOT_D, SLOT_X, SLOT_Y, SLOT_RESULT, SLOT_COUNT };

enum parameter_kind {
    PARAMETER_END,
    PARAMETER_MODE,
    PARAMETER_SIZE,
    PARAMETER_BATCH_COUNT, /* only in the batched forms */
    PARAMETER_BLAME,       /* an int on the host, for minus the position of a bad argument */
    /* Only in the Ex forms. The last two are hints, which nothing here needs. */
    PARAMETER_COMPUTE_TYPE,
    PARAMETER_ALGORITHM,
    PARAMETER_INVERSE,

    /* The rest are operands. The pointer mode says where the first three lie. */
    OPERAND_SCALAR, /* one for the whole batch */
    OPERAND_VALUES,
    OPERAND_RESULT, /* one for each problem, side by side */
    OPERAND_INFO,   /* the same */
    OPERAND_PIVOTS, /* side by side too, unless the call gives a stride */
    OPERAND_ARRAY,
    OPERAND_PACKED, /* a triangle, with no gap between its columns */
    /* These have an increment or a leading dimension, which is called their step. */
    OPERAND_VECTOR,
    OPERAND_GENERAL,
    OPERAND_TRIANGLE,
    OPERAND_BAND,
    OPERAND_TRIANGLE_BAND,
};

enum type_rule { TYPE_SAME, TYPE_REAL, TYPE_INDEX, TYPE_INT };
enum turn { TURN_NEVER, TURN_WITH_A, TURN_WITH_B };
/* An operand is not read if what scales it is zero. */
enum scale { SCALE_NONE, SCALE_ALPHA, SCALE_BETA };

struct parameter {
    enum parameter_kind kind;
    const char *name;
    unsigned index; /* an enum mode, extent or slot */

    enum native_access access;
    enum extent rows, columns;
    enum turn turn; /* whether a transposition swaps those two */
    enum scale scale;
    enum type_rule type_rule;
    bool has_type;      /* a parameter for it follows in the Ex forms */
    bool is_rocblas_ex; /* no other form has it */
    bool is_optional;   /* may be null */
    bool lacks_const;   /* in hipBLAS, though it is only read */
    bool is_moved;      /* its values are not computed with */
};

/* What makes a call do nothing, provided that beta, if there is one, is 1. */
enum idle_rule { IDLE_NEVER, IDLE_IF_ALPHA_ZERO, IDLE_IF_ALPHA_ONE };
/* The transposition that a routine takes for complex numbers. */
enum transposition_rule { TRANSPOSE_ANY, TRANSPOSE_PLAIN, TRANSPOSE_CONJUGATE };

enum level { LEVEL_1 = 1, LEVEL_2, LEVEL_3, LEVEL_LAPACK };

/* The forms that a routine has, or lacks, beside the usual ones. */
enum {
    ONLY_ROCBLAS = 1,
    ONLY_BATCHED = 2,
    NO_64 = 4,
    NO_64_EX = 8,
    ONLY_CUBLAS = 16,
};

enum { MOST_PARAMETERS = 15 };

struct routine {
    const char *name;
    const char *complex_name;             /* if that differs */
    const char *prefixes[NAMED_ELEMENTS]; /* NULL for a type that it lacks */
    enum level level;
    unsigned forms;
    /* The types that its Ex form takes, or NULL if it has none. Each word has a letter for each
     * operand with `has_type`, and then one for the compute type. */
    const char *mixes;
    const char *cublas_mixes; /* further ones, which only CUDA programs may ask for */
    enum idle_rule idle_rule;
    enum transposition_rule transposition_rule;
    enum extent depth;    /* how many products go into each number of the result, roughly */
    enum extent split[2]; /* along which one problem falls into independent ones */
    struct parameter parameters[MOST_PARAMETERS + 1];
};

extern const struct routine routines[ROUTINE_COUNT];

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument names a variable.
#define FOR_PARAMETERS(parameter, routine)                                                         \
    for (const struct parameter *parameter = (routine)->parameters; parameter->kind; parameter++)

static inline bool is_operand(const struct parameter *parameter)
{
    return parameter->kind >= OPERAND_SCALAR;
}

static inline bool has_step(const struct parameter *parameter)
{
    return parameter->kind >= OPERAND_VECTOR;
}

static inline bool is_written(const struct parameter *parameter)
{
    return parameter->access == NATIVE_WRITE || parameter->access == NATIVE_UPDATE;
}

/* Whether a strided call gives the distance from one problem's operand to the next. */
static inline bool has_stride(const struct parameter *parameter)
{
    return parameter->kind == OPERAND_VALUES || parameter->kind >= OPERAND_PIVOTS;
}

/* Whether a batched call gives an array of pointers for it. */
static inline bool has_pointer_array(const struct parameter *parameter)
{
    return has_stride(parameter) && parameter->kind != OPERAND_PIVOTS;
}

static inline bool falls_into_parts(const struct routine *routine)
{
    return routine->split[0] != EXTENT_ONE;
}

/* All of level 1 but rotg and rotmg. */
static inline bool is_on_vectors(const struct routine *routine)
{
    return routine->level == LEVEL_1 && falls_into_parts(routine);
}

/* Such as "dotu". The prefix goes before it. */
static inline const char *routine_name(const struct routine *routine, enum element type)
{
    return is_complex(type) && routine->complex_name ? routine->complex_name : routine->name;
}

/* What stands for the prefix in an Ex form. */
static inline const char *ex_prefix(enum routine_id id)
{
    return id == AMAX || id == AMIN ? "i" : "";
}

/* The type of an operand, in the form of its routine for `type`. */
static inline enum element parameter_type(const struct parameter *parameter, enum element type,
                                          bool is_64)
{
    switch (parameter->type_rule) {
    case TYPE_SAME: return type;
    case TYPE_REAL: return elements[type].real;
    case TYPE_INDEX: return is_64 ? ELEMENT_INT64 : ELEMENT_INT32;
    default: return ELEMENT_INT32;
    }
}

#endif
