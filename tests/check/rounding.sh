#!/usr/bin/env bash
# Checked code fuses the same products as unchecked code, so it gives the same bits.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

"$HIPCC" -O2 "$HERE/inputs/rounding.hip" -o program
./program > unchecked
[[ $(sort -u unchecked | wc -l) -gt 1000 ]]
for checks in all memory; do
    ROSEHIP_CHECK=$checks ./program > checked
    diff unchecked checked
done
