/* The major version of Clang, LLVM and lld. The Makefile and scripts/tools.sh read it here. */
#ifndef ROSEHIP_BASE_LLVM_VERSION_H
#define ROSEHIP_BASE_LLVM_VERSION_H

#define ROSEHIP_LLVM 22

#define VERSION_QUOTE(number) #number
#define VERSION_TEXT(number) VERSION_QUOTE(number)
#define ROSEHIP_LLVM_TEXT VERSION_TEXT(ROSEHIP_LLVM)

#endif
