#include "libraries/blas/core/routine.h"

// clang-format off

#define REALS {"s", "d"}
#define COMPLEXES {NULL, NULL, "c", "z"}
#define ALL_FOUR {"s", "d", "c", "z"}

#define TRANS {PARAMETER_MODE, "transA", MODE_TRANS_A}
#define TRANS_B {PARAMETER_MODE, "transB", MODE_TRANS_B}
#define UPLO {PARAMETER_MODE, "uplo", MODE_UPLO}
#define SIDE {PARAMETER_MODE, "side", MODE_SIDE}
#define DIAG {PARAMETER_MODE, "diag", MODE_DIAG}
#define M {PARAMETER_SIZE, "m", SIZE_M}
#define N {PARAMETER_SIZE, "n", SIZE_N}
#define K {PARAMETER_SIZE, "k", SIZE_K}
#define KL {PARAMETER_SIZE, "kl", SIZE_KL}
#define KU {PARAMETER_SIZE, "ku", SIZE_KU}
#define NRHS {PARAMETER_SIZE, "nrhs", SIZE_K}
#define BATCH {PARAMETER_BATCH_COUNT, "batchCount"}
#define BLAME {PARAMETER_BLAME, "info"}
#define COMPUTE {PARAMETER_COMPUTE_TYPE, "computeType"}
#define ALGORITHM {PARAMETER_ALGORITHM, "algo"}
#define INVERSE {PARAMETER_INVERSE, "invA"}

/* An operand is its kind, name and slot, then its access, its rows and columns, and any more. */
#define ALPHA_(...) {OPERAND_SCALAR, "alpha", ALPHA, NATIVE_READ, __VA_ARGS__}
#define BETA_(...) {OPERAND_SCALAR, "beta", BETA, NATIVE_READ, __VA_ARGS__}
#define RESULT(...) {OPERAND_RESULT, "result", SLOT_RESULT, NATIVE_WRITE, __VA_ARGS__}
#define VALUES(name, slot, ...) {OPERAND_VALUES, name, slot, __VA_ARGS__}
#define INFO(name) {OPERAND_INFO, name, SLOT_RESULT, NATIVE_WRITE, .type_rule = TYPE_INT}
#define PIVOTS(access, ...)                                                                        \
    {OPERAND_PIVOTS, "ipiv", SLOT_X, access, SIZE_N, .type_rule = TYPE_INT, __VA_ARGS__}
#define X(...) {OPERAND_VECTOR, "x", SLOT_X, __VA_ARGS__}
#define Y(...) {OPERAND_VECTOR, "y", SLOT_Y, __VA_ARGS__}
#define A(kind, ...) {OPERAND_##kind, "A", SLOT_A, __VA_ARGS__}
#define B(...) {OPERAND_GENERAL, "B", SLOT_B, __VA_ARGS__}
#define C(kind, ...) {OPERAND_##kind, "C", SLOT_C, __VA_ARGS__}

#define IN NATIVE_READ
#define OUT NATIVE_WRITE
#define INOUT NATIVE_UPDATE
#define BY_ALPHA .scale = SCALE_ALPHA
#define BY_BETA .scale = SCALE_BETA
#define REAL .type_rule = TYPE_REAL
#define TYPED .has_type = true
#define MOVED .is_moved = true
#define ACCUMULATES .idle_rule = IDLE_IF_ALPHA_ZERO
#define PARAMETERS(...) .parameters = {__VA_ARGS__}

/* ---- Families of routines that differ in little ---- */

#define ON_VECTORS LEVEL_1, .split = {SIZE_N}
#define FIND_INDEX                                                                                 \
    ON_VECTORS, .cublas_mixes = "hh bb ss dd cc zz",                                               \
    PARAMETERS(N, X(IN, SIZE_N, TYPED), BATCH, RESULT(.type_rule = TYPE_INDEX))
