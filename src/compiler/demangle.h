#ifndef ROSEHIP_COMPILER_DEMANGLE_H
#define ROSEHIP_COMPILER_DEMANGLE_H

/* `rosehip-kc demangle` reads a symbol from standard input, and prints its C++ name on a line. It
 * knows all that this LLVM's Clang makes, which the system's C++ library may not. */
int demangle_command(int argc, char **argv);

#endif
