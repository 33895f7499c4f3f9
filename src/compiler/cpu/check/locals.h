/* Promoting a variable to values would lose the fact that it starts unwritten. So each is first
 * copied into, where it is declared, from a global that stands for what was never written. What
 * promotion leaves of that copy, be it loads or copies, are its *marks*. */
#ifndef ROSEHIP_COMPILER_CPU_CHECK_LOCALS_H
#define ROSEHIP_COMPILER_CPU_CHECK_LOCALS_H

#include "compiler/ir/unit.h"

void mark_locals(struct unit *unit);
bool is_mark(LLVMValueRef instruction);
void remove_unused_marks(struct unit *unit);
/* What was never written is 0 from then on. */
void remove_marks(struct unit *unit);

#endif
