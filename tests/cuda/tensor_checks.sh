#!/usr/bin/env bash
# The checker sees the accesses of the tensor cores' instructions, and when cp.async has finished.
# shellcheck source=tests/support/scenarios.sh
. "$SOURCE_ROOT/tests/support/scenarios.sh"

run_all "$SOURCE_ROOT/tests/check/inputs/tensors.cu" -O3
exit $wrong
