# On a simulated GPU, waves keep AMD's rules at both sizes, and generated kernels agree with the
# oracle.
. "$SOURCE_ROOT/tests/support/check.sh"
export BUILD=$HIP_PATH ROSEHIP_VERIFY=1

ROSEHIP_LIBDEVICE='' "$SOURCE_ROOT/tests/run-gpu" --export programs \
    "$HERE"/{kernels,lanes,memory,shortcuts,wide_waves}.hip \
    "$SOURCE_ROOT"/tests/language/{local_arrays,lockstep}.hip
for lanes in rejoining parting; do
    SIMULATOR_LANES=$lanes "$HERE/simulate" programs/run
done

make -s -C "$SOURCE_ROOT" BUILD="$HIP_PATH" differential
"$HERE/simulate" "$HIP_PATH/obj/differential" --shrink=0 --count=80
