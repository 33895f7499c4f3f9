/* What Clang puts into a vtable for a function that must not be called. */
#include "devlib/cuda/cuda.h"

void __cxa_pure_virtual(void) { __builtin_trap(); }
void __cxa_deleted_virtual(void) { __builtin_trap(); }
