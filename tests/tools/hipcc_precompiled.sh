# The precompiled wrapper header is used when it can be, and never changes a result.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_CACHE_DIR=$PWD/cache HIPCC_VERBOSE=1

build() { "$HIPCC" --offload-host-only -Werror -c "$@" source.hip; }
plainly() {
    says . build "$@"
    [[ $said != *-include-pch* ]] || fail "the precompiled header was used with $*"
}

echo 'static_assert(sizeof(std::complex<float>) == 8);' > source.hip
plainly
says -include-pch build -Wall -DSIZE=4 -I.
build -Wno-deprecated 2> /dev/null
plainly -DM_E=3
plainly -D_GLIBCXX_ASSERTIONS

mkdir own
printf '#include_next <stdlib.h>\n#define OWN_STDLIB\n' > own/stdlib.h
plainly -Iown

entry=$(echo cache/*.pch)
# It holds no time of /dev/null, which a restart changes. The dump fails on the cache's own trailer.
"$LLVM_HOME/bin/llvm-bcanalyzer" -dump "$entry" > dump 2> /dev/null || true
says ' op2=0 ' grep "<INPUT_FILE .*'/dev/null'" dump

printf damage | dd of="$entry" bs=1 seek=100000 conv=notrunc status=none
says -include-pch build
! grep -q damage "$entry" || fail "the damaged entry is still there"