#define SAME_TYPES .cublas_mixes = "hhh bbb sss ddd ccc zzz"
#define INNER_PRODUCT                                                                              \
    ON_VECTORS, .mixes = "hhhh hhhs bbbs ssss ssdd dddd cccc zzzz",                                \
    PARAMETERS(N, X(IN, SIZE_N, TYPED), Y(IN, SIZE_N, TYPED), BATCH, RESULT(TYPED), COMPUTE)
#define ROTATION(...)                                                                              \
    ON_VECTORS, PARAMETERS(N, X(INOUT, SIZE_N, TYPED), Y(INOUT, SIZE_N, TYPED),                    \
        {OPERAND_SCALAR, "c", ALPHA, IN, REAL},                                                    \
        {OPERAND_SCALAR, "s", BETA, IN, TYPED, __VA_ARGS__}, BATCH, COMPUTE)
#define SCALING(...)                                                                               \
    ON_VECTORS, .idle_rule = IDLE_IF_ALPHA_ONE,                                                    \
    PARAMETERS(N, ALPHA_(TYPED, __VA_ARGS__), X(INOUT, SIZE_N, TYPED), BATCH, COMPUTE)

/* y = alpha A x + beta y, where A is square. Any more sizes follow n. */
#define SQUARE_PRODUCT(kind, ...)                                                                  \
    LEVEL_2, ACCUMULATES,                                                                          \
    PARAMETERS(UPLO, N, __VA_ARGS__ __VA_OPT__(,) ALPHA_(), A(kind, IN, SIZE_N, SIZE_N, BY_ALPHA), \
               X(IN, SIZE_N, BY_ALPHA), BETA_(), Y(INOUT, SIZE_N, BY_BETA), BATCH)
#define GENERAL_PRODUCT(kind, ...)                                                                 \
    LEVEL_2, ACCUMULATES,                                                                          \
    PARAMETERS(TRANS, M, N, __VA_ARGS__ __VA_OPT__(,) ALPHA_(),                                    \
               A(kind, IN, SIZE_M, SIZE_N, BY_ALPHA), X(IN, EXTENT_OF_INPUT, BY_ALPHA), BETA_(),   \
               Y(INOUT, EXTENT_OF_RESULT, BY_BETA), BATCH)
#define TRIANGLE_ON_VECTOR(kind, ...)                                                              \
    LEVEL_2,                                                                                       \
    PARAMETERS(UPLO, TRANS, DIAG, N, __VA_ARGS__ __VA_OPT__(,) A(kind, IN, SIZE_N, SIZE_N),        \
               X(INOUT, SIZE_N), BATCH)
#define OUTER_PRODUCT                                                                              \
    LEVEL_2, ACCUMULATES, .split = {SIZE_N},                                                       \
    PARAMETERS(M, N, ALPHA_(), X(IN, SIZE_M, BY_ALPHA), Y(IN, SIZE_N, BY_ALPHA),                   \
               A(GENERAL, INOUT, SIZE_M, SIZE_N), BATCH)
#define RANK_ONE(kind, ...)                                                                        \
    LEVEL_2, ACCUMULATES,                                                                          \
    PARAMETERS(UPLO, N, ALPHA_(__VA_ARGS__), X(IN, SIZE_N, BY_ALPHA),                              \
               A(kind, INOUT, SIZE_N, SIZE_N), BATCH)
#define RANK_TWO(kind)                                                                             \
    LEVEL_2, ACCUMULATES,                                                                          \
    PARAMETERS(UPLO, N, ALPHA_(), X(IN, SIZE_N, BY_ALPHA), Y(IN, SIZE_N, BY_ALPHA),                \
               A(kind, INOUT, SIZE_N, SIZE_N), BATCH)

