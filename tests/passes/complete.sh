# Each pass of our own has a test that runs it, with a case where it fires and one where it must not.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

untested=()
for back_end in cpu nvptx import; do
    "$HIP_PATH/lib/rosehip/rosehip-kc" $back_end --list-passes > passes
    [[ -s passes ]] || fail "$back_end lists no passes"
    while read -r pass kind; do
        [[ $kind != llvm ]] || continue
        cat "$HERE"/{front,$back_end}/"$pass"{,.*}.ll > tests 2> /dev/null || true
        grep -Eq "^; RUN: .*--passes=([a-z-]+,)*${pass}[ ,]" tests && grep -q '^; Fires' tests &&
            grep -q '^; Must not' tests || untested+=("$back_end/$pass")
    done < passes
done
((${#untested[@]} == 0)) || fail "these passes lack a test: ${untested[*]}"
