#!/usr/bin/env bash
# A texture reference in a code object follows its settings, whether they come before or after the
# binding, and goes with its module.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

"$HIPCC" --genco "$HERE/inputs/ramp.hip" -o module.co
"$HIPCC" -I"$SOURCE_ROOT/tests/support" "$HERE/inputs/ramp_host.c" -o host
./host
