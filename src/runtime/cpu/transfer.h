/* Copies and fills on the CPU. The scheduler cuts a large one into parts for its workers: a part is
 * a range of the width * height * depth bytes, counted row by row, and starts at a multiple of 64.
 */
#ifndef ROSEHIP_RUNTIME_CPU_TRANSFER_H
#define ROSEHIP_RUNTIME_CPU_TRANSFER_H

#include "runtime/core/command.h"

void cpu_copy_part(const struct copy_command *copy, size_t first, size_t count);
void cpu_fill_part(const struct fill_command *fill, size_t first, size_t count);

#endif
