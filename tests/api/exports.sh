#!/usr/bin/env bash
# The headers, the library's exports and docs/api.md name the same functions, and a function that
# the page lists as not supported says so when it is called.
set -euo pipefail
export LC_ALL=C
page=$SOURCE_ROOT/docs/api.md

cat > all.c << 'END'
#include <hip/hip_deprecated.h>
#include <hip/hip_gl_interop.h>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#undef hipGetDeviceProperties
#undef hipChooseDevice
void hipGetDeviceProperties(void);
void hipChooseDevice(void);
END
"$LLVM_HOME/bin/clang-$LLVM_VERSION" -I"$HIP_PATH/include" -fsyntax-only -Xclang -ast-dump -fno-color-diagnostics all.c |
    grep -v ' static inline' | sed -nE "s/.*FunctionDecl .* (hip[A-Za-z0-9_]+) '.*/\1/p" | sort -u > declared
nm -D --defined-only "$HIP_PATH/lib/librosehip.so" | awk '$2 != "A" && $3 ~ /^hip/ { print $3 }' | sort -u > exported

# rows STATUS: the functions in the page's rows whose status matches
rows() { grep -E "^\| [^|]+ \| ($1) \|" "$page" | cut -d '|' -f 4 | grep -oE 'hip[A-Za-z0-9_]+' | sort; }
rows 'works|no effect|not supported' > documented

diff declared exported
diff documented exported

{
    echo '#include <dlfcn.h>'
    echo '#include <hip/hip_runtime_api.h>'
    echo '#include "check.h"'
    echo 'int main(void) { static long zeros[64]; CHECK_HIP(hipInit(0));'
    rows 'not supported' | while read -r name; do
        # Some check their arguments first, and want a zero or a pointer.
        call="((hipError_t(*)())dlsym(RTLD_DEFAULT, \"$name\"))"
        echo "CHECK($call(0L, 0L, 0L, 0L, 0L) == hipErrorNotSupported ||"
        echo "      $call(zeros, zeros, 0L, 0L, 0L) == hipErrorNotSupported);"
    done
    echo 'return check_status(); }'
} > unsupported.c
"${CC:-cc}" -std=c17 -D_GNU_SOURCE -I"$HIP_PATH/include" -I"$SOURCE_ROOT/tests/support" unsupported.c \
    -L"$HIP_PATH/lib" -Wl,-rpath,"$HIP_PATH/lib" -Wl,--no-as-needed -lrosehip -o unsupported
./unsupported
