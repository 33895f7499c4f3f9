#!/usr/bin/env bash
# Grids that fit the chip end, others are named, and the runtime's threads keep no process alive.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_DEVICE=cpu ROSEHIP_THREADS=1

"$HIPCC" -O1 --offload-arch=gfx1030,gfx90a -I"$SOURCE_ROOT/tests/support" "$HERE/inputs/progress.hip" -o progress
progress() { timeout -s KILL 200 ./progress "$@"; }

# The arguments are the blocks, their threads, and how many blocks must meet.
./progress 200 1024 200 2> stall &
stalled=$!
trap 'kill $stalled' EXIT
prints 'done' progress 160 64 160
ROSEHIP_ARCH=gfx90a prints 'done' progress 500 64 110
for _ in {1..2000}; do [[ -s stall ]] || sleep 0.1; done
says 'kernel meet.* stalled: 96 of its 200 blocks.*ROSEHIP_THREADS=13' cat stall
kill $stalled
trap - EXIT

# These blocks' waves have more stacks than Linux would give mappings. Emulated, they spin for minutes.
[[ -n $EMULATED ]] || ROSEHIP_THREADS=70 prints 'done' progress 1100 1024 1100

ROSEHIP_ARCH=gfx90a prints 'done' progress recurse
ROSEHIP_THREADS=2 prints 'done' progress recover
ROSEHIP_THREADS=2 prints 'done' progress leave
status=0
progress abandon 2> /dev/null || status=$?
[[ $status == 143 ]] || fail "SIGTERM with only a kernel left gave status $status"
