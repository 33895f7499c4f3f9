# The tests that cannot work under qemu-user.
# shellcheck shell=bash

# lacks_engine LIBRARY: whether an Arm program cannot load it
lacks_engine() {
    [[ $(QEMU_SET_ENV=LD_PRELOAD=$1 "$HIP_PATH/bin/hipconfig" --version 2>&1) == *'cannot be preloaded'* ]]
}

# why_not_emulated AREA/FILE: prints the reason, or fails if there is none
why_not_emulated() {
    local reason='' engine=''
    case $1 in
    base/bundle_fuzz.c | runtime/sanitizers.sh | tools/hit_fuzz.c)
        reason='a sanitizer needs more addresses than qemu can keep track of'
        ;;
    bench/*) reason='the benchmarks take too long, and bench/count-instructions checks their results' ;;
    collectives/machines.sh | tools/installed_prefix.sh) reason="MPI and Python are this machine's" ;;
    blas/* | cuda/cublas* | cuda/libraries.sh) engine=libopenblas.so.0 ;;
    fft/* | cuda/cufft.cu) engine=libfftw3.so.3 ;;
    solver/*) engine=liblapacke.so.3 ;;
    esac
    [[ -z $engine ]] || ! lacks_engine $engine || reason="there is no $engine for Arm"
    [[ -n $reason ]] && echo "skipped: $reason"
}
