# Without AVX-512, division takes other ways.
[[ $FAMILY == x86_64 ]] || { echo "skipped: it is about x86-64" && exit 77; }
set -eu
"$HIPCC" -I"$SOURCE_ROOT/tests/support" -Wno-bit-int-extension "$HERE/division.hip" -o division
ROSEHIP_CPU=x86-64-v2 ./division
if grep -qw avx2 /proc/cpuinfo; then
    ROSEHIP_CPU=x86-64-v3 ./division
fi
