/* The numbers in a matrix product, and its arithmetic. Each function builds code for one lane from
 * scalars, or for many from vectors, and so every back end rounds alike. */
#ifndef ROSEHIP_COMPILER_IR_MATRIX_NUMBERS_H
#define ROSEHIP_COMPILER_IR_MATRIX_NUMBERS_H

#include "compiler/ir/unit.h"

#include <stdint.h>

enum number_type {
    /* In the order of the codes by which gfx950's instructions choose among them. */
    NUMBER_E4M3,
    NUMBER_E5M2,
    NUMBER_E2M3,
    NUMBER_E3M2,
    NUMBER_E2M1,

    NUMBER_E4M3_FNUZ,
    NUMBER_E5M2_FNUZ,
    NUMBER_E8M0,
    NUMBER_F16,
    NUMBER_BF16,
    NUMBER_F32,
    NUMBER_F64,

    NUMBER_I8,
    NUMBER_U8,
    NUMBER_I4,
    NUMBER_U4,
    NUMBER_U2,

    /* 32 bits, whose product counts those that are set in both words, or in just one. */
    NUMBER_AND_BITS,
    NUMBER_XOR_BITS,
};

unsigned number_bits(enum number_type type);
bool is_whole_number(enum number_type type);
/* What such numbers are computed in: float, double or i32. */
LLVMTypeRef working_type(const struct unit *unit, enum number_type type);

/* The exact value of the number in a slot of `words`, which are i32 and packed from bit 0. */
LLVMValueRef build_number(struct unit *unit, enum number_type type, const LLVMValueRef *words,
                          unsigned slot);
/* A word of two 16-bit floats, with zeros for the denormal ones. */
LLVMValueRef build_flushed_word(struct unit *unit, enum number_type type, LLVMValueRef word);

/* sum + a * b, rounded once. Integers wrap. */
LLVMValueRef build_product_step(struct unit *unit, enum number_type type, LLVMValueRef sum,
                                LLVMValueRef a, LLVMValueRef b);
/* sum + products * a_scale * b_scale, in which neither scale alone can overflow. */
LLVMValueRef build_scaled_step(struct unit *unit, LLVMValueRef sum, LLVMValueRef products,
                               LLVMValueRef a_scale, LLVMValueRef b_scale);

#endif
