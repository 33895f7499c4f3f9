# Generated kernels agree with the oracle: a fixed set for each level, strategy and vector width.
set -eu
make -s -C "$SOURCE_ROOT" BUILD="$HIP_PATH" differential
tester=("$HIP_PATH/obj/differential" --shrink=0)
strategies=$(grep -c ^STRATEGY "$SOURCE_ROOT/src/abi/strategies.def")

"${tester[@]}" --seed=0 --count=$((20 * (1 + strategies))) --strategies
"${tester[@]}" --seed=300 --count=10 # -O0 -g
"${tester[@]}" --seed=211 --count=1  # its stores bypass the cache
"${tester[@]}" --seed=15 --count=10 --tiers
"${tester[@]}" --seed=507 --count=1 --tiers  # LLVM's lowest level crashes on it
"${tester[@]}" --seed=3152 --count=1 --tiers # it rotates by counts that turn out constant
ROSEHIP_CPU=generic-16 "${tester[@]}" --seed=150 --count=20
if [[ $FAMILY == x86_64 ]]; then
    ROSEHIP_CPU=x86-64-v2 "${tester[@]}" --seed=175 --count=10
    if grep -qw avx2 /proc/cpuinfo; then
        ROSEHIP_CPU=x86-64-v3 "${tester[@]}" --seed=195 --count=10
    fi
fi
"${tester[@]}" --seed=100 --count=30 --arch=sm_80
