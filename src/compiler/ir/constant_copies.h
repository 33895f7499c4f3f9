/* Clang makes a constant variable of any constant initializer, and copies from it. These write such
 * a constant out as stores, for one that holds an address which is only known as the code runs. */
#ifndef ROSEHIP_COMPILER_IR_CONSTANT_COPIES_H
#define ROSEHIP_COMPILER_IR_CONSTANT_COPIES_H

#include "compiler/ir/unit.h"

#include <stdint.h>

/* Stores each scalar of `constant`, which starts `at` bytes past `to`. */
void store_parts(struct unit *unit, LLVMValueRef constant, LLVMValueRef to, uint64_t at);

/* Replaces the whole copies from `address`, a variable with this `value` or a cast of one. Returns
 * whether any use is left. */
bool expand_copies(struct unit *unit, LLVMValueRef address, LLVMValueRef value);

#endif
