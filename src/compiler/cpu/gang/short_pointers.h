/* Shared and private pointers are 32-bit numbers on the chip, and whole addresses here. Each
 * function takes a scalar or a vector. */
#ifndef ROSEHIP_COMPILER_CPU_GANG_SHORT_POINTERS_H
#define ROSEHIP_COMPILER_CPU_GANG_SHORT_POINTERS_H

#include "compiler/cpu/gang/widener.h"

LLVMValueRef number_of_short_pointer(struct widener *w, LLVMValueRef pointer, unsigned space);
/* The number may also be the low bits of a flat address. */
LLVMValueRef short_pointer_from_number(struct widener *w, LLVMValueRef number, unsigned space);

#endif
