/* What a family of instructions is written with. A family is a file with a table of opcodes, which
 * opcodes.c lists. An opcode's function takes the modifiers that it knows, reads all its operands,
 * builds straight-line IR, and then writes its results. It sees nothing of guards, and a modifier
 * that it leaves is refused. Whatever finds a mistake in the instruction does not return. */
#ifndef ROSEHIP_COMPILER_PTX_INSTRUCTION_H
#define ROSEHIP_COMPILER_PTX_INSTRUCTION_H

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ptx/syntax.h"

struct ptx_instruction {
    struct unit *unit;
    LLVMBuilderRef builder;
    const struct ptx_line *line;
    int variant; /* from its opcode's row */

    struct statement *statement;
    uint32_t taken; /* a bit for each modifier */
};

enum ptx_effect {
    PTX_COMPUTES, /* it may be done even where its guard is false */
    PTX_ACTS,     /* it touches memory or other threads, so a guard branches around it */
};

/* A table ends with a row of zeros. */
struct ptx_opcode {
    const char *name; /* up to the first dot */
    void (*lower)(struct ptx_instruction *in);
    enum ptx_effect effect;
    int variant;
    const char *only_with; /* the row is for instructions with one of these modifiers; or NULL */
};

extern const struct ptx_opcode ptx_integers[], ptx_bits[], ptx_reals[], ptx_comparisons[],
    ptx_conversions[], ptx_moves[], ptx_accesses[], ptx_threads[], ptx_video[], ptx_tensors[];

/* NULL if no row is for the line. */
const struct ptx_opcode *ptx_find_opcode(const struct ptx_line *line);

