#include "base/invariant.h"

#include <stdio.h>
#include <stdlib.h>

void invariant_broken(const char *condition, const char *file, int line)
{
    fprintf(stderr, "rosehip: internal error: %s:%d: '%s' does not hold\n", file, line, condition);
    abort();
}
