# On a simulated GPU, matrix products give the right sums in each family's layout.
. "$SOURCE_ROOT/tests/support/check.sh"
export BUILD=$HIP_PATH ROSEHIP_VERIFY=1

# simulate TEST CHIP ARCH
simulate() {
    "$HIPCC" -std=c++20 -I"$SOURCE_ROOT/tests/support" --offload-arch="$2,$3" \
        "$SOURCE_ROOT/tests/matrix/$1.hip" -o "$1"
    "$HERE/simulate" "./$1"
}
simulate gfx90a gfx90a sm_90
simulate gfx12 gfx1201 sm_80
simulate chains gfx90a sm_75
simulate tiles gfx1100 sm_90
simulate small_floats gfx942 sm_90
simulate small_floats gfx1201 sm_90
