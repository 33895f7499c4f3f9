/* The findings that a project knows of. */
#ifndef ROSEHIP_RUNTIME_CHECK_SUPPRESSIONS_H
#define ROSEHIP_RUNTIME_CHECK_SUPPRESSIONS_H

#include "runtime/check/findings.h"

hipError_t suppressions_configure(void);
bool suppressions_match(const struct finding *finding);

bool suppressions_are_written(void);
/* If they are, appends those of the finding that the file lacks. */
void suppressions_write(const struct finding *finding);

#endif
