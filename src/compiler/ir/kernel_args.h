/* amdgcn's kernarg layout, which the bundle records and every back end reads arguments by. */
#ifndef ROSEHIP_COMPILER_IR_KERNEL_ARGS_H
#define ROSEHIP_COMPILER_IR_KERNEL_ARGS_H

#include "base/bundle.h"
#include "compiler/ir/unit.h"

/* Fills a slot of `out` for each parameter and returns the end of the last one. The module must
 * still have amdgcn's data layout. */
unsigned kernel_arg_layout(LLVMModuleRef module, LLVMValueRef kernel, struct bundle_arg *out,
                           unsigned *out_align);

/* The type of the value that a `byref` parameter points to, or NULL for one passed directly. */
LLVMTypeRef kernel_arg_byref_type(LLVMValueRef kernel, unsigned index);

enum { NO_ARGUMENT = -1 };

/* Where `pointer` lies among the bytes of the kernel's arguments, if it is one of them or a member
 * of one; else NO_ARGUMENT. `arguments` is the kernel's layout. */
int64_t kernel_arg_place(const struct unit *unit, LLVMValueRef kernel,
                         const struct bundle_arg *arguments, LLVMValueRef pointer);

/* The chip keeps a local array of up to this many bytes in registers, however it is indexed. */
enum { LARGEST_REGISTER_ARRAY = 64 };

enum { DEFAULT_MAX_THREADS = 1024 };

/* The most threads that a block of the kernel may have. */
uint32_t kernel_launch_bound(LLVMValueRef kernel);
void set_kernel_launch_bound(LLVMValueRef kernel, uint32_t bound);

#endif
