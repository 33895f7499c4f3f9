/* NVIDIA's tensor-core instructions, and the copies that feed them. Stored bitcode calls LLVM's
 * builtins for these, whose names say all about them. */
#ifndef ROSEHIP_COMPILER_BUILTINS_TENSOR_NAMES_H
#define ROSEHIP_COMPILER_BUILTINS_TENSOR_NAMES_H

#include "compiler/ir/matrix.h"

enum tensor_operation {
    /* A whole warp runs these together. */
    TENSOR_PRODUCT,   /* mma, wmma.mma: (A's items, B's, C's) */
    TENSOR_LOAD,      /* wmma.load: (address, perhaps a stride) */
    TENSOR_STORE,     /* wmma.store: (address, items, perhaps a stride) */
    TENSOR_LOAD_ROWS, /* ldmatrix: (address of a row) */

    TENSOR_COPY,   /* cp.async: (target, source, perhaps the bytes to read) */
    TENSOR_COMMIT, /* cp.async.commit_group */
    TENSOR_WAIT,   /* cp.async.wait_group: (groups that may stay pending), and wait_all */
};

enum fragment_use { USE_A, USE_B, USE_SUMS };

struct tensor_instruction {
    enum tensor_operation operation;
    bool is_wmma, saturates, has_stride, transposes;
    bool has_half_sums;
    unsigned rows, columns, depth;
    enum fragment_use use; /* of a load or store */
    bool by_columns[2];    /* the fragment in memory; or A and B of a product */
    /* Of A and B, or first of the fragment. F32 also stands for tf32, and XOR_BITS for any word. */
    enum number_type types[2];
    unsigned count;       /* the matrices of ldmatrix, or the bytes of a copy */
    unsigned oldest_chip; /* 80 for sm_80 */
};

/* False if `name` is none of those, or one that is not supported. */
bool parse_tensor_name(const char *name, struct tensor_instruction *out);

/* A call of cp.async may have this attribute, whose value is the qualifier of a prefetch. */
#define PREFETCH_ATTRIBUTE "rosehip-prefetch"

#endif
