/* What an observer of the API can learn of <<<>>>. */
#ifndef ROSEHIP_RUNTIME_API_CONFIGURATION_H
#define ROSEHIP_RUNTIME_API_CONFIGURATION_H

#include <stdbool.h>

/* Whether a kernel's stub has fetched a configuration on this thread since the last such question.
 * The stub's next call is then its launch. */
bool configuration_take_popped(void);

#endif
