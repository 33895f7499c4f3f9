/* Lets checked code fuse the same products with the same sums as unchecked code, although its tests
 * split blocks and keep loads apart. The unchecked copy notes what it does, by place in the source.
 */
#ifndef ROSEHIP_COMPILER_CPU_PREPARE_FUSIONS_H
#define ROSEHIP_COMPILER_CPU_PREPARE_FUSIONS_H

#include "compiler/ir/inspect.h"

/* Bits. Both are noted for a macro or an unrolled loop whose copies differ. */
enum fusion { FUSION_UNKNOWN, FUSION_MADE, FUSION_NOT_MADE };

/* `product` is NULL for a term that is none. */
void fusion_note(struct map *fusions, LLVMValueRef sum, LLVMValueRef product, bool is_made);
enum fusion fusion_recall(const struct map *fusions, LLVMValueRef sum, LLVMValueRef product);

/* A load that is skipped gives 0, so LLVM moves its product with a constant into the guarded block.
 * This brings such products back out, to where their sums are. */
void fusions_expose_products(struct unit *unit, LLVMValueRef function);

#endif
