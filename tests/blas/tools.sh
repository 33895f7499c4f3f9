#!/usr/bin/env bash
# What the checker, the timeline and the log make of BLAS calls, and what a missing engine does.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
rosehip=$HIP_PATH/bin/rosehip

# These leave unwritten all that a routine may not read.
for name in vectors matrices factors; do
    build_c "$HERE/$name.c" -g -lhipblas
    prints '' "$rosehip" check --checks=all,leak "./$name"
done

build_c "$HERE/inputs/faults.c" -g -lhipblas
refuses 'out-of-bounds in hipblasSgemm' "$rosehip" check ./faults short
[[ $said == *'write of C, which spans 160000 bytes, by hipblasSgemm in multiply'*'faults.c:'* ]] ||
    fail "the call is not named: $said"
refuses 'use-after-free in hipblasSgemm' "$rosehip" check --checks=memory ./faults freed
refuses 'pageable host memory' "$rosehip" check ./faults pageable
HSA_XNACK=1 ROSEHIP_ARCH=gfx942 "$rosehip" check ./faults pageable
refuses 'a value of A that was never written is used by hipblasSgemm' "$rosehip" check ./faults unwritten
refuses 'read by hipblasSgemm' "$rosehip" check ./faults race

./faults threads
prints finished ./faults exit
says hipblasSgemm "$rosehip" trace -o trace.json ./faults
grep -q '"hipblasSgemm", .*"cat": "library"' trace.json || fail "the timeline lacks the call"
ROSEHIP_LOG=api says 'hipblasSgemm\(stream=0\) = hipSuccess' ./faults

mkdir broken && touch broken/libopenblas.so.0
LD_LIBRARY_PATH=broken refuses 'OpenBLAS cannot be loaded .* package libopenblas0' ./faults
