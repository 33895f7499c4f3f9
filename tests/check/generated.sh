#!/usr/bin/env bash
# The checker is silent on generated kernels, and finds the faults that are planted in them.
set -eu
make -s -C "$SOURCE_ROOT" BUILD="$HIP_PATH" planter
"$HIP_PATH/obj/planter" clean 0 6
"$HIP_PATH/obj/planter" faulty 0 4
"$HIP_PATH/obj/planter" faulty 6 7
