#!/usr/bin/env bash
# The runtime and the checker follow a kernel with pages of 16 or 64 KiB and few bits of addresses.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_DEVICE=cpu

# The library is made for small pages, and cannot be loaded into the programs of two families.
[[ $(getconf PAGESIZE) == 4096 && $(cc -dumpmachine) == "$(uname -m)"* ]] || exit 77

cc -std=c17 -D_GNU_SOURCE -shared -fPIC "$SOURCE_ROOT/tests/support/large_pages.c" -ldl -o large_pages.so
programs=(small_allocations allocation advice sharing pools)
for program in "${programs[@]}"; do
    build_c "$HERE/$program.c"
done
"$HIPCC" -O2 "$HERE/inputs/pages.hip" -o pages

for machine in '16 47' '64 42' '4 39'; do
    read -r kib bits <<< "$machine"
    on_it=(env PAGE_KIB="$kib" ADDRESS_BITS="$bits" LD_PRELOAD="$PWD/large_pages.so")
    for program in "${programs[@]}"; do
        exits 0 "${on_it[@]}" "./$program"
    done
    prints "pages of $kib KiB, sum 4006" "${on_it[@]}" ./pages
    prints "pages of $kib KiB, sum 4006" "${on_it[@]}" ROSEHIP_CHECK=all ./pages
    refuses 'never written' "${on_it[@]}" ROSEHIP_CHECK=all ./pages unwritten
    refuses 'far apart' "${on_it[@]}" ROSEHIP_CHECK=all ./pages distance
done
