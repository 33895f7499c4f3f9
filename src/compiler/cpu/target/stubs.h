/* Stands in for a system library at link time. The machine that compiles a kernel may lack the one
 * that will be loaded with it, as it does when the two are of different families. */
#ifndef ROSEHIP_COMPILER_CPU_TARGET_STUBS_H
#define ROSEHIP_COMPILER_CPU_TARGET_STUBS_H

/* The path of a shared object that has the name `soname` and no symbols. Only this process and its
 * children can open it. Returns NULL, with errno set, if it cannot be made. */
const char *make_stub_library(const char *soname, unsigned elf_machine);

#endif
