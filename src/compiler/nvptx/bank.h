/* What the two halves of nvptx_read_bank share. */
#ifndef ROSEHIP_COMPILER_NVPTX_BANK_H
#define ROSEHIP_COMPILER_NVPTX_BANK_H

#include "compiler/ir/inspect.h"
#include "compiler/nvptx/passes.h"

struct reader {
    struct unit *unit;
    LLVMValueRef marker, array;
    struct map pointers; /* those that can lead only to banked variables */
    struct map in_large; /* those of them that may lead to one that is not small */
    struct map twins;
};

/* Whether it is a load that the bank could serve. */
bool is_candidate(const struct reader *reader, LLVMValueRef instruction);

/* bank_choice.c */

/* If this returns true, the reader's pointers must be found again. */
bool unroll_dense_loops(const struct reader *reader);
value_list choose_bank_loads(const struct reader *reader);

#endif