_Noreturn void ptx_refuse(struct ptx_instruction *in, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* ---- modifiers.c. A set of modifiers is a string with spaces between them. ---- */

enum { PTX_ABSENT = -1 };

/* Whether the line has one of the set. */
bool ptx_has(const struct ptx_line *line, const char *set);
/* Takes the first modifier that is in the set, and returns its place there, or PTX_ABSENT. */
int ptx_take_choice(struct ptx_instruction *in, const char *set);
/* The same where there must be one. */
int ptx_need_choice(struct ptx_instruction *in, const char *set);
/* The same, if only whether there is one matters. */
bool ptx_take(struct ptx_instruction *in, const char *set);

enum ptx_class { PTX_BITS, PTX_UNSIGNED, PTX_SIGNED, PTX_REAL };

struct ptx_type {
    const char *name;
    enum ptx_class class;
    unsigned bits;    /* of all of it */
    LLVMTypeRef llvm; /* a vector for f16x2 and its kin, and i1 for pred */
};

#define PTX_INTEGERS "s16 u16 s32 u32 s64 u64"
#define PTX_WORDS "b16 b32 b64"
#define PTX_HALVES "f16 f16x2 bf16 bf16x2"
#define PTX_REALS PTX_HALVES " f32 f64"
#define PTX_SCALARS PTX_WORDS " " PTX_INTEGERS " f32 f64"

/* Takes the first modifier that is in the set, which has only types that registers can have. */
struct ptx_type ptx_take_type(struct ptx_instruction *in, const char *set);
struct ptx_type ptx_type_named(const struct unit *unit, const char *name);

/* .global, .shared and their kin; SPACE_FLAT without one. */
enum address_space ptx_take_space(struct ptx_instruction *in);
/* .eq, .lt and their kin, of integers. */
LLVMIntPredicate ptx_take_relation(struct ptx_instruction *in, bool is_signed);
/* 2 for .v2, and so on; 1 without one. */
unsigned ptx_take_vector(struct ptx_instruction *in);

/* ---- operands.c. A register must have as many bits as the type that it is read as. ---- */

/* Refuses any other number of them. */
void ptx_expect_operands(struct ptx_instruction *in, unsigned least, unsigned most);
const struct ptx_operand *ptx_operand(struct ptx_instruction *in, unsigned index);

LLVMValueRef ptx_read(struct ptx_instruction *in, unsigned index, LLVMTypeRef type);
LLVMValueRef ptx_read_word(struct ptx_instruction *in, unsigned index);
LLVMValueRef ptx_read_predicate(struct ptx_instruction *in, unsigned index);
/* Refuses what is no integer constant. */
int64_t ptx_read_constant(struct ptx_instruction *in, unsigned index);
/* The bits of a register, which are 1 for a predicate; 0 for any other operand. */
unsigned ptx_operand_bits(struct ptx_instruction *in, const struct ptx_operand *operand);
/* [register + offset], as a pointer into `space`. */
LLVMValueRef ptx_read_address(struct ptx_instruction *in, unsigned index, enum address_space space);
/* The same of any operand. */
LLVMValueRef ptx_pointer(struct ptx_instruction *in, const struct ptx_operand *address,
                         enum address_space space);

void ptx_write(struct ptx_instruction *in, unsigned index, LLVMValueRef value);
/* The first operand is d or d|p. */
void ptx_write_pair(struct ptx_instruction *in, LLVMValueRef value, LLVMValueRef predicate);

/* The elements of {a, b, ...} or of a vector register. Any other operand is its own one element. */
struct ptx_operand ptx_elements(struct ptx_instruction *in, unsigned index);
/* Each refuses an operand with another number of elements. */
const struct ptx_operand *ptx_list(struct ptx_instruction *in, unsigned index, unsigned count);
void ptx_read_list(struct ptx_instruction *in, unsigned index, LLVMTypeRef type,
                   LLVMValueRef *out_values, unsigned count);
void ptx_write_list(struct ptx_instruction *in, unsigned index, const LLVMValueRef *values,
                    unsigned count);

/* ld, st and cvt may use a register that is wider than their type. */
enum ptx_fit { PTX_EXACT, PTX_WIDER, PTX_WIDER_SIGNED };
LLVMValueRef ptx_read_operand(struct ptx_instruction *in, const struct ptx_operand *operand,
                              LLVMTypeRef type, enum ptx_fit fit);
void ptx_write_operand(struct ptx_instruction *in, const struct ptx_operand *operand,
                       LLVMValueRef value, enum ptx_fit fit);

/* The flag of add.cc and addc. */
LLVMValueRef ptx_read_carry(struct ptx_instruction *in);
void ptx_write_carry(struct ptx_instruction *in, LLVMValueRef carry);

/* ---- forms.c: what several families build ---- */

/* Calls llvm.nvvm.NAME, which has no overloads. */
LLVMValueRef ptx_builtin(struct ptx_instruction *in, LLVMValueRef *arguments, unsigned count,
                         const char *format, ...) __attribute__((format(printf, 4, 5)));
/* Calls an intrinsic that is overloaded on the type of its first argument alone. */
LLVMValueRef ptx_intrinsic(struct ptx_instruction *in, const char *name, LLVMValueRef *arguments,
                           unsigned count);
/* The same number with elements of `bits` bits. */
LLVMValueRef ptx_resize(struct ptx_instruction *in, LLVMValueRef integer, unsigned bits,
                        bool is_signed);
/* The nearest number that an integer of `bits` bits holds, as wide as the signed `integer`. */
LLVMValueRef ptx_clamp(struct ptx_instruction *in, LLVMValueRef integer, unsigned bits,
                       bool to_signed);
/* The field `number` of a word whose fields have `bits` bits, as a word. */
LLVMValueRef ptx_field(struct ptx_instruction *in, LLVMValueRef word, unsigned number,
                       unsigned bits, bool is_signed);
LLVMValueRef ptx_at_most(struct ptx_instruction *in, LLVMValueRef integer, int64_t most);
LLVMValueRef ptx_select(struct ptx_instruction *in, LLVMValueRef condition, LLVMValueRef chosen,
                        LLVMValueRef other);
/* Compares an integer with a constant. */
LLVMValueRef ptx_test(struct ptx_instruction *in, LLVMValueRef integer, LLVMIntPredicate predicate,
                      int64_t constant);
/* The bits of a real, element by element. */
LLVMValueRef ptx_bits_of(struct ptx_instruction *in, LLVMValueRef real);
/* What .ftz, .sat and .relu do to a real. */
LLVMValueRef ptx_flush(struct ptx_instruction *in, LLVMValueRef real);
LLVMValueRef ptx_saturate(struct ptx_instruction *in, LLVMValueRef real);
LLVMValueRef ptx_rectify(struct ptx_instruction *in, LLVMValueRef real);

/* In the order of PTX_ROUNDINGS. */
enum ptx_rounding { PTX_NEAREST, PTX_TO_ZERO, PTX_DOWN, PTX_UP };
#define PTX_ROUNDINGS "rn rz rm rp"
/* "add", "div" and so on, of floats or doubles, in a rounding that is not PTX_NEAREST. */
LLVMValueRef ptx_directed(struct ptx_instruction *in, const char *operation,
                          enum ptx_rounding rounding, LLVMValueRef *arguments, unsigned count);

#endif
