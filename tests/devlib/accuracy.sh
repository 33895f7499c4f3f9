# Every math function stays within its error limit, from subnormal to huge arguments.
set -eu
"$HIPCC" --genco "$HERE/accuracy/kernels.hip" -o kernels.co
"${CC:-cc}" -O1 -frounding-math -D_GNU_SOURCE -I"$HIP_PATH/include" -I"$SOURCE_ROOT/tests/support" \
    "$HERE/accuracy/sweep.c" -L"$HIP_PATH/lib" -Wl,-rpath,"$HIP_PATH/lib" -lrosehip -lm -o sweep
./sweep kernels.co "${SAMPLES:-8192}"
