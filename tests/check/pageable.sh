#!/usr/bin/env bash
# HSA_XNACK=1 opens pageable memory to the chips that have it, and excuses nothing else.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_DEVICE=cpu HSA_XNACK=1
unset ROSEHIP_ARCH

"$HIPCC" -O2 --offload-arch=gfx90a "$HERE/inputs/pageable.hip" -o pageable
prints 'gfx90a:xnack+ access 1 hints 1 sum 3' ./pageable
prints 'gfx908 access 0 hints 0 sum 3' env ROSEHIP_ARCH=gfx908 ./pageable

export ROSEHIP_CHECK=all
prints 'gfx90a:xnack+ access 1 hints 1 sum 3' ./pageable
# In a space that qemu has reserved, every page seems to be mapped.
refuses 'null pointer' env -u QEMU_RESERVED_VA ./pageable wild
refuses 'offset 11996 of 11996 bytes' ./pageable overrun
refuses 'pageable host memory' env HSA_XNACK=0 ./pageable
refuses 'pageable host memory' env ROSEHIP_ARCH=gfx908 ./pageable
