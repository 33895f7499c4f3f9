# The PTX has the instructions that speed and lockstep depend on, and NVIDIA's assembler accepts it.
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_VERIFY=1
cuda=$NVIDIA_TOOLKIT
ptxas=$(PATH=$PATH:$cuda/bin command -v ptxas || true)

# compile NAME SOURCE FLAG...: leaves NAME.ptx, the first PTX in the code object
compile() {
    "$HIPCC" --genco --offload-arch=sm_90 -I"$SOURCE_ROOT/tests/support" -w "${@:2}" -o "$1.co"
    tr '\0' '\1' < "$1.co" > "$1.text"
    LC_ALL=C sed -n '/^\.version /,${/\x01/{s/\x01.*//p;q};p}' "$1.text" > "$1.ptx"
    grep -q '^\.target sm_90' "$1.ptx" || fail "$1 has no PTX"
    [[ -z $ptxas ]] || "$ptxas" -arch=sm_90 -O0 "$1.ptx" -o "$1.cubin"
}

# entry FILE NAME: the entry that `has` and `lacks` read
entry() {
    body=$(sed -n "/\.entry $2(/,/^}/p" "$1.ptx")
    [[ -n $body ]] || fail "no entry $2"
}
has() { grep -Eq -- "$1" <<< "$body" || fail "no '$1' in: $body"; }
lacks() { ! grep -Eq -- "$1" <<< "$body" || fail "'$1' in: $body"; }

ROSEHIP_LIBDEVICE='' compile own "$HERE/inputs/shapes.hip"
entry own plain
has 'ld\.global\.nc'
has 'st\.shared'
has 'bar\.sync'
has 'cvt\.rzi\.s32\.f32'
lacks 'vote|bar\.warp|fence|membar|\.local|cvta|setp\.nan|\.sys'
! grep -q 'plain.ragged' own.ptx || fail 'a kernel with no wave operation has two entries'

entry own short_signs
has 'mul\.lo\.s16.*, -1;'
has 'max\.s16'
lacks '(neg|abs)\.s16'

entry own uniform_shuffles
has 'shfl\.sync\.down\.b32.*, 4, 31, -1;'
has 'shfl\.sync\.up\.b32.*, 3, 6144, -1;'
has 'shfl\.sync\.bfly\.b32.*, 16, 31, -1;'
has 'shfl\.sync\.idx\.b32.*, 5, 31, -1;'
lacks 'vote|selp|laneid'
entry own 'uniform_shuffles.ragged'
lacks 'shfl.*, -1;'

entry own divergent_shuffle
has 'vote\.sync\.ballot'
has 'shfl\.sync\.down\.b32.*, 1, 31, %r'
entry own lockstep
[[ $(grep -Eo 'st\.volatile|ld\.volatile|bar\.warp' <<< "$body" | xargs) == *'st.volatile bar.warp ld.volatile'* ]] ||
    fail "lanes may read before others have written: $body"
entry own scopes
has 'atom\.relaxed\.sys\.global\.add'
has 'fence\.[a-z_]*\.gpu'
entry own wait_on_clock
has 'fence\.acq_rel\.gpu'
entry own vectors
lacks 'ld\.global\.b32|st\.global\.b32'
entry own low_bits
has 'st\.global\.b32.*, %low0;'
has 'st\.global\.b16.*, %low0;'
has 'st\.global\.b8.*, %r[0-9]+;'
entry own windows
has 'ld\.global\.(v[24]|b64)'
has 'ld\.global\.b32'
entry own wide
has 'ld\.volatile\.global\.v2\.b64'
has 'st\.volatile\.global\.v2\.b64'
entry own math
has '\.maxntid 128'
lacks 'call|fma\.rn\.ftz'

# At wave64, only a kernel that could tell a wave from two warps is paired.
ROSEHIP_LIBDEVICE='' compile wide "$HERE/inputs/shapes.hip" --offload-arch=gfx90a
entry wide plain
has 'ld\.global\.nc'
lacks 'vote|bar\.warp|fence|membar|\.local'
entry wide 'uniform_shuffles.paired'
has 'shfl\.sync\.bfly\.b32.*, 16, 31, -1;'
lacks 'vote'
entry wide 'lockstep.paired'
[[ $(grep -Eo 'st\.volatile|ld\.volatile|bar\.warp' <<< "$body" | xargs) == \
    *'st.volatile st.volatile bar.warp ld.volatile ld.volatile'* ]] ||
    fail "one half may read before the other has written: $body"

compile flushed "$HERE/inputs/shapes.hip" -fgpu-flush-denormals-to-zero -O0 -g
entry flushed math
has 'fma\.rn\.ftz\.f32'
[[ ! -e $cuda/nvvm/libdevice/libdevice.10.bc ]] || has 'ex2\.approx'

compile kernels "$HERE/kernels.hip"
compile lanes "$HERE/lanes.hip"
compile wide_waves "$HERE/wide_waves.hip" --offload-arch=gfx90a
compile memory "$HERE/memory.hip"
grep -q 'alloca\.u' memory.ptx || fail 'an array of run-time size is not on the stack'
compile builtins "$SOURCE_ROOT/tests/devlib/builtins.hip"

refuses "unknown NVIDIA arch 'sm_35'" "$HIPCC" --genco --offload-arch=sm_35 "$HERE/inputs/shapes.hip"
refuses 'cannot read missing.bc' env ROSEHIP_LIBDEVICE=missing.bc "$HIPCC" --genco --offload-arch=sm_90 \
    "$HERE/inputs/shapes.hip"
