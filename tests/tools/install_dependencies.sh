# scripts/install-dependencies chooses between apt-get and conda-forge. All that it calls is mocked.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export FETCHED=$PWD/fetched LOG=$PWD/log
unset MAMBA_EXE CONDA_EXE

mkdir bin
for program in bash cat dirname env mkdir realpath rm sed uname; do ln -s "$(command -v $program)" bin; done
mock() {
    printf '#!/usr/bin/env bash\n%s\n' "$2" > "bin/$1"
    chmod +x "bin/$1"
}
install() {
    : > log
    PATH=$PWD/bin "$SOURCE_ROOT/scripts/install-dependencies" "$@"
}
logged() { grep -Eq -- "$1" log || fail "'$1' is not in: $(< log)"; }
did_nothing() { [[ ! -s log ]] || fail "it ran: $(< log)"; }
mock_llvm() { for name in clang ld.lld llvm-config; do mock "$name-$LLVM_VERSION" true; done; }

refuses "'all' is not one of" install all
refuses 'there is no g\+\+' install
mock g++ true
mock cc 'echo 12'
refuses 'Put micromamba, mamba or conda in PATH' install

# shellcheck disable=SC2016 # the mocks expand these
{
    mock sudo '"$@"'
    mock apt-get 'echo "apt-get $*" >> "$LOG"; [[ $* != *simulate* || $HAS_LLVM == yes ]]'
    mock dpkg-query 'echo "${STATE:-}"'
    mock later 'echo "conda $*" >> "$LOG"; mkdir -p "$5"; exit "${STATUS:-0}"'
}

# A distribution that has the packages serves, once.
mock_llvm
HAS_LLVM=yes install build engines > /dev/null
logged "apt-get install -q .*clang-$LLVM_VERSION"
absent fetched
STATE=installed install build engines
did_nothing

# One that lacks them does not. A fetch that fails is tried again, and one that works is kept to.
mv bin/later bin/conda
rm bin/*-"$LLVM_VERSION"
HAS_LLVM=no STATUS=1 refuses Fetching install
HAS_LLVM=no says Fetching install
logged "conda create .*--override-channels --channel conda-forge .*clang-$LLVM_VERSION"
mock_llvm
STATE=installed install build engines
did_nothing
STATE=installed says 'fetched/test' install build engines test
refuses "'aarch64' needs the distribution's packages" install aarch64

# Nor does one whose GCC is too old.
rm -r fetched
mock cc 'echo 11.4.0'
STATE=installed says Fetching install
