#!/usr/bin/env bash
# The checker is silent on generated kernels, and finds the faults that are planted in them. These
# have each look-alike and each kind of fault.
set -eu
make -s -C "$SOURCE_ROOT" BUILD="$HIP_PATH" planter
"$HIP_PATH/obj/planter" clean 0 12
"$HIP_PATH/obj/planter" faulty 0 13
