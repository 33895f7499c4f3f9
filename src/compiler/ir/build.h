/* Short forms for building and changing LLVM IR through the C API. */
#ifndef ROSEHIP_COMPILER_IR_BUILD_H
#define ROSEHIP_COMPILER_IR_BUILD_H

#include "base/array.h"
#include "base/map.h"
#include "compiler/ir/unit.h"

/* An array and its length, as two arguments. */
#define VALUES(...)                                                                                \
    (LLVMValueRef[]){__VA_ARGS__}, (unsigned)COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))
#define TYPES(...) (LLVMTypeRef[]){__VA_ARGS__}, (unsigned)COUNT_OF(((LLVMTypeRef[]){__VA_ARGS__}))
#define NONE NULL, 0

LLVMTypeRef int_type(const struct unit *unit, unsigned bits);
LLVMTypeRef pointer_type(const struct unit *unit);
LLVMTypeRef void_type(const struct unit *unit);
LLVMValueRef const_int(const struct unit *unit, unsigned bits, int64_t value);
LLVMValueRef const_splat(LLVMValueRef element, unsigned count);
/* An integer or floating-point constant of a scalar or vector type. */
LLVMValueRef int_like(LLVMTypeRef type, int64_t value);
LLVMValueRef real_like(LLVMTypeRef type, double value);
/* `element`, or a vector of it if `like` is a vector type. */
LLVMTypeRef type_like(LLVMTypeRef like, LLVMTypeRef element);

/* A value of the attribute "memory". */
enum { ARGUMENT_MEMORY_ONLY = 3, INACCESSIBLE_MEMORY_ONLY = 3 << 2 };

/* Gives `instruction` the metadata `kind`, a node of these constants. */
void set_metadata(const struct unit *unit, LLVMValueRef instruction, const char *kind,
                  LLVMValueRef *constants, unsigned count);
/* Promises that what `load` reads does not change while the kernel runs. */
void mark_invariant(const struct unit *unit, LLVMValueRef load);
void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                   uint64_t value);
void remove_attribute(LLVMValueRef function, const char *name);
void copy_attributes(LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index);
/* Adds all that one function or variable has to another. */
void copy_metadata(LLVMValueRef to, LLVMValueRef from);

/* Declares `name` from the types of the arguments, unless the module has it already. */
LLVMValueRef build_call(struct unit *unit, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count);
/* The same, of a function whose result depends on its arguments alone. */
LLVMValueRef build_const_call(struct unit *unit, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_call_to(struct unit *unit, LLVMValueRef function, LLVMValueRef *arguments,
                           unsigned count);
LLVMValueRef build_indirect_call(struct unit *unit, LLVMValueRef pointer, LLVMTypeRef result,
                                 LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_intrinsic(struct unit *unit, const char *name, LLVMTypeRef *overloads,
                             unsigned overload_count, LLVMValueRef *arguments, unsigned count);
/* An operation on integers, whose second operand is a constant. */
LLVMValueRef build_by(struct unit *unit, LLVMValueRef value, LLVMOpcode opcode, int64_t constant);
LLVMValueRef build_byte_offset(struct unit *unit, LLVMValueRef pointer, LLVMValueRef bytes);
/* The address of element `index` of an array whose elements have `size` bytes. */
LLVMValueRef build_element(struct unit *unit, LLVMValueRef array, uint64_t size,
                           LLVMValueRef index);
/* a * b + c, rounded once. */
LLVMValueRef build_fused(struct unit *unit, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c);
LLVMValueRef build_splat(struct unit *unit, LLVMValueRef element, unsigned count);
/* The same bits as another type, cut or extended with zeros. */
LLVMValueRef reinterpret(struct unit *unit, LLVMValueRef value, LLVMTypeRef type);
/* The same bits as a vector of as many elements as they make. */
LLVMValueRef as_vector_of(struct unit *unit, LLVMValueRef value, LLVMTypeRef element);
/* Keeps LLVM from moving, merging or dropping accesses across this place, and costs nothing. */
void build_compiler_fence(struct unit *unit);
/* The same vector, of which LLVM knows nothing. Its bits are a multiple of FENCED_BITS. */
enum { FENCED_BITS = 32 };
LLVMValueRef build_opaque(struct unit *unit, LLVMValueRef vector);
/* Appends a block to the function that is being built. */
LLVMBasicBlockRef build_block(struct unit *unit, const char *name);
/* Adds an internal function and moves the builder into its entry block. */
LLVMValueRef build_function(struct unit *unit, const char *name, LLVMTypeRef result,
                            LLVMTypeRef *parameters, unsigned count);
/* A function of another type, which takes the name, the attributes and the body of `old`. The body
 * still uses the old parameters. */
LLVMValueRef move_to_type(struct unit *unit, LLVMValueRef old, LLVMTypeRef type);
/* Moves the builder before `instruction` and takes on its source line. */
void build_before(struct unit *unit, LLVMValueRef instruction);
/* The same, but past the phis and allocas that stand there. */
void build_past_declarations(struct unit *unit, LLVMValueRef instruction);
void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement);
/* Wherever `user` has `value` as an operand. */
void replace_operand(LLVMValueRef user, LLVMValueRef value, LLVMValueRef replacement);
/* A phi of `type` beside `phi`, which takes the twin of each incoming value. It is put into `twins`
 * first, so that a loop comes back to it. */
typedef LLVMValueRef twin_function(void *context, LLVMValueRef value);
LLVMValueRef build_twin_phi(struct unit *unit, LLVMValueRef phi, LLVMTypeRef type,
                            struct map *twins, twin_function *twin_of, void *context);
/* Moves what precedes `instruction` in its block to a new block, which takes over the edges into
 * the old one. Returns the new block, and leaves the builder at its end, which has no branch yet.
 */
LLVMBasicBlockRef split_block_before(struct unit *unit, LLVMValueRef instruction);

/* for (index = first; ; index++) { ... if (index + 1 == end) break; }: runs at least once. */
struct counted_loop {
    LLVMValueRef index;
    LLVMBasicBlockRef head;
};
struct counted_loop build_loop(struct unit *unit, LLVMValueRef first);
/* Returns the branch that closes the loop. */
LLVMValueRef build_loop_end(struct unit *unit, struct counted_loop loop, LLVMValueRef end);
/* Says which way a conditional branch nearly always goes. */
void expect_branch(struct unit *unit, LLVMValueRef branch, bool likely);
/* Stops LLVM from unrolling the loop that `branch` closes. */
void keep_rolled(struct unit *unit, LLVMValueRef branch);
/* Has LLVM write that loop out, if it can count the turns. */
void ask_for_unrolling(struct unit *unit, LLVMValueRef branch);
/* Marks that loop for LLVM's vectoriser. */
void ask_for_vectors(struct unit *unit, LLVMValueRef branch);
/* Stops LLVM from moving code out of that loop. */
void forbid_hoisting(struct unit *unit, LLVMValueRef branch);

#endif
