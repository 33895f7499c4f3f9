#include "compiler/ir/source.h"

#include "base/invariant.h"
#include "base/prefix.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char *copy_of(const char *text, unsigned length)
{
    char *copy = ALLOCATE(char, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

static struct source_line file_of(LLVMMetadataRef scope)
{
    static struct map files;
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    if (!file)
        return (struct source_line){"", "", 0};
    struct source_line *known = map_get(&files, file);
    if (!known) {
        unsigned length;
        known = ALLOCATE(struct source_line, 1);
        const char *text = LLVMDIFileGetFilename(file, &length);
        known->file = copy_of(text, length);
        text = LLVMDIFileGetDirectory(file, &length);
        known->folder = copy_of(text, length);
        MAP_PUT(&files, file, known);
    }
    return *known;
}

bool is_library_scope(LLVMMetadataRef scope)
{
    return is_toolchain_header(file_of(scope).file);
}

LLVMMetadataRef user_location(LLVMMetadataRef location)
{
    while (LLVMDILocationGetInlinedAt(location) &&
           is_library_scope(LLVMDILocationGetScope(location)))
        location = LLVMDILocationGetInlinedAt(location);
    return location;
}

LLVMMetadataRef location_near(LLVMValueRef instruction)
{
    LLVMMetadataRef location = NULL;
    /* Clang gives some instructions no line, such as the branch after a short-circuit operator. */
    for (; instruction && (!location || !LLVMDILocationGetLine(location));
         instruction = LLVMGetPreviousInstruction(instruction))
        location = LLVMInstructionGetDebugLoc(instruction) ?: location;
    return location;
}

struct source_line source_line_at(LLVMMetadataRef location)
{
    struct source_line where = file_of(LLVMDILocationGetScope(location));
    where.line = LLVMDILocationGetLine(location);
    return where;
}

struct source_line user_source_line(LLVMValueRef instruction)
{
    LLVMMetadataRef location = location_near(instruction);
    return location ? source_line_at(user_location(location)) : (struct source_line){"", "", 0};
}

LLVMValueRef metadata_operand(const struct unit *unit, LLVMMetadataRef node, unsigned index)
{
    LLVMValueRef value = LLVMMetadataAsValue(unit->context, node);
    unsigned count = LLVMGetMDNodeNumOperands(value);
    REQUIRE(index < count);
    LLVMValueRef operands[count];
    LLVMGetMDNodeOperands(value, operands);
    return operands[index];
}
