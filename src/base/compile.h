/* Runs rosehip-kc for the cache. It needs no folder: code comes back on its standard output. */
#ifndef ROSEHIP_BASE_COMPILE_H
#define ROSEHIP_BASE_COMPILE_H

#include "base/cache.h"

/* The ends of its output. The program may have taken the exit status, so these tell instead. */
#define COMPILER_SUCCEEDED "ok\n"
#define COMPILER_DISTURBED "again\n"

/* Sets the entry's bytes, or else `refused`. */
bool compile(const struct cache_request *request, struct cache_entry *entry, struct text *errors);

#endif
