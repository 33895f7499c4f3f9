#!/usr/bin/env bash
# The checker sees the accesses of the tensor cores' instructions, and when cp.async has finished.
# shellcheck source=tests/support/scenarios.sh
. "$SOURCE_ROOT/tests/support/scenarios.sh"

run_all "$SOURCE_ROOT/tests/check/inputs/tensors.cu" -O3

# A product that runs as shuffles, as on a card that lacks it, gives the same.
ROSEHIP_STRATEGY=shuffles ./program unused_padding

# What cannot run is named.
refusal() {
    printf '__global__ void kernel(unsigned r) { asm volatile("%s" : "+r"(r)); }\n' "$2" > bad.cu
    refuses "bad.cu:1: error: .*$1" "$NVCC" -c bad.cu
}
refusal 'this shape is not supported' 'mma.sync.aligned.m8n8k16.row.col.f32.f16.f16.f32 %0, %0, %0, %0;'
refusal 'takes 2 elements, and has 1' 'mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 %0, %0, %0, %0;'
refusal 'it copies 16 bytes' 'cp.async.cg.shared.global [%0], [%0], 8;'
exit $wrong
