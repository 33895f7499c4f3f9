#!/usr/bin/env bash
# The checker follows CUDA's rules for warps.
# shellcheck source=tests/support/scenarios.sh
. "$SOURCE_ROOT/tests/support/scenarios.sh"

run_all "$SOURCE_ROOT/tests/check/inputs/warps.cu" -O3
exit $wrong
