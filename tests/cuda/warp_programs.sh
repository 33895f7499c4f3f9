# Random programs whose lanes meet from anywhere agree with a model: on the CPU and on a simulated
# GPU. SEEDS='FIRST COUNT' chooses others.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export BUILD=$HIP_PATH ROSEHIP_VERIFY=1

cc -O1 -I"$SOURCE_ROOT/tests/support" "$HERE/inputs/warp_programs.c" -o generate
read -r first count <<< "${SEEDS:-0 5}"
./generate "$first" "$count" > programs.cu
"$NVCC" -std=c++17 -I"$SOURCE_ROOT/tests/support" -I"$HERE/inputs" programs.cu -o programs
./programs
SIMULATOR_LANES=parting "$SOURCE_ROOT/tests/nvidia/simulate" ./programs

# They leave out named barriers, and sm_70, which lacks an instruction for the reductions.
"$NVCC" -std=c++17 -I"$SOURCE_ROOT/tests/support" --offload-arch=sm_70 "$HERE/warp_functions.cu" -o functions
"$SOURCE_ROOT/tests/nvidia/simulate" ./functions
