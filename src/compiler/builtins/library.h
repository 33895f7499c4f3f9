/* What the rewriters of this folder share: access to devlib.bc and calls into it. */
#ifndef ROSEHIP_COMPILER_BUILTINS_LIBRARY_H
#define ROSEHIP_COMPILER_BUILTINS_LIBRARY_H

#include "compiler/builtins/builtins.h"
#include "compiler/ir/guard.h"

#include <setjmp.h>

enum { MAX_OPERANDS = 16 };

struct library {
    struct unit *unit;
    provided_function *provided;
    LLVMModuleRef module; /* devlib.bc without its bodies; read when first needed */
    refusal_list refusals;
    jmp_buf *abandon;  /* leaves the rewriter that is at work */
    guard_list guards; /* what that one has asked for */
    bool is_checked;   /* the checker will see what is built */
};

/* A bitcode file of the prefix, without its bodies. */
LLVMModuleRef library_open(const struct unit *unit, const char *file);

/* Links those of its functions that the unit calls, which get the attribute `mark`, and disposes of
 * it. */
void library_link_marked(struct unit *unit, LLVMModuleRef library, const char *mark);

/* Declares the library's function of that name in the unit; NULL if there is none. */
LLVMValueRef library_declare(struct library *library, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Whether the back end deals with calls of this declaration. */
bool is_back_end_function(const struct library *library, LLVMValueRef function);

bool library_defines(struct library *library, LLVMValueRef declaration);

/* Links what the unit declares and the library defines. Returns whether there was any. */
bool library_link(struct library *library);

/* Calls `function` with as many of `arguments` as it takes, reinterpreting each. */
LLVMValueRef call_with_bits(struct unit *unit, LLVMValueRef function,
                            const LLVMValueRef *arguments);

/* What a library's function has returned, as the result of an intrinsic. For one with several
 * results, the library returns a vector with an element for each. */
LLVMValueRef as_result(struct unit *unit, LLVMValueRef value, LLVMTypeRef type);

bool has_prefix(const char *text, const char *prefix);

/* Notes that `what` at `instruction` has no translation. */
void note_unsupported(struct library *library, LLVMValueRef instruction, const char *kind,
                      const char *what);
/* The same from within a rewriter, which is abandoned. */
_Noreturn void fail_unsupported(struct library *library, LLVMValueRef instruction, const char *kind,
                                const char *what);

_Noreturn void refuse_builtin(struct library *library, LLVMValueRef call);

/* A rewriter builds no branch. This makes one when it has finished, unless `condition` is NULL. */
void add_guard(struct library *library, LLVMValueRef first, LLVMValueRef last,
               LLVMValueRef condition);

/* Notes the uses of what nothing defines, and the constructs that no back end has. */
void note_unsupported_constructs(struct library *library);

/* Each builds at the unit's builder, which stands before the instruction, and then replaces it. */
typedef void rewriter(struct library *library, LLVMValueRef instruction);
rewriter *access_rewriter(LLVMValueRef instruction);     /* NULL: no builtin of accesses.h */
rewriter *wave_state_rewriter(LLVMValueRef instruction); /* NULL: not endpgm or fpenv */
rewriter *tensor_rewriter(LLVMValueRef instruction);     /* NULL: none of tensor_names.h */
void rewrite_intrinsic(struct library *library, LLVMValueRef call);
void rewrite_matrix(struct library *library, LLVMValueRef call);
void rewrite_power(struct library *library, LLVMValueRef call); /* of __ocml_pow_f32 */
void rewrite_remainder(struct library *library, LLVMValueRef frem);
bool is_assembly(LLVMValueRef instruction);
void rewrite_assembly(struct library *library, LLVMValueRef call);
void rewrite_get_register(struct library *library, LLVMValueRef call);
void rewrite_set_register(struct library *library, LLVMValueRef call);
void rewrite_message(struct library *library, LLVMValueRef call); /* s_sendmsg_rtn */
bool is_conversion(LLVMValueRef instruction);                     /* to or from a small float */
void rewrite_conversion(struct library *library, LLVMValueRef call);
bool rewrite_math(struct library *library, LLVMValueRef call); /* false: not a math intrinsic */

#endif
