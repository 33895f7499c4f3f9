/* `rosehip-kc cpu` turns one kernel from amdgcn bitcode into a shared object: see abi/cpu_kernel.h.
 * With --passes=A,B it runs only those, and prints the result. */
#ifndef ROSEHIP_COMPILER_CPU_COMMAND_H
#define ROSEHIP_COMPILER_CPU_COMMAND_H

int cpu_command(int argc, char **argv);

#endif