#define FROM_ONE_SIDE LEVEL_3, .depth = EXTENT_OF_SIDE, .split = {EXTENT_ACROSS_SIDE}
#define SIDE_TRIANGLE A(TRIANGLE, IN, EXTENT_OF_SIDE, EXTENT_OF_SIDE, BY_ALPHA)
#define SYMMETRIC_PRODUCT                                                                          \
    FROM_ONE_SIDE, ACCUMULATES,                                                                    \
    PARAMETERS(SIDE, UPLO, M, N, ALPHA_(), SIDE_TRIANGLE, B(IN, SIZE_M, SIZE_N, BY_ALPHA),         \
               BETA_(), C(GENERAL, INOUT, SIZE_M, SIZE_N, BY_BETA), BATCH)
#define INTO_TRIANGLE LEVEL_3, ACCUMULATES, .depth = SIZE_K, .split = {SIZE_N}
#define TALL_A A(GENERAL, IN, SIZE_N, SIZE_K, TURN_WITH_A, BY_ALPHA)
#define TRIANGLE_C C(TRIANGLE, INOUT, SIZE_N, SIZE_N, BY_BETA)
#define RANK_K(rule, ...)                                                                          \
    INTO_TRIANGLE, .transposition_rule = rule,                                                     \
    PARAMETERS(UPLO, TRANS, N, K, ALPHA_(__VA_ARGS__), TALL_A, BETA_(__VA_ARGS__), TRIANGLE_C, BATCH)
#define RANK_K_OF_TWO(rule, ...)                                                                   \
    INTO_TRIANGLE, .transposition_rule = rule,                                                     \
    PARAMETERS(UPLO, TRANS, N, K, ALPHA_(), TALL_A, B(IN, SIZE_N, SIZE_K, TURN_WITH_A, BY_ALPHA),  \
               BETA_(__VA_ARGS__), TRIANGLE_C, BATCH)

#define FACTORS A(GENERAL, IN, SIZE_N, SIZE_N, .lacks_const = true)

