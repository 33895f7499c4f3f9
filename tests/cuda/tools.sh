#!/usr/bin/env bash
# The checker's reports, gdb, explain and the trace speak of a CUDA program in CUDA's words.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

rosehip=$HIP_PATH/bin/rosehip
sed '/#include <hip/s/<.*>/<cuda_runtime.h>/; s/\bhip\([A-Z]\)/cuda\1/g' \
    "$SOURCE_ROOT/tests/check/inputs/stencil.hip" > stencil.cu
"$NVCC" -G -g stencil.cu -o debuggable
"$NVCC" -lineinfo stencil.cu -o with_lines
line_of() { grep -n "// $1" stencil.cu | cut -d: -f1; }
call=$(line_of 'the call') store=$(line_of 'the "store"')

exits 66 "$rosehip" check ./with_lines fault
holds "stencil.cu:$store: out[i] = value;"
holds 'allocated by cudaMalloc in main'
exits 66 "$rosehip" check --checks=leak ./debuggable
holds 'bool ok = cudaMalloc'
holds '1 finding'

says '^smooth\(float\*, int\)' "$rosehip" explain ./with_lines
holds 'warps of 32'
says '^100.0% +[0-9.]+ +3 .* smooth\(float\*, int\)$' "$rosehip" trace -o trace.json ./with_lines
grep -q '"cudaLaunchKernel"' trace.json || fail 'the trace has no launch'

the_rest_is_not_emulated 'gdb cannot start an emulated program'
debug() {
    exits 0 gdb -batch -nx -x "$HIP_PATH/share/rosehip/gdb/rosehip.py" \
        -ex "break stencil.cu:$call if \$is_thread(37) && \$is_block(1)" -ex run -ex lane "$@"
    holds $'threadIdx = (37, 0, 0)\nblockIdx = (1, 0, 0)'
}
debug -ex 'lane locals' -ex 'lane print tile[threadIdx.x - 1]' -ex step \
    -ex 'lane print right - left' ./debuggable
holds $'t = 37\ni = 101'
holds ' = 10000'
holds ' = 201'
debug -ex step -ex backtrace ./with_lines
grep -Eq "^#1 .*smooth \(\) at stencil.cu:$call" <<< "$said" || fail "$said"

exits 66 "$rosehip" check --gdb ./debuggable fault <<< 'lane locals'
holds $'t = 63\ni = 127'
