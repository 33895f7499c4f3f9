/* The state of one statement of assembly while it is lowered. A register's value is an SSA value
 * where that is enough. It lies in a slot of the function's frame if the statement has labels, or
 * if another statement can see the register. */
#ifndef ROSEHIP_COMPILER_PTX_STATEMENT_H
#define ROSEHIP_COMPILER_PTX_STATEMENT_H

#include "compiler/ptx/assembly.h"
#include "compiler/ptx/instruction.h"
#include "compiler/ptx/scopes.h"

#include <setjmp.h>

struct ptx_register {
    unsigned bits;
    bool fits_all;      /* it stands for an "n" operand that is no constant yet */
    LLVMValueRef value; /* of any type with those bits; NULL until it is written */
    LLVMValueRef slot;
    const struct declared *declared; /* NULL for an operand and for the carry */
};

/* What the statements of a function share. */
struct frame {
    struct scopes scopes;
    struct ptx_register carry;
};

struct guarded_write {
    struct ptx_register *target;
    LLVMValueRef value;
};

struct statement {
    struct unit *unit;
    struct frame *frame;
    LLVMValueRef call;
    struct assembly assembly;
    struct ptx_register *operands;
    ARRAY(struct ptx_register *) unplaced; /* the declared ones that have no slot */
    ARRAY(LLVMBasicBlockRef) labels;

    LLVMValueRef guard; /* of an instruction that only computes, or NULL */
    bool is_in_branch;  /* around one that acts; its writes wait for the join */
    ARRAY(struct guarded_write) writes;

    struct map inner; /* by name, the registers of the stand-in that is being built */
    struct ptx_register inner_carry;

    const char *refusal;
    jmp_buf abandon; /* where ptx_refuse goes */
};

#define PTX_CARRY_READERS "addc subc madc"

void refuse_other_modifiers(struct ptx_instruction *in);

/* stand_ins.c: returns false, and does nothing, if the instruction is to be lowered in place. */
bool lower_by_stand_in(struct ptx_instruction *in, const struct ptx_opcode *opcode,
                       LLVMValueRef guard);

/* ---- registers.c ---- */

void registers_bind_operands(struct statement *statement);
/* Gives slots to those that later statements can see. */
void registers_keep(struct statement *statement);
/* What the call returns, or NULL. */
LLVMValueRef registers_results(struct statement *statement);
/* Makes the writes of a branch visible, which ends in `taken`. The other way is `skipped`. */
void registers_join(struct statement *statement, LLVMBasicBlockRef taken,
                    LLVMBasicBlockRef skipped);

struct register_shape {
    unsigned bits, elements;
};
/* Refuses a declaration with a type that no register has. */
struct register_shape declared_shape(struct ptx_instruction *in,
                                     const struct ptx_line *declaration);

/* The first of a register's elements; NULL if the name is no register's. */
struct ptx_register *register_find(struct ptx_instruction *in, const char *name,
                                   unsigned *out_elements);
LLVMValueRef register_read(struct statement *statement, struct ptx_register *source);
void register_write(struct statement *statement, struct ptx_register *target, LLVMValueRef value);

/* ---- special_registers.c ---- */

bool is_special_register(const char *name);
LLVMValueRef read_special_register(struct ptx_instruction *in, const struct ptx_operand *operand);

#endif
