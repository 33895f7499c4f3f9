/* The widened form of a scalar value is a list of *items*, by its level: one scalar; a scalar for
 * each part; or a vector for each part. A composite at LEVEL_LANE has those vectors for each leaf
 * in turn. */
#ifndef ROSEHIP_COMPILER_CPU_GANG_VALUES_H
#define ROSEHIP_COMPILER_CPU_GANG_VALUES_H

#include "compiler/cpu/gang/slots.h"

unsigned item_count(const struct widener *w, LLVMTypeRef type, enum level level);
LLVMTypeRef item_type(const struct widener *w, LLVMTypeRef type, enum level level, unsigned item);

/* The value of the first lane of `part`, for a value below LEVEL_LANE. */
LLVMValueRef get_scalar(struct widener *w, LLVMValueRef value, unsigned part);
/* A value at any level as a vector; `item` is a part, plus parts * leaf in a composite. */
LLVMValueRef get_vector(struct widener *w, LLVMValueRef value, unsigned item);
/* Item `item` of a value, as if it had `level`, which is no lower than its own. */
LLVMValueRef get_item(struct widener *w, LLVMValueRef value, enum level level, unsigned item);

/* Copies `items`. */
void set_items(struct widener *w, LLVMValueRef value, const LLVMValueRef *items);

/* The value is to be read from `slot` when it is first needed. */
void set_saved(struct widener *w, LLVMValueRef value, struct slot *slot);

#endif
