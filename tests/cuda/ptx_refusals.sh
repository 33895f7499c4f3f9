# Inline PTX that cannot be lowered is an error with its instruction and its line, if a kernel reaches it.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cat > hopper.cu << 'END'
template <bool reached> __device__ void multiply()
{
    if (reached)
        asm volatile("wgmma.commit_group.sync.aligned;");
}
__global__ void kernel() { multiply<REACHED>(); }
END
"$NVCC" -DREACHED=false -c hopper.cu
refuses "hopper.cu:4: error: .*the instruction 'wgmma' is not supported" "$NVCC" -DREACHED=true -c hopper.cu

# Each statement, with the operands %0 of 32 bits and %1 of 64, and then words of its message.
repeated() { printf "%$2s" | sed "s/ /$1/g"; }
# shellcheck disable=SC2016
cases=(
    'cp.async.bulk.tensor.1d [$1], [$1, {$0}];' "'cp.async.bulk.tensor.1d"
    'barrier.cluster.arrive;' 'clusters are not supported'
    'ld.shared::cluster.u32 $0, [$1];' "the modifier '.shared::cluster' is not supported"
    'mov.u32 $0, %clusterid.x;' "'%clusterid' is neither declared nor"
    'call (r), f, (a);' "the instruction 'call' is not supported"
    '.shared .b32 cell;' "the directive '.shared' is not supported"
    'add.s32 $0, $0;' 'it takes 3 operands, and has 2'
    'add.s32 $0, $0, $1;' "'%1' has 64 bits, and needs 32"
    'add.s8 $0, $0, $0;' 'only with one of the modifiers s16'
    'add.s32 1, $0, $0;' 'a result must go to a register'
    'add.s32 $0, $0, $0' "';' is missing"
    '{ .reg .b32 r<2>; mov.b32 r2, 0; }' "'r2' is neither declared nor"
    '{ .reg .b32 r; } mov.b32 r, 0;' "'r' is neither declared nor"
    'ld.v4.u32 {$0, $0}, [$1];' 'takes 4 elements, and has 2'
    'bra elsewhere;' 'a branch must go to a label of its own statement'
    'twice: twice:' "two labels 'twice'"
    'mov.u32 $0, 1 / 0;' 'divides by zero'
    'mov.u32 $0, 0x1ffffffffffffffff;' 'more than 64 bits'
    'mov.u32 $0, 1; /* ' 'a comment has no end'
    '}' 'no scope is open'
    "$(repeated '{' 65)" 'scopes are nested more than 64 deep'
    "mov.u32 \$0, $(repeated '(' 100000)" 'an expression is nested more than 64 deep'
    "mov.b32 \$0, {$(repeated '0,' 256)0};" 'more than 256 items'
    "$(repeated ';' $((1 << 20)));" 'longer than 1048576 bytes'
)
{
    echo 'target triple = "nvptx64-nvidia-cuda"'
    echo 'target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"'
    for ((i = 0; i < ${#cases[@]}; i += 2)); do
        echo "define void @case$i(i32 %a, i64 %b) {"
        echo "  call void asm sideeffect \"${cases[i]}\", \"r,l\"(i32 %a, i64 %b)"
        echo '  ret void }'
    done
} > cases.ll
"$HIP_PATH/lib/rosehip/rosehip-kc" import --passes=lower-ptx cases.ll > lowered.ll
for ((i = 0; i < ${#cases[@]}; i += 2)); do
    said=$(sed -n "/@case$i(/,/^}/p" lowered.ll)
    holds 'rosehip.refused: inline PTX'
    holds "${cases[i + 1]}"
done

# A constant that Clang has lost is an error too, unless nothing uses it.
echo '__global__ void k(unsigned *out) { unsigned mask = (1U << 32) - 1; *out = USED; }' > lost.cu
"$NVCC" -w -DUSED=0 -c lost.cu
! "$NVCC" -w -DUSED=mask -c lost.cu 2> errors || fail "a lost constant is used"
grep -q 'lost.cu:1: error: a constant has no value' errors || fail "nvcc said: $(cat errors)"
