/* The importer's passes, in their order. */
#ifndef ROSEHIP_COMPILER_IMPORT_PASSES_H
#define ROSEHIP_COMPILER_IMPORT_PASSES_H

#include "compiler/ir/unit.h"

/* Returns through memory the unions whose LLVM type leaves out some of their bytes. */
void import_unions(struct unit *unit);

/* Refuses the constants that Clang has lost, and narrows conversions as the chip does. */
void import_constants(struct unit *unit);

/* Takes amdgcn's data layout, but for what CUDA lays out otherwise. */
void import_layout(struct unit *unit);

/* A __managed__ variable becomes a pointer to memory that the runtime allocates. */
void import_managed(struct unit *unit);

/* The same for the bitcode of a host pass, which then registers such variables as managed. */
void import_managed_for_host(struct unit *unit);

/* Strings, vtables and other variables of Clang's own go to constant or global memory. */
void import_globals(struct unit *unit);

/* Local variables go to private memory. */
void import_locals(struct unit *unit);

/* A kernel's pointers are global, and it copies its structures from constant memory. Other
 * functions use theirs where the caller has made them. */
void import_parameters(struct unit *unit);

/* Lets divisions and roots of floats be inexact, where the build asks for that. */
void import_estimates(struct unit *unit);

/* Gives atomics the scopes that Clang drops. */
void import_scopes(struct unit *unit);

/* vprintf and its buffer become a call for each argument. */
void import_printf(struct unit *unit);

/* Links what cuda.bc defines: llvm.nvvm.a.b is its __nvvm_a_b. Refuses NVIDIA's other builtins. */
void import_builtins(struct unit *unit);

/* The triple, and the attributes that name the chip and bound a launch. */
void import_target(struct unit *unit);

/* Gives the uses of `old` the cast of a local variable, and its debug records the variable itself:
 * LLVM keeps those only there when it makes values of it. */
void replace_by_local(LLVMValueRef old, LLVMValueRef flat);

#endif
