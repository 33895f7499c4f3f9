/* What ends a kernel. */
#include "devlib/cuda/cuda.h"

/* Clang puts these into a vtable for a function that must not be called. */
void __cxa_pure_virtual(void) { __builtin_trap(); }
void __cxa_deleted_virtual(void) { __builtin_trap(); }

/* PTX's system call behind assert, which libraries declare themselves to abort with a message. */
void __assertfail(const char *message, const char *file, uint32_t line, const char *function,
                  uint64_t character_size)
{
    (void)character_size;
    const struct device_assertion assertion = {
        .expression = message,
        .file = file,
        .function = function,
        .line = line,
        .block = {block_index(0), block_index(1), block_index(2)},
        .thread = {thread_index(0), thread_index(1), thread_index(2)},
    };
    __rosehip_service(SERVICE_ASSERT, (uintptr_t)&assertion, 0, 0);
    __builtin_trap();
}
