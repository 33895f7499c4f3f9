# Checks for shell tests, which start with: . "$SOURCE_ROOT/tests/support/check.sh"
set -euo pipefail

fail() {
    echo "line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# prints TEXT COMMAND...: the command succeeds and its output is exactly TEXT
prints() {
    local got
    got=$("${@:2}") || fail "${*:2} ended with status $?: $got"
    [[ $got == "$1" ]] || fail "${*:2} printed '$got', not '$1'"
}

# says PATTERN COMMAND...: the command succeeds and its output, kept in $said, matches
says() {
    said=$("${@:2}" 2>&1) || fail "${*:2} ended with status $?: $said"
    grep -Eq -- "$1" <<< "$said" || fail "${*:2} did not say '$1', but: $said"
}

# refuses PATTERN COMMAND...: the command fails and its output, kept in $said, matches
refuses() {
    ! said=$("${@:2}" 2>&1) || fail "${*:2} succeeded: $said"
    grep -Eq -- "$1" <<< "$said" || fail "${*:2} did not say '$1', but: $said"
}

# exits STATUS COMMAND...: keeps the output in $said
exits() {
    local status=0
    said=$("${@:2}" 2>&1) || status=$?
    [[ $status == "$1" ]] || fail "${*:2} ended with status $status: $said"
}
holds() { [[ $said == *"$1"* ]] || fail "'$1' is not in: $said"; }

# Ends a test under qemu-user, where what follows cannot work: the_rest_is_not_emulated REASON
the_rest_is_not_emulated() {
    [[ -n ${EMULATED:-} ]] || return 0
    echo "skipped: the first part passed, but $1"
    exit 77
}

absent() { [[ ! -e $1 ]] || fail "$1 exists"; }
empty() { [[ -z $(ls -A "$1") ]] || fail "$1 holds $(ls -A "$1")"; }

# build_c SOURCE FLAG...: builds a C program as tests/run does, here, under its source's name
build_c() {
    local link_flags
    read -ra link_flags <<< "${LDFLAGS:-}"
    "${CC:-cc}" -std=c17 -D_GNU_SOURCE -pthread -I"$SOURCE_ROOT"/{src,tests/support} \
        -I"$HIP_PATH/include" "$@" "${link_flags[@]}" "$HIP_PATH/obj/libbase.a" -L"$HIP_PATH/lib" \
        -Wl,-rpath,"$RUN_PATH" -lrosehip -lm -ldl -o "$(basename "$1" .c)"
}

# Makes $KITLESS, a prefix that takes its Clang and its linker from PATH. $LINKER is the real one.
make_kitless_prefix() {
    local kit=$HIP_PATH/lib/rosehip/kit
    export KITLESS=$PWD/kitless LINKER=$kit/bin/ld.lld
    mkdir -p "$KITLESS"/{bin,lib/rosehip/kit,path}
    cp "$HIP_PATH"/bin/{hipcc,rosehip} "$KITLESS/bin"
    cp "$HIP_PATH/lib/librosehip.so" "$KITLESS/lib"
    cp "$HIP_PATH"/lib/rosehip/{rosehip-kc,*.bc} "$KITLESS/lib/rosehip"
    ln -s "$kit/lib" "$KITLESS/lib/rosehip/kit/lib"
    [[ -e $LINKER ]] || LINKER=$(command -v "ld.lld-$LLVM_VERSION")
    ln -s "$LINKER" "$KITLESS/path/ld.lld-$LLVM_VERSION"
    PATH=$KITLESS/path:$PATH
}
