#!/usr/bin/env bash
# Code never runs with another wave size than the one that the device reports.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_DEVICE=cpu
unset ROSEHIP_ARCH

build() { "$HIPCC" -O1 -I"$SOURCE_ROOT/tests/support" "$HERE/inputs/wave_size.hip" "$@"; }
vote=(-DKERNEL=vote -DLAUNCHER=launch)
build "${vote[@]}" --offload-arch=gfx90a -shared -fPIC -o 64.so
build "${vote[@]}" --offload-arch=gfx90a --genco -o 64.co
build "${vote[@]}" --offload-arch=gfx1100 --genco -o 32.co
build -DPROGRAM -o host
build -DPROGRAM -DKERNEL=own -DLAUNCHER=launch_own -Wl,--no-as-needed ./64.so -o linked
refused=hipErrorNoBinaryForGpu

# A program with no device code takes the chip of what it loads first, unless it has been told.
prints '64 device:64 64 ' ./host 64.co ask ./64.so
prints "64 $refused " ./host ./64.so 32.co 2> /dev/null
prints "32 $refused device:32 " ./host 32.co 64.co ask 2> /dev/null
prints "device:32 $refused " ./host ask 64.co 2> errors
says '64.co.* gfx90a.* --offload-arch=gfx1030 .*ROSEHIP_ARCH=gfx90a' cat errors
prints "$refused " env ROSEHIP_ARCH=gfx1030 ./host 64.co 2> /dev/null

# A program's own code decides, though its libraries register theirs first.
prints "$refused $refused device:32 32 " ./linked ./64.so ./64.so ask 32.co 2> errors
[[ $(grep -c 'cannot load .*64.so' errors) == 1 ]] || fail "the refusal: $(< errors)"