const struct routine routines[ROUTINE_COUNT] = {
    [AMAX] = {"amax", .prefixes = {"is", "id", "ic", "iz"}, FIND_INDEX},
    [AMIN] = {"amin", .prefixes = {"is", "id", "ic", "iz"}, FIND_INDEX},
    [ASUM] = {"asum", .prefixes = {"s", "d", "sc", "dz"}, ON_VECTORS,
              .cublas_mixes = "hss bss sss ddd csc zdz",
              PARAMETERS(N, X(IN, SIZE_N, TYPED), BATCH, RESULT(REAL, TYPED), COMPUTE)},
    [AXPY] = {"axpy", .prefixes = {"s", "d", "c", "z", "h"}, ON_VECTORS, ACCUMULATES,
              .mixes = "hhhh hhhs shhs bbbs sbbs ssss dddd cccc zzzz",
              PARAMETERS(N, ALPHA_(TYPED), X(IN, SIZE_N, BY_ALPHA, TYPED), Y(INOUT, SIZE_N, TYPED),
                         BATCH, COMPUTE)},
    [COPY] = {"copy", .prefixes = ALL_FOUR, ON_VECTORS, SAME_TYPES,
              PARAMETERS(N, X(IN, SIZE_N, MOVED, TYPED), Y(OUT, SIZE_N, TYPED), BATCH)},
    [DOT] = {"dot", "dotu", {"s", "d", "c", "z", "h", "bf"}, INNER_PRODUCT},
    [DOTC] = {"dotc", .prefixes = COMPLEXES, INNER_PRODUCT},
    [NRM2] = {"nrm2", .prefixes = {"s", "d", "sc", "dz"}, ON_VECTORS,
              .mixes = "hhs bbs sss ddd css zdd",
              PARAMETERS(N, X(IN, SIZE_N, TYPED), BATCH, RESULT(REAL, TYPED), COMPUTE)},
    [ROT] = {"rot", .prefixes = ALL_FOUR, ROTATION(),
             .mixes = "hhhs bbbs ssss dddd cccc ccsc zzzz zzdz"},
    [ROT_REAL] = {"rot", .prefixes = {NULL, NULL, "cs", "zd"}, ROTATION(REAL)},
    [ROTG] = {"rotg", .prefixes = ALL_FOUR, LEVEL_1,
              PARAMETERS(VALUES("a", SLOT_A, INOUT), VALUES("b", SLOT_B, INOUT),
                         VALUES("c", SLOT_C, OUT, REAL), VALUES("s", SLOT_D, OUT), BATCH)},
    /* The first of the five values says which of the others count. */
    [ROTM] = {"rotm", .prefixes = REALS, ON_VECTORS, ACCUMULATES,
              PARAMETERS(N, X(INOUT, SIZE_N), Y(INOUT, SIZE_N),
                         VALUES("param", ALPHA, IN, EXTENT_FIVE, MOVED), BATCH)},
    [ROTMG] = {"rotmg", .prefixes = REALS, LEVEL_1,
               PARAMETERS(VALUES("d1", SLOT_A, INOUT), VALUES("d2", SLOT_B, INOUT),
                          VALUES("x1", SLOT_X, INOUT), VALUES("y1", SLOT_Y, IN),
                          VALUES("param", SLOT_C, OUT, EXTENT_FIVE), BATCH)},
    [SCAL] = {"scal", .prefixes = ALL_FOUR, SCALING(),
              .mixes = "hhh hhs shs bbs sbs sss ddd ccc scc zzz dzz"},
    [SCAL_REAL] = {"scal", .prefixes = {NULL, NULL, "cs", "zd"}, SCALING(REAL)},
    [SWAP] = {"swap", .prefixes = ALL_FOUR, ON_VECTORS, SAME_TYPES,
              PARAMETERS(N, X(INOUT, SIZE_N, MOVED, TYPED), Y(INOUT, SIZE_N, MOVED, TYPED), BATCH)},

    [GBMV] = {"gbmv", .prefixes = ALL_FOUR, GENERAL_PRODUCT(BAND, KL, KU)},
    [GEMV] = {"gemv", .prefixes = ALL_FOUR, GENERAL_PRODUCT(GENERAL), .split = {EXTENT_OF_RESULT}},
    [GER] = {"ger", "geru", ALL_FOUR, OUTER_PRODUCT},
    [GERC] = {"gerc", .prefixes = COMPLEXES, OUTER_PRODUCT},
    [HEMV] = {"hemv", .prefixes = COMPLEXES, SQUARE_PRODUCT(TRIANGLE)},
    [HER] = {"her", .prefixes = COMPLEXES, RANK_ONE(TRIANGLE, REAL)},
    [HER2] = {"her2", .prefixes = COMPLEXES, RANK_TWO(TRIANGLE)},
    [HPR] = {"hpr", .prefixes = COMPLEXES, RANK_ONE(PACKED, REAL)},
    [SBMV] = {"sbmv", "hbmv", ALL_FOUR, SQUARE_PRODUCT(TRIANGLE_BAND, K)},
    [SPMV] = {"spmv", "hpmv", ALL_FOUR, SQUARE_PRODUCT(PACKED)},
    [SPR] = {"spr", .prefixes = ALL_FOUR, RANK_ONE(PACKED)},
    [SPR2] = {"spr2", "hpr2", ALL_FOUR, RANK_TWO(PACKED)},
    [SYMV] = {"symv", .prefixes = ALL_FOUR, SQUARE_PRODUCT(TRIANGLE)},
    [SYR] = {"syr", .prefixes = ALL_FOUR, RANK_ONE(TRIANGLE)},
    [SYR2] = {"syr2", .prefixes = ALL_FOUR, RANK_TWO(TRIANGLE)},
    [TBMV] = {"tbmv", .prefixes = ALL_FOUR, TRIANGLE_ON_VECTOR(TRIANGLE_BAND, K)},
    [TBSV] = {"tbsv", .prefixes = ALL_FOUR, TRIANGLE_ON_VECTOR(TRIANGLE_BAND, K)},
    [TPMV] = {"tpmv", .prefixes = ALL_FOUR, TRIANGLE_ON_VECTOR(PACKED)},
    [TPSV] = {"tpsv", .prefixes = ALL_FOUR, TRIANGLE_ON_VECTOR(PACKED)},
    [TRMV] = {"trmv", .prefixes = ALL_FOUR, TRIANGLE_ON_VECTOR(TRIANGLE)},
    [TRSV] = {"trsv", .prefixes = ALL_FOUR, TRIANGLE_ON_VECTOR(TRIANGLE)},

    [DGMM] = {"dgmm", .prefixes = ALL_FOUR, LEVEL_3, .split = {SIZE_M, SIZE_N},
              PARAMETERS(SIDE, M, N, A(GENERAL, IN, SIZE_M, SIZE_N), X(IN, EXTENT_OF_SIDE),
                         C(GENERAL, OUT, SIZE_M, SIZE_N), BATCH)},
    [GEAM] = {"geam", .prefixes = ALL_FOUR, LEVEL_3, .split = {SIZE_M, SIZE_N},
              PARAMETERS(TRANS, TRANS_B, M, N, ALPHA_(),
                         A(GENERAL, IN, SIZE_M, SIZE_N, TURN_WITH_A, BY_ALPHA), BETA_(),
                         B(IN, SIZE_M, SIZE_N, TURN_WITH_B, BY_BETA),
                         C(GENERAL, OUT, SIZE_M, SIZE_N), BATCH)},
    [GEMM] = {"gemm", .prefixes = {"s", "d", "c", "z", "h"}, LEVEL_3, ACCUMULATES,
              .depth = SIZE_K, .split = {SIZE_M, SIZE_N},
              .mixes = "hhhhh hhhhs hhsss bbbbs bbsss sssss ddddd ccccc zzzzz yyiii",
              .cublas_mixes = "yysss",
              PARAMETERS(TRANS, TRANS_B, M, N, K, ALPHA_(),
                         A(GENERAL, IN, SIZE_M, SIZE_K, TURN_WITH_A, BY_ALPHA, TYPED),
                         B(IN, SIZE_K, SIZE_N, TURN_WITH_B, BY_ALPHA, TYPED), BETA_(),
                         C(GENERAL, INOUT, SIZE_M, SIZE_N, BY_BETA, TYPED),
                         {OPERAND_GENERAL, "D", SLOT_D, OUT, SIZE_M, SIZE_N, TYPED,
                          .is_rocblas_ex = true},
                         BATCH, COMPUTE, ALGORITHM)},
    [GEMMT] = {"gemmt", .prefixes = ALL_FOUR, INTO_TRIANGLE, .forms = ONLY_ROCBLAS,
               PARAMETERS(UPLO, TRANS, TRANS_B, N, K, ALPHA_(), TALL_A,
                          B(IN, SIZE_K, SIZE_N, TURN_WITH_B, BY_ALPHA), BETA_(), TRIANGLE_C, BATCH)},
    [HEMM] = {"hemm", .prefixes = COMPLEXES, SYMMETRIC_PRODUCT},
    [HER2K] = {"her2k", .prefixes = COMPLEXES, RANK_K_OF_TWO(TRANSPOSE_CONJUGATE, REAL)},
    [HERK] = {"herk", .prefixes = COMPLEXES, RANK_K(TRANSPOSE_CONJUGATE, REAL)},
    [HERKX] = {"herkx", .prefixes = COMPLEXES, RANK_K_OF_TWO(TRANSPOSE_CONJUGATE, REAL)},
    [SYMM] = {"symm", .prefixes = ALL_FOUR, SYMMETRIC_PRODUCT},
    [SYR2K] = {"syr2k", .prefixes = ALL_FOUR, RANK_K_OF_TWO(TRANSPOSE_PLAIN)},
    [SYRK] = {"syrk", .prefixes = ALL_FOUR, RANK_K(TRANSPOSE_PLAIN)},
    [SYRKX] = {"syrkx", .prefixes = ALL_FOUR, RANK_K_OF_TWO(TRANSPOSE_PLAIN)},
    [TRMM] = {"trmm", .prefixes = ALL_FOUR, FROM_ONE_SIDE,
              PARAMETERS(SIDE, UPLO, TRANS, DIAG, M, N, ALPHA_(), SIDE_TRIANGLE,
                         B(IN, SIZE_M, SIZE_N, BY_ALPHA),
                         {OPERAND_GENERAL, "C", SLOT_D, OUT, SIZE_M, SIZE_N}, BATCH)},
    [TRSM] = {"trsm", .prefixes = ALL_FOUR, FROM_ONE_SIDE, .forms = NO_64_EX, .mixes = "s d c z",
              PARAMETERS(SIDE, UPLO, TRANS, DIAG, M, N, ALPHA_(), SIDE_TRIANGLE,
                         B(INOUT, SIZE_M, SIZE_N, BY_ALPHA), BATCH, INVERSE, COMPUTE)},
    [TRTRI] = {"trtri", .prefixes = ALL_FOUR, LEVEL_3, .forms = NO_64, .depth = SIZE_N,
               PARAMETERS(UPLO, DIAG, N, A(TRIANGLE, IN, SIZE_N, SIZE_N),
                          {OPERAND_GENERAL, "invA", SLOT_C, OUT, SIZE_N, SIZE_N}, BATCH)},

    /* The rows of B beyond the right-hand sides are only written. */
    [GELS] = {"gels", .prefixes = ALL_FOUR, LEVEL_LAPACK, .forms = NO_64, .depth = EXTENT_SHORTER,
              .transposition_rule = TRANSPOSE_CONJUGATE,
              PARAMETERS(TRANS, M, N, NRHS, A(GENERAL, INOUT, SIZE_M, SIZE_N),
                         B(INOUT, EXTENT_LONGER, SIZE_K, MOVED), BLAME, INFO("deviceInfo"), BATCH)},
    [GEQRF] = {"geqrf", .prefixes = ALL_FOUR, LEVEL_LAPACK, .forms = NO_64, .depth = EXTENT_SHORTER,
               PARAMETERS(M, N, A(GENERAL, INOUT, SIZE_M, SIZE_N),
                          {OPERAND_ARRAY, "tau", SLOT_X, OUT, EXTENT_SHORTER}, BLAME, BATCH)},
    [GETRF] = {"getrf", .prefixes = ALL_FOUR, LEVEL_LAPACK, .forms = NO_64, .depth = SIZE_N,
               PARAMETERS(N, A(GENERAL, INOUT, SIZE_N, SIZE_N), PIVOTS(OUT, .is_optional = true),
                          INFO("info"), BATCH)},
    [GETRI] = {"getri", .prefixes = ALL_FOUR, LEVEL_LAPACK, .forms = NO_64 | ONLY_BATCHED,
               .depth = SIZE_N,
               PARAMETERS(N, FACTORS, PIVOTS(IN, .is_optional = true, .lacks_const = true),
                          C(GENERAL, OUT, SIZE_N, SIZE_N), INFO("info"), BATCH)},
    [GETRS] = {"getrs", .prefixes = ALL_FOUR, LEVEL_LAPACK, .forms = NO_64, .depth = SIZE_N,
               PARAMETERS(TRANS, N, NRHS, FACTORS, PIVOTS(IN), B(INOUT, SIZE_N, SIZE_K), BLAME,
                          BATCH)},
    [MATINV] = {"matinv", .prefixes = ALL_FOUR, LEVEL_LAPACK, .depth = SIZE_N,
                .forms = NO_64 | ONLY_BATCHED | ONLY_CUBLAS,
                PARAMETERS(N, A(GENERAL, IN, SIZE_N, SIZE_N), C(GENERAL, OUT, SIZE_N, SIZE_N),
                           INFO("info"), BATCH)},
};

// clang-format on
