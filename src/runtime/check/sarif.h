/* Findings as SARIF 2.1.0, which editors and code-scanning services read. */
#ifndef ROSEHIP_RUNTIME_CHECK_SARIF_H
#define ROSEHIP_RUNTIME_CHECK_SARIF_H

#include "runtime/check/findings.h"

/* Starts the file, if one is asked for. */
hipError_t sarif_configure(void);

/* Takes all of this process's findings so far. Those of the run's other processes stay. */
void sarif_write(struct finding *const *findings, size_t count);

#endif
