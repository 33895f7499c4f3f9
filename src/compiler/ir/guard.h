/* Lets a pass build straight-line code, and make stretches of it conditional when it has done. */
#ifndef ROSEHIP_COMPILER_IR_GUARD_H
#define ROSEHIP_COMPILER_IR_GUARD_H

#include "base/array.h"
#include "compiler/ir/unit.h"

/* The instructions from `first` to `last` run only if `condition` holds, and else give zeros. */
struct guard {
    LLVMValueRef first, last, condition;
    bool repeats_last; /* or else: a copy of `last` runs alone, whose operands precede `first` */
};
typedef ARRAY(struct guard) guard_list;

/* Moves each stretch into a block of its own, called `name`, and empties the list. A stretch may
 * lie inside an earlier one. */
void guards_apply(struct unit *unit, guard_list *guards, const char *name);

#endif
