# `rosehip info` names each thing that is missing or mismatched, and its cure.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
unset ROCM_PATH CUDA_PATH

says '^No problem was found' env PATH="$HIP_PATH/bin:$PATH" rosehip info
holds "Clang:        $LLVM_VERSION."

# finds PROBLEM CURE: `rosehip info` has said both
finds() {
    grep -A 1 -E "^Problem: +$1" <<< "$said" | grep -Eq "^Cure: +.*$2" || fail "no '$1' with '$2' in: $said"
}

mkdir -m 777 open
mkdir other
touch other/{hipcc,libopenblas.so.0}
says 'OpenBLAS, for BLAS, is missing .*libopenblas0' env PATH="$PWD/other:$PATH" ROCM_PATH="$PWD/other" \
    LD_LIBRARY_PATH=other ROSEHIP_CACHE_DIR=open CPATH="$HERE/inputs/no_library" "$HIP_PATH/bin/rosehip" info
finds 'PATH leads to .*other/hipcc' "put $HIP_PATH/bin first"
finds 'ROCM_PATH leads builds to' 'unset it'
finds 'the cache cannot be used' ROSEHIP_CACHE_DIR
finds 'a C\+\+ program cannot be built: .*no C\+\+ library' 'install g\+\+'

make_kitless_prefix
rm "$KITLESS/lib/rosehip/rosehip-kc"
rm -r "$KITLESS/lib/rosehip/kit"
printf '#!/bin/sh\necho clang version 14.0.6\n' > "other/clang-$LLVM_VERSION"
chmod +x other/clang-*
says 'Problem' env -u HIP_PATH PATH="$PWD/other" LD_LIBRARY_PATH="$HIP_PATH/lib" "$KITLESS/bin/rosehip" info
finds "Clang has version 14.0.6, not $LLVM_VERSION" archive
reason='could not be started'
[[ -z $EMULATED ]] || reason='status 127' # qemu hides the cause from posix_spawn
finds "lld does not work: .*$reason" "lld-$LLVM_VERSION"
finds 'kernels cannot be compiled' archive
finds 'there is no addr2line' binutils
