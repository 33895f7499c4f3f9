#!/usr/bin/env bash
# The libraries export what their headers declare. Each function is either in the tables of
# docs/libraries.md, or says when it is called that it is not implemented. Each of CUDA's is in those
# of docs/cuda-libraries.md, or is refused when it is built.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export LC_ALL=C
shopt -s extglob
readonly names='^(hip(blas|fft|rand|solver|sparse)|roc(blas|fft|rand)_|p?(nccl|msccl)|rosehip_fft)'

printf '#include <%s>\n' hipblas/hipblas.h hipblaslt/hipblaslt.h rocblas/rocblas.h hipfft/hipfftXt.h \
    rocfft/rocfft.h hiprand/hiprand.h rocrand/rocrand.h hipsolver/hipsolver.h hipsparse/hipsparse.h \
    rccl/rccl.h > all.c
"${CC:-cc}" -std=c17 -Wall -Wextra -Werror -I"$HIP_PATH/include" -fsyntax-only -aux-info functions all.c
"${CXX:-c++}" -Wall -Wextra -Werror -I"$HIP_PATH/include" -fsyntax-only -x c++ all.c
sed -nE 's/.* extern [^(]*[ *](\w+) \(.*/\1/p' functions | grep -E "$names" | sort -u > declared
sed -nE 's/.* extern [^(]* (\w+) \(\/\* \?\?\? \*\/\).*/\1/p' functions | sort -u > unsupported

# An instrumented library also exports the functions of its counters.
nm -D --defined-only "$HIP_PATH"/lib/librosehip_!(cu*).so |
    awk '$2 ~ /[TWi]/ && $3 !~ /^(__gcov|mangle_path$)/ { print $3 }' | sort > exported
grep -qx hipblasSgemm exported || fail "the exports were not read"

# documented_in PAGE: the functions in its tables. Only letters, digits, commas and braces reach the shell.
documented_in() {
    # shellcheck disable=SC2016 # the backticks are the page's
    awk '/^\| Group \| Functions/, /^$/' "$SOURCE_ROOT/docs/$1" | cut -d '|' -f 3 |
        grep -oE '`[A-Za-z0-9_,{}]+`' | tr -d '`' | while read -r pattern; do
        eval "printf '%s\n' $pattern"
    done | sort
}
documented_in libraries.md > documented

diff <(grep -v ^rosehip_ exported) <(grep -v ^rosehip_ declared)
diff exported <(sort documented unsupported)

{
    echo '#include "all.c"'
    echo '#include "check.h"'
    echo 'int main(void) {'
    sed 's/.*/CHECK(&() != 0);/' unsupported
    echo 'return check_status(); }'
} > call_unsupported.c
build_c call_unsupported.c -w "$HIP_PATH"/lib/librosehip_!(cu*).so
says 'is not implemented' ./call_unsupported
diff unsupported <(sed -n 's/^rosehip: \(\w*\) is not implemented.*/\1/p' <<< "$said" | sort)

# CUDA's: every name has our version, so that NVIDIA's libraries never take it for their own.
printf '#include <%s>\n' cublas_v2.h cublasLt.h cufftXt.h curand_kernel.h nvToolsExtCuda.h nvToolsExtCudaRt.h > cuda.c
"${CC:-cc}" -std=c99 -Wall -Wextra -Werror -I"$CUDA_PATH/include" -fsyntax-only -aux-info functions cuda.c
"${CXX:-c++}" -std=c++11 -Wall -Wextra -Werror -I"$CUDA_PATH/include" -fsyntax-only -x c++ cuda.c
documented_in cuda-libraries.md > documented
diff documented <(grep -vF '/* ??? */' functions | sed -nE 's/.* extern [^(]*[ *](cu(blas|fft|rand)\w+) \(.*/\1/p' | sort -u)
diff <(sed 's/$/@@rosehip_cuda/' documented | sort) \
    <(nm -D --defined-only "$HIP_PATH"/lib/librosehip_cu*.so | awk '$2 == "T" && $3 !~ /^__rosehip/ { print $3 }' | sort)
prints '' find "$HIP_PATH/lib" "$CUDA_PATH/lib64" -name 'libcu*.so.*'
