# Sourced by scripts and tests that run LLVM's programs, or what install-dependencies has fetched.
# Sets LLVM_VERSION, FETCHED and OLDEST_GLIBC.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
LLVM_VERSION=$(sed -n 's/^#define ROSEHIP_LLVM //p' "$checkout/src/base/llvm_version.h")
FETCHED=$(realpath -m "${FETCHED:-${BUILD:-$checkout/build}/fetched}")
OLDEST_GLIBC=2.28 # that what is built with fetched tools runs on
export LLVM_VERSION FETCHED OLDEST_GLIBC

# use_fetched PURPOSE...: puts the programs that were fetched for them first in PATH
use_fetched() {
    local purpose
    for purpose; do
        [[ ! -e $FETCHED/$purpose/ready ]] || PATH=$FETCHED/$purpose/bin:$PATH
    done
}

# Sets LLVM_HOME, whose bin/ has LLVM's programs and whose include/ has its headers, and CLANG_TIDY.
find_llvm() {
    if [[ -e $FETCHED/build/ready ]]; then
        LLVM_HOME=$FETCHED/build CLANG_TIDY=clang-tidy
    else
        LLVM_HOME=$("llvm-config-$LLVM_VERSION" --prefix) CLANG_TIDY=clang-tidy-$LLVM_VERSION
    fi
    export LLVM_HOME CLANG_TIDY
}

# Prints the program that makes conda environments here.
find_conda() {
    local program
    for program in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
        command -v "$program" && return
    done
    return 1
}
