# Textures give the right results on the simulated GPU, also in the PTX of earlier releases.
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_VERIFY=1

# passes CHIP FILE
passes() {
    "$HIPCC" --offload-arch="$1",sm_90 -O1 -I"$SOURCE_ROOT/tests/support" "$2" -o test
    "$HERE/simulate" ./test
}
passes gfx1030 "$HERE/textures.hip"
passes gfx1030 "$HERE/texture_waves.hip"
passes gfx90a "$HERE/texture_waves.hip"
passes gfx1030 "$SOURCE_ROOT/tests/memory/textures.hip"

# Where the object is known at the start, no branch parts the reads, and the sampler costs no registers.
cat > known.hip << 'END'
#include <hip/hip_runtime.h>
struct Pair { hipTextureObject_t first, second; };
texture<float, hipTextureType2D> reference;
__constant__ Pair constant;
__global__ void sum(Pair pair, float *out)
{
    float x = threadIdx.x;
    *out = tex2D<float>(pair.second, x, x) + tex2D(reference, x, x) + tex2D<float>(constant.second, x, x);
}
END
"$HIPCC" --genco --offload-arch=sm_90 -O2 known.hip -o known.co
steps=$(grep -aEo '\<(tex\.2d|bra|maxnreg 32)\>' known.co | xargs)
[[ $steps == 'maxnreg 32'*'tex.2d tex.2d tex.2d'* ]] || fail "the kernel has $steps"

[[ $FAMILY == x86_64 ]] || exit 0 # the stored host code is for x86-64
for archive in "$SOURCE_ROOT"/tests/formats/releases/*.tar.xz; do
    tar -xf "$archive" program
    grep -aq '^\.target sm_' program || fail "$archive holds no PTX"
    LD_LIBRARY_PATH=$HIP_PATH/lib prints $'printed 1 40.5\nwaves of 32' "$HERE/simulate" ./program
done
