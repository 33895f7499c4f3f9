/* Where Rosehip is installed. A prefix can be moved, so each part finds it from its own file. */
#ifndef ROSEHIP_BASE_PREFIX_H
#define ROSEHIP_BASE_PREFIX_H

#include <stdbool.h>

#define ROSEHIP_VERSION "0.1.0"

/* Programs of the prefix, for prefix_file. */
#define PREFIX_HIPCC "bin/hipcc"
#define PREFIX_NVCC "cuda/bin/nvcc"
#define PREFIX_CLANG "bin/amdclang++"
#define PREFIX_KERNEL_COMPILER "lib/rosehip/rosehip-kc"

/* Files of the prefix. */
#define PREFIX_TOOLKIT "cuda"
#define PREFIX_HOST_BUILTINS "lib/librosehip_builtins.a"
#define PREFIX_GDB_SCRIPT "share/rosehip/gdb/rosehip.py"
#define PREFIX_RTC_HEADERS "include/hip/device/rtc"

/* An absolute path, or NULL if it cannot be found. Safe from any thread. */
const char *prefix_folder(void);

/* Returns PREFIX/relative, which the caller frees, or NULL. */
char *prefix_file(const char *relative);

/* Whether the source file is one of HIP's, Clang's or the C++ library's headers. */
bool is_toolchain_header(const char *path);

#endif
