#!/usr/bin/env bash
# Every function that the library exports is called by a test of the API. The evidence is the symbols
# that the compiled tests need, so renaming macros and the calls that Clang adds count, and a name in
# a comment or a string does not.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export LC_ALL=C
tests=$SOURCE_ROOT/tests

for source in "$tests"/{api,graph,memory,memory/inputs,runtime}/*.{c,hip} "$tests/tools/hiprtc.c"; do
    [[ -e $source ]] || continue
    read -ra flags <<< "$(sed -n 's|^// flags: ||p' "$source" | tr '\n' ' ')"
    case $source in
    *.c) compile=("${CC:-cc}" -std=c17 -D_GNU_SOURCE -I"$SOURCE_ROOT/src" -I"$HIP_PATH/include") ;;
    *) compile=("$HIPCC" --offload-host-only) ;;
    esac
    "${compile[@]}" "${flags[@]}" -O0 -I"$tests/support" -c "$source" -o test.o
    nm --undefined-only --format=just-symbols test.o
done | sort -u > called

# An instrumented library also exports the functions of its counters. check/reports.sh tests the
# checker's own: the two that end a process, and the one for gdb's breakpoint.
# cuda/api_exports.sh does the same for CUDA's functions. What its headers and compiler call is tested
# through them, in cuda/libraries.sh and cuda/managed_variables.cu.
nm -D --defined-only "$HIP_PATH/lib/librosehip.so" |
    awk '$2 ~ /[TWi]/ && $3 !~ /@rosehip_cuda$|^(__rosehip_(cu|nvtx_|register_managed$)|__gcov|mangle_path$|_[eE]xit$|rosehip_finding_stop$)/ { print $3 }' | sort > exported
grep -qx hipMalloc exported || fail "the library's exports were not read"
uncalled=$(comm -23 exported called)
[[ -z $uncalled ]] || fail "no test calls:"$'\n'"$uncalled"
