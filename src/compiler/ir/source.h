/* Where an instruction stands in the source, as the user would say it. */
#ifndef ROSEHIP_COMPILER_IR_SOURCE_H
#define ROSEHIP_COMPILER_IR_SOURCE_H

#include "compiler/ir/unit.h"

struct source_line {
    const char *file, *folder; /* "" if not known; the same pointers for the same file */
    unsigned line;
};

/* Looks past code that was inlined from HIP's, Clang's and the C++ library's headers. */
struct source_line user_source_line(LLVMValueRef instruction);

/* The same for a debug location. */
LLVMMetadataRef user_location(LLVMMetadataRef location);

/* The instruction's debug location, or that of the nearest one before it with a line, or NULL. */
LLVMMetadataRef location_near(LLVMValueRef instruction);
struct source_line source_line_at(LLVMMetadataRef location);

/* LLVM's C API reaches some parts of debug information only by their operand numbers. */
LLVMValueRef metadata_operand(const struct unit *unit, LLVMMetadataRef node, unsigned index);

/* Whether a debug scope lies in one of those headers. */
bool is_library_scope(LLVMMetadataRef scope);

#endif
