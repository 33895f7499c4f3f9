/* The major version of Clang, LLVM and lld. The Makefile and scripts/tools.sh read it here. */
#ifndef ROSEHIP_BASE_LLVM_VERSION_H
#define ROSEHIP_BASE_LLVM_VERSION_H

#define ROSEHIP_LLVM 22

#define SPELT(number) #number
#define SPELT_VALUE(macro) SPELT(macro)
#define ROSEHIP_LLVM_TEXT SPELT_VALUE(ROSEHIP_LLVM)

#endif
