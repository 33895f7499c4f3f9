#!/usr/bin/env bash
# The libraries export what their headers declare. Each function is either in the tables of
# docs/libraries.md, or says when it is called that it is not implemented.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export LC_ALL=C
readonly names='^(hip(blas|fft|rand|solver|sparse)|roc(blas|fft|rand)_|p?(nccl|msccl)|rosehip_fft)'

printf '#include <%s>\n' hipblas/hipblas.h hipblaslt/hipblaslt.h rocblas/rocblas.h hipfft/hipfftXt.h \
    rocfft/rocfft.h hiprand/hiprand.h rocrand/rocrand.h hipsolver/hipsolver.h hipsparse/hipsparse.h \
    rccl/rccl.h > all.c
"${CC:-cc}" -std=c17 -Wall -Wextra -Werror -I"$HIP_PATH/include" -fsyntax-only -aux-info functions all.c
"${CXX:-c++}" -Wall -Wextra -Werror -I"$HIP_PATH/include" -fsyntax-only -x c++ all.c
sed -nE 's/.* extern [^(]*[ *](\w+) \(.*/\1/p' functions | grep -E "$names" | sort -u > declared
sed -nE 's/.* extern [^(]* (\w+) \(\/\* \?\?\? \*\/\).*/\1/p' functions | sort -u > unsupported

# An instrumented library also exports the functions of its counters.
nm -D --defined-only "$HIP_PATH"/lib/librosehip_[!c]*.so "$HIP_PATH/lib/librosehip_collectives.so" |
    awk '$2 ~ /[TWi]/ && $3 !~ /^(__gcov|mangle_path$)/ { print $3 }' | sort > exported
grep -qx hipblasSgemm exported || fail "the exports were not read"

# Only letters, digits, commas and braces reach the shell.
# shellcheck disable=SC2016 # the backticks are the page's
awk '/^\| Group \| Functions/, /^$/' "$SOURCE_ROOT/docs/libraries.md" | cut -d '|' -f 3 |
    grep -oE '`[A-Za-z0-9_,{}]+`' | tr -d '`' | while read -r pattern; do
    eval "printf '%s\n' $pattern"
done | sort > documented

diff <(grep -v ^rosehip_ exported) <(grep -v ^rosehip_ declared)
diff exported <(sort documented unsupported)

{
    echo '#include "all.c"'
    echo '#include "check.h"'
    echo 'int main(void) {'
    sed 's/.*/CHECK(&() != 0);/' unsupported
    echo 'return check_status(); }'
} > call_unsupported.c
build_c call_unsupported.c -w "$HIP_PATH"/lib/librosehip_*.so
says 'is not implemented' ./call_unsupported
diff unsupported <(sed -n 's/^rosehip: \(\w*\) is not implemented.*/\1/p' <<< "$said" | sort)
