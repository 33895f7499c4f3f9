# `rosehip-kc --passes` runs what it is told to and what that needs, and refuses the rest by name.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

kc=$HIP_PATH/lib/rosehip/rosehip-kc
cpu() { "$kc" cpu --cpu=generic-8 "$@"; }
nvptx() { "$kc" nvptx --arch=sm_90 "$@"; }

# dumps COMMAND...: prints the names of the files that it dumps
dumps() {
    rm -rf dump
    mkdir dump
    ROSEHIP_DUMP=dump "$@" > printed
    (cd dump && echo *)
}

cat > good.ll << 'END'
define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  store i32 %size, ptr addrspace(1) %out
  ret void
}
define void @helper() {
  ret void
}
END
cat > invalid.ll << 'END'
define i32 @uses_too_early() {
  %early = add i32 %late, 1
  %late = add i32 1, 1
  ret i32 %early
}
END
echo 'no IR at all' > prose.ll

for back_end in cpu nvptx; do
    says '^isolate +change$' $back_end --list-passes
    says '^simplify +llvm$' $back_end --list-passes
    says 'store i32 32,' $back_end --passes=fix-wave-size good.ll
    refuses "unknown pass 'polish'; see --list-passes" $back_end --passes=isolate,polish good.ll
    refuses '--passes needs a name' $back_end --passes= good.ll
    refuses '--passes needs a name' $back_end --passes=, good.ll
    refuses 'the input is invalid IR' $back_end --passes=isolate invalid.ll
    refuses 'prose.ll:1:1: error' $back_end --passes=isolate prose.ll
    refuses 'cannot read missing.ll' $back_end --passes=isolate missing.ll
    for name in absent helper; do
        refuses "the code has no kernel $name" \
            $back_end --kernel=$name --passes=fence-clocks good.ll
    done

    # One file for each pass, in the order given, with the IR as that pass left it.
    prints 'kernel.00-fence-clocks.ll kernel.01-fix-wave-size.ll kernel.02-fence-clocks.ll' \
        dumps $back_end --kernel=kernel --passes=fence-clocks,fix-wave-size,fence-clocks good.ll
    says 'store i32 %size,' cat dump/kernel.00-fence-clocks.ll
    cmp dump/kernel.02-fence-clocks.ll printed
    prints 'module.00-promote.ll module.01-choose-inlining.ll module.02-shorten-chains.ll module.03-inline.ll' \
        dumps $back_end --passes=inlining good.ll
    ROSEHIP_DUMP=missing refuses 'cannot write missing/' $back_end --passes=isolate good.ll
done

# What a pass needs runs first, and only once. A pass that the options rule out leaves no file.
prints \
    'module.00-add-hidden-parameters.ll module.01-keep-lockstep.ll module.02-place-variables.ll' \
    dumps nvptx --passes=keep-lockstep,place-variables good.ll
prints 'module.00-specialize-block.ll' dumps cpu --passes=specialize-block good.ll
prints 'module.00-guess-block.ll module.01-specialize-block.ll' \
    dumps cpu --block=usual --passes=specialize-block good.ll

# An analysis that can print what it found does so instead of the IR.
says '^plan-layout +analysis$' cpu --list-passes
prints 'module.00-plan-layout.txt' dumps cpu --passes=plan-layout good.ll
cmp dump/module.00-plan-layout.txt printed
refuses '^0$' grep -c '^define' printed

refuses 'usage: rosehip-kc cpu' cpu good.ll
refuses "unknown pass 'keep-lockstep'" cpu --passes=keep-lockstep good.ll
refuses 'nvptx needs --arch' "$kc" nvptx --passes=isolate good.ll
refuses "unknown NVIDIA arch 'sm_1'" "$kc" nvptx --arch=sm_1 --passes=isolate good.ll
