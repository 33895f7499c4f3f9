# The host pass and the device pass agree on types and names, whatever the host's family.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

# builds_and_prints TEXT SOURCE COMPILER FLAG...
builds_and_prints() {
    "${@:3}" -std=c++17 -O2 -x cu "$HERE/inputs/$2" -o program
    prints "$1" ./program
}

builds_and_prints 'signed unfused' sides.hip "$HIPCC"
builds_and_prints 'unsigned unfused' sides.hip "$HIPCC" -funsigned-char --offload-arch=gfx90a
if [[ $FAMILY == x86_64 ]]; then
    builds_and_prints 'signed unfused' sides.hip "$NVCC"
    exit
fi
builds_and_prints 'signed fused' sides.hip "$HIPCC" -ffp-contract=fast
builds_and_prints 'unsigned fused' sides.hip "$NVCC"
builds_and_prints 'signed fused' sides.hip "$NVCC" -Xcompiler -fsigned-char

builds_and_prints 20 arm_host.hip "$HIPCC" -Werror -mcpu=cortex-a53 -mbranch-protection=standard
builds_and_prints 20 arm_host.hip "$NVCC" -Xcompiler -march=armv8-a
"$HIPCC" -Werror -mcpu=neoverse-v2 -c "$HERE/inputs/arm_host.hip"
"$NVCC" -Xcompiler -mcpu=neoverse-v2 -x cu -c "$HERE/inputs/arm_host.hip"

# C follows HIP under hipcc, and the platform under Clang's name.
echo '_Static_assert((char)-1 < 0, "is unsigned");' > sign.c
"$HIPCC" -c sign.c
refuses 'is unsigned' "$HIP_PATH/bin/amdclang" -c sign.c
