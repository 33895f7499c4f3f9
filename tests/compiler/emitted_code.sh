#!/usr/bin/env bash
# What the widener makes of usual kernels, and what `rosehip explain` says about it.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

source=$HERE/inputs/shapes.hip
"$HIPCC" --genco --save-temps "$source" -o "the kernels.co"
export ROSEHIP_CPU=native
[[ $FAMILY != x86_64 ]] || ROSEHIP_CPU=x86-64-v4

explain() { "$HIP_PATH/bin/rosehip" explain --kernel="$1" "the kernels.co"; }

# Prints the optimised vector code of a kernel.
code() {
    ROSEHIP_DUMP=. "$HIP_PATH/lib/rosehip/rosehip-kc" cpu --kernel="$1" --block="${2:-256,1,1}" \
        --family="$FAMILY" --cpu=$ROSEHIP_CPU -o kernel.so shapes-*.bc > /dev/null
    cat "$1".*-optimize.ll
}

for kernel in guarded tiles records local_array one_atomic reduction; do
    says 'no gathers, scatters or lane-by-lane code' explain $kernel
    [[ $said != *coroutine* ]] || fail "$kernel needs no coroutines: $said"
done
says "shapes.hip:$(grep -n GATHER "$source" | cut -d: -f1): gather: the address does not" explain indirect
says 'each wave is a coroutine: a loop may be waiting' explain waiting
says 'blocks of 16 x 16 x 1' explain tiles
refuses "no kernel's name contains 'absent'" explain absent
refuses 'no kernels built by Rosehip' "$HIP_PATH/bin/rosehip" explain "$source"

prints 1 grep -c atomicrmw <(code one_atomic 32,1,1)
says 'flush atomics' code histogram
if [[ $ROSEHIP_CPU != native ]]; then
    says 'no gathers' explain small_table
    says 'load <16 x float>' code tiles 64,4,1
    [[ $said != *llvm.masked* ]] || fail "full waves need no masks"
    says 'llvm.masked.load.v16f32' code guarded
    says 'llvm.prefetch' code guarded
    says 'nontemporal' code guarded
    code halves > /dev/null
    [[ -z $(nm -Du kernel.so) ]] || fail "halves need no library: $(nm -Du kernel.so)"
fi
refuses "unknown CPU 'abacus'" "$HIP_PATH/lib/rosehip/rosehip-kc" cpu --kernel=tiles --cpu=abacus -o x
refuses 'no kernel absent' "$HIP_PATH/lib/rosehip/rosehip-kc" cpu --kernel=absent -o x shapes-*.bc
