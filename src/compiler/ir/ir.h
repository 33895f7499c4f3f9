/* Short forms for reading and building LLVM IR through the C API. */
#ifndef ROSEHIP_COMPILER_IR_IR_H
#define ROSEHIP_COMPILER_IR_IR_H

#include "base/array.h"
#include "base/map.h"
#include "compiler/ir/unit.h"

#include <stdint.h>

/* rosehip-kc is short-lived: this memory is zeroed and never freed, and failure ends the run. */
void *allocate(size_t count, size_t size);
#define ALLOCATE(type, count) ((type *)allocate(count, sizeof(type)))
void require_memory(bool obtained);
#define PUSH(array, ...) require_memory(array_push(array, __VA_ARGS__))
#define MAP_PUT(map, key, value) require_memory(map_put(map, key, value))

typedef ARRAY(LLVMValueRef) value_list;

/* An array and its length, as two arguments. */
#define VALUES(...)                                                                                \
    (LLVMValueRef[]){__VA_ARGS__}, (unsigned)COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))
#define TYPES(...) (LLVMTypeRef[]){__VA_ARGS__}, (unsigned)COUNT_OF(((LLVMTypeRef[]){__VA_ARGS__}))
#define NONE NULL, 0

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument names a variable.
#define FOR_FUNCTIONS(f, module)                                                                   \
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
#define FOR_BLOCK(i, block)                                                                        \
    for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; i = LLVMGetNextInstruction(i))
#define FOR_PHIS(i, block)                                                                         \
    for (LLVMValueRef i = LLVMGetFirstInstruction(block); LLVMIsAPHINode(i);                       \
         i = LLVMGetNextInstruction(i))
#define FOR_USERS(user, value)                                                                     \
    for (LLVMUseRef user##_use = LLVMGetFirstUse(value); user##_use;                               \
         user##_use = LLVMGetNextUse(user##_use))                                                  \
        for (LLVMValueRef user = LLVMGetUser(user##_use); user; user = NULL)
/* The body may erase or replace the current instruction. */
#define FOR_INSTRUCTIONS(i, function)                                                              \
    for (LLVMValueRef i = first_instruction(function), i##_next = next_instruction(i); i;          \
         i = i##_next, i##_next = next_instruction(i))
// NOLINTEND(bugprone-macro-parentheses)

LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);

const char *name_of(LLVMValueRef value);
LLVMValueRef function_of(LLVMValueRef instruction);
/* Of an instruction or a constant expression; 0 for any other value. */
LLVMOpcode opcode_of(LLVMValueRef value);
/* The function that `value` calls directly, or NULL. */
LLVMValueRef callee_of(LLVMValueRef value);
/* Whether `value` calls `name`, or an overload of it such as name.f32. */
bool calls(LLVMValueRef value, const char *name);
bool is_kernel(LLVMValueRef function);
bool is_integer(LLVMTypeRef type);
bool is_pointer(LLVMTypeRef type);
bool is_vector(LLVMTypeRef type);
/* A vector, struct or array. */
bool is_composite(LLVMTypeRef type);
/* The address that a load, store or atomic instruction touches, else NULL. */
LLVMValueRef address_of(LLVMValueRef instruction);
/* The type that it moves. */
LLVMTypeRef accessed_type(LLVMValueRef instruction);
unsigned space_of(LLVMValueRef pointer);
/* Follows offsets and address-space casts back as far as they go. */
LLVMValueRef base_object(LLVMValueRef pointer);
/* Whether `value` is an integer constant of at most 64 bits; sign-extends it. */
bool integer_constant(LLVMValueRef value, int64_t *out);
/* Reads a METADATA_OFFSET or METADATA_NUMBER attachment. */
bool global_number(LLVMValueRef global, const char *kind, uint64_t *out);
/* Whether a fence or atomic instruction orders nothing outside its block. */
bool is_block_scoped(LLVMValueRef instruction);

/* A getelementptr as a constant plus a sum of index * scale, in bytes. */
struct gep {
    int64_t constant;
    unsigned count;
    struct gep_term {
        LLVMValueRef index;
        int64_t scale;
    } *terms;
};
struct gep gep_terms(LLVMTargetDataRef layout, LLVMValueRef gep);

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
LLVMTypeRef scalar_type(LLVMTypeRef type);

/* A value of the attribute "memory". */
enum { INACCESSIBLE_MEMORY_ONLY = 3 << 2 };

/* Promises that what `load` reads does not change while the kernel runs. */
void mark_invariant(const struct unit *unit, LLVMValueRef load);
void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                   uint64_t value);
void remove_attribute(LLVMValueRef function, const char *name);
bool has_attribute(LLVMValueRef function, const char *name);

/* Declares `name` from the types of the arguments, unless the module has it already. */
LLVMValueRef build_call(struct unit *unit, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_call_to(struct unit *unit, LLVMValueRef function, LLVMValueRef *arguments,
                           unsigned count);
LLVMValueRef build_intrinsic(struct unit *unit, const char *name, LLVMTypeRef *overloads,
                             unsigned overload_count, LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_byte_offset(struct unit *unit, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef build_splat(struct unit *unit, LLVMValueRef element, unsigned count);
/* Appends a block to the function that is being built. */
LLVMBasicBlockRef build_block(struct unit *unit, const char *name);
/* Adds an internal function and moves the builder into its entry block. */
LLVMValueRef build_function(struct unit *unit, const char *name, LLVMTypeRef result,
                            LLVMTypeRef *parameters, unsigned count);
/* Moves the builder before `instruction` and takes on its source line. */
void build_before(struct unit *unit, LLVMValueRef instruction);
void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement);

/* for (index = first; ; index++) { ... if (index + 1 == end) break; }: runs at least once. */
struct counted_loop {
    LLVMValueRef index;
    LLVMBasicBlockRef head;
};
struct counted_loop build_loop(struct unit *unit, LLVMValueRef first);
/* Returns the branch that closes the loop. */
LLVMValueRef build_loop_end(struct unit *unit, struct counted_loop loop, LLVMValueRef end);
/* Stops LLVM from unrolling the loop that `branch` closes. */
void keep_rolled(struct unit *unit, LLVMValueRef branch);

#endif
