#!/usr/bin/env bash
# Kernels whose code could multiply: their code grows no faster than they do, comes in functions
# of bounded length, and gives the right results.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

"$HIPCC" -std=c++17 --save-temps "$HERE/inputs/grown.hip" -o grown
prints PASS ./grown
prints PASS env ROSEHIP_STRATEGY=segments ROSEHIP_CHECK=all ./grown small

cpu=native
[[ $FAMILY != x86_64 ]] || cpu=x86-64-v3

# Sets `total` and `longest` to the bytes of a kernel's machine code, and of its longest function.
measure() {
    "$HIP_PATH/lib/rosehip/rosehip-kc" cpu --kernel="$1" --block=256,1,1 --family="$FAMILY" --cpu=$cpu \
        --strategy=vectors --check="${2:-0}" -o kernel.so grown-*.bc > /dev/null
    read -r total longest < <(nm -S -t d kernel.so |
        awk '$3 == "t" { all += $2; if ($2 + 0 > most) most = $2 + 0 } END { print all, most }')
}

# at_most TIMES SMALL LARGE [CHECKS of LARGE]
at_most() {
    measure "$2"
    local small=$total
    measure "$3" "${4:-0}"
    echo "$3: $total bytes, against $small"
    ((total <= $1 * small)) || fail "$3 has $total bytes, and $2 has $small"
}

at_most 8 returns_8 returns_40
at_most 6 calls_3 calls_10
at_most 6 hash_40 hash_40 15
measure returns_40 15
((3 * longest < total)) || fail "$total bytes, of which $longest in one function"
