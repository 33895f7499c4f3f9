/* Short forms for reading LLVM IR through the C API. Nothing here changes it. */
#ifndef ROSEHIP_COMPILER_IR_INSPECT_H
#define ROSEHIP_COMPILER_IR_INSPECT_H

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

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument names a variable.
#define FOR_FUNCTIONS(f, module)                                                                   \
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
#define FOR_GLOBALS(g, module)                                                                     \
    for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g))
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

unsigned instruction_count(LLVMValueRef function);

const char *name_of(LLVMValueRef value);
LLVMValueRef function_of(LLVMValueRef instruction);
/* Of an instruction or a constant expression; 0 for any other value. */
LLVMOpcode opcode_of(LLVMValueRef value);
/* The function that `value` calls directly, or NULL. */
LLVMValueRef callee_of(LLVMValueRef value);
/* Whether `value` calls `name`, or an overload of it such as name.f32. */
bool calls(LLVMValueRef value, const char *name);
LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);
/* Its place among its function's parameters. */
unsigned parameter_number(LLVMValueRef parameter);
/* Of integers, with either result. */
bool is_division(LLVMValueRef value);
bool is_kernel(LLVMValueRef function);
bool is_integer(LLVMTypeRef type);
bool is_pointer(LLVMTypeRef type);
bool is_vector(LLVMTypeRef type);
/* A vector, struct or array. */
bool is_composite(LLVMTypeRef type);
/* The element of a vector type; any other type itself. */
LLVMTypeRef scalar_type(LLVMTypeRef type);
bool is_void(LLVMTypeRef type);
unsigned type_bits(const struct unit *unit, LLVMTypeRef type);
/* Leaves out a call's callee. */
unsigned operand_count(LLVMValueRef instruction);
unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
/* Whether `value` is a parameter, and has that attribute. */
bool is_parameter_with(LLVMValueRef value, const char *attribute);
/* The value of a function's attribute, or NULL. */
const char *string_attribute(LLVMValueRef function, const char *key);
/* Whether `value` is an alloca with a fixed size and place in its function's frame. */
bool is_fixed_variable(LLVMValueRef value);
/* The address that a load, store or atomic instruction touches, else NULL. */
LLVMValueRef address_of(LLVMValueRef instruction);
/* The type that it moves. */
LLVMTypeRef accessed_type(LLVMValueRef instruction);
bool passes_caches(LLVMValueRef access);
/* A load or store that is neither volatile nor atomic, and does not pass the caches. */
bool is_ordinary_access(LLVMValueRef instruction);
/* A memcpy, memmove or memset that is volatile, as is the copy of a struct with such a member. */
bool is_volatile_transfer(LLVMValueRef instruction);
/* What a call promises of a pointer that it passes. */
uint32_t operand_alignment(LLVMValueRef call, unsigned operand);
unsigned space_of(LLVMValueRef pointer);
/* Follows offsets and address-space casts back as far as they go. */
LLVMValueRef base_object(LLVMValueRef pointer);
/* Whether it is a pointer into shared or private memory by its type, and so has 32 bits. */
bool is_short_pointer(LLVMTypeRef type);
/* Whether it points to shared or private memory, which no other block can see. */
bool is_block_memory(LLVMValueRef pointer);
/* Bytes that an alloca takes for one thread. */
uint64_t private_size(LLVMTargetDataRef layout, LLVMValueRef alloca);
/* Whether `value` is an integer constant of at most 64 bits; sign-extends it. */
bool integer_constant(LLVMValueRef value, int64_t *out);
/* LLVM's number for a kind of metadata, in the context of `value`. */
unsigned metadata_kind(LLVMValueRef value, const char *name);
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
/* A pointer with the constant offsets at its end taken off. */
struct offset_pointer {
    LLVMValueRef base;
    int64_t bytes;
};
struct offset_pointer split_offset(LLVMTargetDataRef layout, LLVMValueRef pointer);
/* A number that every power of two divides which is sure to divide the offset, and no other. */
uint64_t offset_bits(LLVMTargetDataRef layout, LLVMValueRef gep);

#endif
