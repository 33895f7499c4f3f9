# On a simulated GPU, __constant__ variables move to a constant bank, and all code sees one copy.
. "$SOURCE_ROOT/tests/support/check.sh"
export BUILD=$HIP_PATH ROSEHIP_VERIFY=1
flags=(-I"$SOURCE_ROOT/tests/support" --offload-arch=sm_90)

for chip in gfx1030 gfx90a; do
    "$HIPCC" "${flags[@]}" --offload-arch=$chip "$SOURCE_ROOT/tests/api/constants.hip" -o $chip
    # The small variables fit, and the smaller of the two large ones.
    grep -aq '\.const \.align 256 \.b8 __rosehip_bank\[40...\]' $chip || fail "$chip has no such bank"
done
SIMULATOR_HUNGRY=1 "$HERE/simulate" sh -ec './gfx1030; ./gfx90a variable-first'

flags=(-I"$SOURCE_ROOT/tests/support" -fgpu-rdc "$HERE/inputs/banks.hip")
"$HIPCC" "${flags[@]}" -DSECOND_FILE -c -o second.o
# lives PLACE FLAG [ARGUMENT]
lives() {
    "$HIPCC" "${flags[@]}" "$2" second.o -o banks
    prints "$1" "$HERE/simulate" ./banks "${@:3}"
}
lives bank -O2 modules
lives segment -DUSES_HEAP
lives segment -DCROWDED
