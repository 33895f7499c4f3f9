/* Waiting for and writing a value in memory, for streams and graph nodes alike. */
#ifndef ROSEHIP_RUNTIME_CORE_TRANSFER_VALUE_H
#define ROSEHIP_RUNTIME_CORE_TRANSFER_VALUE_H

#include "runtime/core/command.h"

/* Checks a command of the kind COMMAND_WAIT_VALUE or COMMAND_WRITE_VALUE. */
hipError_t value_check(const struct command *command);

/* Checks the arguments of hipStreamBatchMemOp, but not the operations themselves. */
hipError_t value_check_batch(unsigned count, const hipStreamBatchMemOpParams *operations,
                             unsigned flags);
hipError_t value_describe_operation(const hipStreamBatchMemOpParams *operation,
                                    struct command *out_command);

#endif
