#!/usr/bin/env bash
# The checker is silent on correct calls and finds wrong ones, and the timeline names them.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_CPU_DEVICES=2

for source in threads groups inputs/faults; do
    build_c "$HERE/$source.c" -lrccl
done

checked() { ROSEHIP_CHECK=all timeout 120 "$@" 2>&1 | sed '/has no protection keys$/d'; }
prints '' checked ./threads
prints '' checked ./groups
prints '' checked ./faults none
refuses 'out-of-bounds in ncclAllReduce' checked ./faults overrun
grep -q 'rank 1 needs rank 0' <<< "$said" || fail "the other rank went on waiting: $said"
refuses 'sendbuff' checked ./faults unwritten
refuses 'by ncclAllReduce' checked ./faults race
refuses 'race in hipMemsetD32Async' checked ./faults early

says ' 2 .* ncclAllReduce' "$HIP_PATH/bin/rosehip" trace -o trace.json ./faults none
