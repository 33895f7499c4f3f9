/* Inline PTX becomes plain IR, with calls of NVIDIA's builtins and of the import library. So the
 * back ends and the checker see ordinary code. */
#ifndef ROSEHIP_COMPILER_PTX_PTX_H
#define ROSEHIP_COMPILER_PTX_PTX_H

#include "compiler/ir/unit.h"

/* Inlines calls until each statement is in one function with the registers, the scopes and the
 * carry that it takes from others, and each `exit` is in a kernel. */
void ptx_gather(struct unit *unit);

/* Replaces every statement of assembly. One that cannot be is refused if a kernel reaches it. */
void ptx_lower(struct unit *unit);

#endif
