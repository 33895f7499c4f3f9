# Generated kernels agree with the oracle: a fixed set for each vector width, and at -O0.
set -eu
make -s -C "$SOURCE_ROOT" BUILD="$HIP_PATH" differential
tester=$HIP_PATH/obj/differential

"$tester" --shrink=0 --seed=0 --count=60
"$tester" --shrink=0 --seed=90 --count=20 --flags='-O0 -g'
ROSEHIP_CPU=generic-16 "$tester" --shrink=0 --seed=150 --count=20
if [[ $(uname -m) == x86_64 ]]; then
    ROSEHIP_CPU=x86-64-v2 "$tester" --shrink=0 --seed=115 --count=10
    if grep -qw avx2 /proc/cpuinfo; then
        ROSEHIP_CPU=x86-64-v3 "$tester" --shrink=0 --seed=135 --count=10
    fi
fi
