/* The Makefile hashes the compiler's sources, so a cache can be read where no compiler can run. */
#include "base/cache.h"

#ifndef COMPILER_IDENTITY
#define COMPILER_IDENTITY ""
#endif

const char compiler_identity[] = COMPILER_IDENTITY;
