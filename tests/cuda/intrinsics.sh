#!/usr/bin/env bash
# The exact intrinsics give what they give with NVIDIA's nvcc 13.0 on an H100, which printed
# inputs/intrinsics.txt. To see the results behind a digest, give the program an argument.
set -euo pipefail

"$NVCC" -o intrinsics "$HERE/inputs/intrinsics.cu"
./intrinsics | diff "$HERE/inputs/intrinsics.txt" -
BUILD=$HIP_PATH "$SOURCE_ROOT/tests/nvidia/simulate" ./intrinsics | diff "$HERE/inputs/intrinsics.txt" -
